// In a container, the CPU's memory is the container's. This program supplies the cgroup's file.
#include <arrayfire.h>
#include <fcntl.h>
#include <string.h>

#include "expect.h"

enum { MIB = 1 << 20 };

FILE *fopen(const char *path, const char *mode) {
    static char limit[] = "268435456\n";
    if (strcmp(path, "/sys/fs/cgroup/memory.max") == 0) return fmemopen(limit, sizeof limit, "r");
    return fdopen(open(path, O_RDONLY | O_CLOEXEC), mode);
}

static size_t statistic(afx_statistic which) {
    size_t value;
    EXPECT(!afx_mem_statistic(&value, -1, which));
    return value;
}

// Run with AF_MEM_LIMIT=50%.
int main(void) {
    void *pointer;
    EXPECT(statistic(AFX_MEM_TOTAL) == 256 * MIB && statistic(AFX_MEM_LIMIT) == 128 * MIB);
    EXPECT(af_alloc_device_v2(&pointer, 129 * MIB) == AF_ERR_NO_MEM);
    EXPECT(!af_alloc_device_v2(&pointer, 100 * MIB) && statistic(AFX_MEM_FREE) <= 156 * MIB);
}
