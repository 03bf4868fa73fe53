// Programs as formulas, for people.
#pragma once

#include "backend/interface/backend.h"

// What a program computes, whatever its shape and the values of its constants. Equal formulas have
// one address, and last as long as the process.
typedef struct Formula Formula;

// With a `reduction`, the results are reduced along `dim`. Null when memory ran out.
const Formula *formula_of(const Program *program, const Reduction *reduction, int dim);

int formula_constant_count(const Formula *formula);

typedef struct {
    Scalar value;
    bool varies; // from run to run, so that it is shown as a name
} Constant;

// Marks those that differ from `values`.
void formula_compare(const Formula *formula, Constant *constants, const Constant *values);

// "t1 = exp(a * 2); sum(t1 * t1 + b)", in which a and b are the inputs. A long one is cut short.
void formula_describe(Text *text, const Formula *formula, const Constant *constants);
