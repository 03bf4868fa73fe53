// Good arguments for every function, at any size.
//
// A recipe is some words, in any order:
//
//   numbers  a value, or the extents of an array or a shape; each may be one of these letters:
//              m n  the workload's rows and columns    a b  the same, but 1 along d
//              d    its dimension                      L    its extent along d
//              k l  its window's rows and columns      x y  half of those
//              N    m times n                          B    the bytes of N elements
//              s    the square root of N               t    5/8 of s
//              q    the cube root of N                 c    the lesser of m and n
//   a type   such as s32; otherwise an array has the workload's
//   a fill   such as `ones`, from the list in job.c; otherwise an array is random
//   a place  for a pointer to the elements: `device`, `pinned`, `picture`, `tensor` or `null`;
//            otherwise they are in host memory
//
// The recipe for a string is the string.
#pragma once

#include "misuse/signature.h"

typedef struct {
    const char *functions, *parameters; // as for `matches`
    const char *recipe;
    int constant; // the value where there is no recipe
} Rule;

// One with neither a recipe nor a constant gives 0.
Rule rule_for(const char *function, const Parameter *parameter);

// False for the few functions that need an argument which no rule can describe.
bool has_rules(const char *function);
