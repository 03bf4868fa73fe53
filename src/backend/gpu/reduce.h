// The part of backend_evaluate that is a reduction.
#pragma once

#include "backend/gpu/variant.h"

// Launches the kernel of a program that folds lines.
void launch_lines(Call *call, void *kernel, const Variant *variant, const Program *program);
