// Stands in for libFuzzer: runs a harness once on each file that is named.
#include "harness.h"

int main(int count, char **names) {
    require(count > 1, "some files to replay");
    for (int i = 1; i < count; i++) {
        static uint8_t bytes[1 << 16];
        FILE *file = fopen(names[i], "rb");
        require(file, names[i]);
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        puts(names[i]);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return 0;
}
