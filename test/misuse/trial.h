// One call of any function, with fresh arguments.
#pragma once

#include "signature.h"

// What an argument is: one of its role's ordinary candidates, from 0 up, or one of these.
typedef enum {
    BAD_NULL = -1,
    BAD_RELEASED = -2,
    BAD_JUNK = -3,
    BAD_KIND = -4,
    BAD_BACKEND = -5,
    BAD_NEGATIVE = -6,
    BAD_HUGE = -7,
    BAD_NAN = -8,
} Badness;

extern const char *const badness_names[]; // by the negated value

typedef struct {
    int of[MAX_PARAMETERS];
} Choices;

int candidate_count(const Parameter *parameter);

typedef struct {
    af_err error;
    char message[256];
    const char *fault; // what a failed call did that it must not, or null
    long blocks;       // host blocks that stayed allocated
    bool starved;      // an allocation was refused
} Outcome;

// `granted` is as in fail_after.
Outcome trial_run(const Signature *signature, Choices choices, long granted);

// Makes the files that some functions read, in the working directory, and another backend's array.
// Gives whether there is another backend.
bool trials_prepare(void);

// Whether an array is empty or a count is zero. Success then proves little, since
// the function may never have looked at its other arguments.
bool chooses_nothing(const Signature *signature, Choices choices);
