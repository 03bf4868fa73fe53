// Takes the place of kalloc.o in FFTW's archives.
#include "backend/cpu/fft/fftw_memory.h"

#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>

enum {
    ALIGNMENT = 64,
    MOST_TEMPORARIES = 32, // a running plan has one or two for each level of its steps
};

typedef struct {
    jmp_buf refusal;
    void *running;
    volatile int count;
    void *volatile blocks[MOST_TEMPORARIES];
} Attempt;

// Not a _Thread_local, for the reason that host/pool.c gives.
static pthread_key_t current;
static bool has_key;

__attribute__((constructor)) static void make_key(void) {
    has_key = pthread_key_create(&current, NULL) == 0;
}

static Attempt *innermost(void) { return has_key ? pthread_getspecific(current) : NULL; }

void *fftw_running(void) { return innermost()->running; }

bool fftw_attempt(void (*function)(void *context), void *context, void *running) {
    Attempt attempt, *outer = innermost();
    attempt.running = running;
    attempt.count = 0;
    if (!has_key || pthread_setspecific(current, &attempt)) return false;
    if (setjmp(attempt.refusal)) {
        while (attempt.count) free(attempt.blocks[--attempt.count]);
        pthread_setspecific(current, outer);
        return false;
    }
    function(context);
    pthread_setspecific(current, outer);
    return true;
}

void *fftw_kernel_malloc(size_t bytes) {
    void *block = memalign(ALIGNMENT, bytes);
    Attempt *attempt = innermost();
    if (!attempt) return block;
    if (!block) longjmp(attempt->refusal, 1);
    if (attempt->running && attempt->count < MOST_TEMPORARIES)
        attempt->blocks[attempt->count++] = block;
    return block;
}

void fftw_kernel_free(void *block) {
    Attempt *attempt = innermost();
    for (int i = 0; attempt && i < attempt->count; i++) {
        if (attempt->blocks[i] == block) attempt->blocks[i] = attempt->blocks[--attempt->count];
    }
    free(block);
}

void *fftwf_kernel_malloc(size_t bytes) { return fftw_kernel_malloc(bytes); }

void fftwf_kernel_free(void *block) { fftw_kernel_free(block); }
