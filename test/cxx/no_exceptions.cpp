// With -fno-exceptions or AF_C_API_ONLY, a program has the C API, and its structs as they are in C.
#include <arrayfire.h>

#include "../memory/expect.h"

int main() {
    union {
        af_cfloat z;
        float parts[2];
    } read;
    const dim_t one = 1;
    af_array a = nullptr;
    EXPECT(af_constant_complex(&a, 1, 2, 1, &one, c32) == AF_SUCCESS);
    EXPECT(af_get_scalar(&read, a) == AF_SUCCESS && read.z.imag == 2);
    EXPECT(af_release_array(a) == AF_SUCCESS);
}
