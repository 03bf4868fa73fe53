// For the tests about memory.
#pragma once

#include <stdio.h>
#include <unistd.h>

#include "support/support.h"

#define MIB ((size_t)1 << 20)

static inline size_t statistic(afx_statistic which) {
    size_t value;
    OK(afx_mem_statistic(&value, -1, which));
    return value;
}

static inline void *allocated(size_t bytes) {
    void *pointer;
    OK(af_alloc_device_v2(&pointer, (dim_t)bytes));
    return pointer;
}

// Runs a statement and gives what it wrote to standard output, in scratch memory.
#define PRINTED(statement)                                                                         \
    ({                                                                                             \
        FILE *file_ = tmpfile();                                                                   \
        int saved_ = (fflush(stdout), dup(STDOUT_FILENO));                                         \
        dup2(fileno(file_), STDOUT_FILENO);                                                        \
        statement;                                                                                 \
        fflush(stdout);                                                                            \
        dup2(saved_, STDOUT_FILENO);                                                               \
        close(saved_);                                                                             \
        char *text_ = scratch(4096);                                                               \
        cr_assert(pread(fileno(file_), text_, 4096, 0) >= 0);                                      \
        fclose(file_);                                                                             \
        text_;                                                                                     \
    })

#define EXPECT_WORDS(text, words) cr_expect(strstr(text, words), "no \"%s\" in %s", words, text)
