// Takes the place of kalloc.o in FFTW's archives.
#include "backend/cpu/fft/fftw_memory.h"

#include <malloc.h>
#include <setjmp.h>

enum {
    ALIGNMENT = 64,
    MOST_TEMPORARIES = 32, // a running plan has one or two for each level of its steps
};

typedef struct {
    jmp_buf refusal;
    bool temporary;
    volatile int count;
    void *volatile blocks[MOST_TEMPORARIES];
} Attempt;

static _Thread_local Attempt *current;

bool fftw_attempt(void (*function)(void *context), void *context, bool temporary) {
    Attempt attempt, *outer = current;
    attempt.temporary = temporary;
    attempt.count = 0;
    current = &attempt;
    if (setjmp(attempt.refusal)) {
        while (attempt.count) free(attempt.blocks[--attempt.count]);
        current = outer;
        return false;
    }
    function(context);
    current = outer;
    return true;
}

void *fftw_kernel_malloc(size_t bytes) {
    void *block = memalign(ALIGNMENT, bytes);
    Attempt *attempt = current;
    if (!attempt) return block;
    if (!block) longjmp(attempt->refusal, 1);
    if (attempt->temporary && attempt->count < MOST_TEMPORARIES)
        attempt->blocks[attempt->count++] = block;
    return block;
}

void fftw_kernel_free(void *block) {
    Attempt *attempt = current;
    for (int i = 0; attempt && i < attempt->count; i++) {
        if (attempt->blocks[i] == block) attempt->blocks[i] = attempt->blocks[--attempt->count];
    }
    free(block);
}

void *fftwf_kernel_malloc(size_t bytes) { return fftw_kernel_malloc(bytes); }

void fftwf_kernel_free(void *block) { fftw_kernel_free(block); }
