// A program's parameters: their names in the source, and their values in a launch.
#pragma once

#include "backend/gpu/arguments.h"
#include "backend/gpu/variant.h"

// A layout or a constant, as the source names it.
typedef struct {
    const char *type; // null for a position
    char letter;      // i for an input, o for an output, k for a constant
    uint8_t number;
    Access access;
} Operand;

typedef struct {
    int count;
    Operand at[MAX_INPUTS + MAX_CONSTANTS + MAX_OUTPUTS];
} Operands;

#define EACH_OPERAND(o, operands)                                                                  \
    for (const Operand *o = (operands)->at; o < (operands)->at + (operands)->count; o++)

// In the order of the arguments. `needed` marks instructions, and is null for all.
void list_operands(Operands *operands, const Variant *variant, const bool *needed, bool outputs);

// Defines the lists PARAMETERS and ARGUMENTS.
void emit_parameters(Text *source, const Variant *variant);

// The values for PARAMETERS. A spilled variant's numbers go to workspace, which may fail.
void arguments_add_program(Call *call, Arguments *arguments, const Variant *variant,
                           const Program *program);
