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

// The index map of a shift or a tiling. Along each dimension whose period is not 0, a layout is
// addressed by (x + start) % period instead of by the coordinate x. A start is less than its
// period.
typedef struct {
    Shape starts, periods;
} Wrap;

// An instruction's value is known by its position in the code. OP_LOAD and OP_POSITION name an
// input in operands[0], and OP_CONSTANT a constant. The variant of any other operation is chosen
// by the type of its first operand. b8 appears as u8. It is one word, without padding.
typedef struct {
    uint8_t op;
    uint8_t type : 6, arity : 2;
    uint16_t operands[MAX_OPERANDS];
} Instruction;

enum { MAX_INSTRUCTIONS = 512, MAX_INPUTS = 64, MAX_CONSTANTS = 192, MAX_OUTPUTS = 32 };

// The sizes of all instructions' types add up to no more than this.
enum { MAX_VALUE_BYTES = 8 * MAX_INSTRUCTIONS };

// What each part costs in a GPU kernel's arguments, at most.
enum { LAYOUT_ARGUMENT_BYTES = 48, WRAP_ARGUMENT_BYTES = 64, CONSTANT_ARGUMENT_BYTES = 16 };

typedef struct {
    // Neighbouring dimensions are merged wherever every layout allows it. Those from `rank` up are
    // 1. Column-major order is kept, so an element's linear position is the same as in the array.
    Shape dims;
    int rank;
    int length, input_count, constant_count, result_count;
    // Whether it has an OP_LINE_ instruction. Dimension 0 is then the line, and is never merged.
    bool folds_lines;
    uint64_t wrapped_inputs, wrapped_outputs; // by bit; only those have a Wrap that is set
    uint16_t results[MAX_OUTPUTS];
    Instruction code[MAX_INSTRUCTIONS];
    Layout outputs[MAX_OUTPUTS]; // one a result; unused in a reduction
    Layout inputs[MAX_INPUTS];   // without a buffer for OP_POSITION
    Scalar constants[MAX_CONSTANTS];
    Wrap output_wraps[MAX_OUTPUTS]; // an output's period is the extent, or 0
    Wrap input_wraps[MAX_INPUTS];
} Program;

static inline af_dtype program_result_type(const Program *program, int result) {
    return program->code[program->results[result]].type;
}

// These give null for a layout that does not wrap.
static inline const Wrap *program_input_wrap(const Program *program, int input) {
    return program->wrapped_inputs >> input & 1 ? &program->input_wraps[input] : NULL;
}

static inline const Wrap *program_output_wrap(const Program *program, int output) {
    return program->wrapped_outputs >> output & 1 ? &program->output_wraps[output] : NULL;
}

// These rearrange the inputs and the first `outputs` outputs.

// Makes dimension order[d] the new dimension d.
void program_permute(Program *program, int outputs, const int order[AF_MAX_DIMS]);

// Merges the dimensions that allow it, and sets the rank.
void program_collapse(Program *program, int outputs);

// Gives the dimensions the order in which the first output lies in memory, except that the one
// along which the inputs lie comes second.
void program_follow_output(Program *program);

// Whether most of the inputs that are not broadcast lie in another order than column-major; `order`
// then receives it.
bool program_reading_order(const Program *program, int order[AF_MAX_DIMS]);
