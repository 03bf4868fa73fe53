// Makes routines, and runs them both as native code and through the interpreter's loops.
#pragma once

#include <criterion/criterion.h>
#include <criterion/redirect.h>

#include "backend/cpu/native/native.h"

// Skips the test where the processor lacks the instruction set. ISA_COUNT asks for its best.
void start_native(int isa, NativeMode mode);

// From 0 to bound - 1, in a sequence for each thread that the seed decides.
void seed_random(uint64_t seed);
int random_below(int bound);

// These give the new value's position.
int add_load(Routine *routine, af_dtype type, bool fixed);
int add_operation(Routine *routine, Operation op, int a, int b, int c);
void add_sink(Routine *routine, SinkKind kind, int value, bool fixed);

int arity_of(Operation op);

// A routine of about so many instructions, on the types that are given by bit.
void make_random_routine(Routine *routine, int length, unsigned types);

// Runs the code on random and special values. Gives null if every sink has what the interpreter's
// loops make of them, and nothing else was written; otherwise what is wrong.
const char *disagreement(const Routine *routine, const NativeCode *code, int blocks);
