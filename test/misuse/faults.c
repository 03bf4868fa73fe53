// Stands between the process and glibc's allocator.
#include "faults.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *const libraries[] = {"libafcpu", "libafwindow"};
static uintptr_t code_start[2], code_end[2];
static atomic_long blocks, bytes_now, bytes_most, remaining = -1;
static atomic_bool failed;

static int find_code(struct dl_phdr_info *library, size_t size, void *unused) {
    for (int l = 0; l < 2; l++) {
        for (int i = 0; strstr(library->dlpi_name, libraries[l]) && i < library->dlpi_phnum; i++) {
            if (!(library->dlpi_phdr[i].p_flags & PF_X)) continue;
            code_start[l] = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            code_end[l] = code_start[l] + library->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

void faults_start(void) { dl_iterate_phdr(find_code, NULL); }

long blocks_in_use(void) { return blocks; }

long heap_growth(void) {
    long growth = bytes_most;
    bytes_now = bytes_most = 0;
    return growth;
}

void fail_after(long granted) {
    remaining = granted;
    if (granted >= 0) failed = false;
}

bool has_failed(void) { return failed; }

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

static bool refuses(void *caller) {
    bool is_ours = false;
    for (int l = 0; l < 2; l++)
        is_ours |= (uintptr_t)caller >= code_start[l] && (uintptr_t)caller < code_end[l];
    if (!is_ours || remaining < 0) return false;
    if (remaining == 0) {
        failed = true;
        return true;
    }
    remaining--;
    return false;
}

static void *counted(void *block) {
    blocks += block != NULL;
    long size = (long)malloc_usable_size(block), now = atomic_fetch_add(&bytes_now, size) + size;
    if (now > bytes_most) bytes_most = now;
    return block;
}

static void *discounted(void *block) {
    blocks -= block != NULL;
    bytes_now -= (long)malloc_usable_size(block);
    return block;
}

#define REFUSED refuses(__builtin_return_address(0))

void *malloc(size_t bytes) { return REFUSED ? NULL : counted(__libc_malloc(bytes)); }
void *calloc(size_t count, size_t size) {
    return REFUSED ? NULL : counted(__libc_calloc(count, size));
}
void *aligned_alloc(size_t alignment, size_t bytes) {
    return REFUSED ? NULL : counted(__libc_memalign(alignment, bytes));
}
void *memalign(size_t alignment, size_t bytes) {
    return counted(__libc_memalign(alignment, bytes));
}

int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = REFUSED ? NULL : counted(__libc_memalign(alignment, bytes));
    return *block ? 0 : ENOMEM;
}

void *realloc(void *block, size_t bytes) {
    if (REFUSED) return NULL;
    void *moved = __libc_realloc(discounted(block), bytes);
    counted(moved || !bytes ? moved : block);
    return moved;
}

void free(void *block) { __libc_free(discounted(block)); }

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    return REFUSED ? MAP_FAILED
                   : (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

#endif
