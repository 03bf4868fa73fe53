// An expression as the backends receive it: straight-line code over strided operands.
#pragma once

#include <stdint.h>

#include "backend/common/array/scalar.h"
#include "backend/common/array/shape.h"
#include "backend/common/expression/operation.h"
#include "backend/common/memory/memory.h"

// Where elements lie. The offset and strides count elements.
typedef struct {
    Buffer *buffer;
    dim_t offset;
    Shape strides;
} Layout;

// An instruction's value is known by its position in the code. OP_LOAD and OP_POSITION name an
// input in operands[0], and OP_CONSTANT a constant. The variant of any other operation is chosen
// by the type of its first operand. b8 appears as u8.
typedef struct {
    uint8_t op, type, arity;
    uint8_t operands[MAX_OPERANDS];
    uint16_t zero; // makes it one word, which is built and compared in a register
} Instruction;

enum { MAX_INSTRUCTIONS = 128, MAX_INPUTS = 32, MAX_CONSTANTS = 64, MAX_OUTPUTS = 8 };

// What each part costs in a GPU kernel's arguments, at most.
enum { LAYOUT_ARGUMENT_BYTES = 48, CONSTANT_ARGUMENT_BYTES = 16 };

typedef struct {
    // Neighbouring dimensions are merged wherever every layout allows it. Those from `rank` up are
    // 1. Column-major order is kept, so an element's linear position is the same as in the array.
    Shape dims;
    int rank;
    int length, input_count, constant_count, result_count;
    uint8_t results[MAX_OUTPUTS];
    Instruction code[MAX_INSTRUCTIONS];
    Layout outputs[MAX_OUTPUTS]; // one a result; unused in a reduction
    Layout inputs[MAX_INPUTS];   // without a buffer for OP_POSITION
    Scalar constants[MAX_CONSTANTS];
} Program;

static inline af_dtype program_result_type(const Program *program, int result) {
    return program->code[program->results[result]].type;
}
