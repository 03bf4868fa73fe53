// Growing the first thread's stack ahead of need.
#include "backend/common/runtime/stack.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_BYTES = 512 << 10, MARGIN_BYTES = 64 << 10 };

// Not on a small stack, nor on a coroutine's, which lies outside the thread's.
static bool has_room_below(uintptr_t frame) {
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes)) return false;
    bool known = !pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    uintptr_t below = frame - (uintptr_t)lowest;
    return known && below < size && below > STACK_BYTES + MARGIN_BYTES;
}

__attribute__((noinline)) static void touch_deepest(void) {
    char span[STACK_BYTES];
    *(volatile char *)span = 0;
    __asm__ volatile("" : : "r"(span)); // or the compiler keeps only that byte
}

void stack_reserve(void) {
    if (gettid() != getpid() || !has_room_below((uintptr_t)__builtin_frame_address(0))) return;
    void *room = mmap(NULL, STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room != MAP_FAILED && munmap(room, STACK_BYTES) == 0) touch_deepest();
}
