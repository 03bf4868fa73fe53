// Turning a program back into the formula that it came from.
#include "backend/common/diagnostics/formula.h"

#include <string.h>

#include "backend/common/diagnostics/records.h"
#include "backend/common/expression/expression.h"
#include "base/lock.h"

enum { LONGEST = 240 }; // characters

struct Formula {
    uint64_t shifted_inputs, tiled_inputs, shifted_outputs; // by bit
    int length, constant_count, result_count;
    bool reduces;
    int dim;
    uint8_t sources[MAX_INPUTS]; // for each input, the one whose letter it has
    uint8_t reducers[MAX_SIBLINGS];
    uint16_t results[MAX_OUTPUTS];
    Instruction code[MAX_INSTRUCTIONS]; // only `length` of them are kept
};

// Shifts of one array share a letter, with the array itself if that is read too.
static void note_input(Formula *formula, const Program *program, int input) {
    const Wrap *wrap = program_input_wrap(program, input);
    formula->sources[input] = (uint8_t)input;
    if (!wrap) return;
    const Layout *layout = &program->inputs[input];
    for (int i = program->input_count - 1, plain = false; i >= 0 && !plain; i--) {
        if (program->inputs[i].buffer != layout->buffer) continue;
        formula->sources[input] = (uint8_t)i;
        plain = !program_input_wrap(program, i);
    }
    bool tiles = false;
    for (int d = 0; d < AF_MAX_DIMS; d++)
        tiles = tiles || (wrap->periods.n[d] && wrap->periods.n[d] < program->dims.n[d]);
    *(tiles ? &formula->tiled_inputs : &formula->shifted_inputs) |= 1ULL << input;
}

const Formula *formula_of(const Program *program, const Reduction *reduction, int dim) {
    static Lock lock = LOCK_INITIALIZER;
    static Records formulas;
    Formula key;
    size_t code_bytes = (size_t)program->length * sizeof(Instruction);
    size_t bytes = offsetof(Formula, code) + code_bytes;
    memset(&key, 0, offsetof(Formula, code));
    for (int i = 0; i < program->input_count; i++) note_input(&key, program, i);
    key.shifted_outputs = program->wrapped_outputs;
    key.length = program->length;
    key.constant_count = program->constant_count;
    key.result_count = program->result_count;
    key.reduces = reduction;
    key.dim = dim;
    for (int r = 0; r < program->result_count; r++) {
        key.results[r] = program->results[r];
        if (reduction) key.reducers[r] = (uint8_t)reduction->results[r].reducer;
    }
    memcpy(key.code, program->code, code_bytes);
    lock_acquire(&lock);
    const Formula *formula = intern(&formulas, &key, bytes, bytes);
    lock_release(&lock);
    return formula;
}

int formula_constant_count(const Formula *formula) { return formula->constant_count; }

void formula_compare(const Formula *formula, Constant *constants, const Constant *values) {
    for (int i = 0; i < formula->length; i++) {
        Instruction instruction = formula->code[i];
        if (instruction.op != OP_CONSTANT) continue;
        const void *known = &constants[instruction.operands[0]].value;
        const void *value = &values[instruction.operands[0]].value;
        if (memcmp(known, value, (size_t)type_size(instruction.type)) != 0)
            constants[instruction.operands[0]].varies = true;
    }
}

typedef struct {
    const char *text;
    int precedence; // of an infix operator, as in C; otherwise 0
} Notation;

// Any other operation is written as a function of its own name.
static const Notation notations[OP_COUNT] = {
    [OP_MULTIPLY] = {"*", 7},     [OP_DIVIDE] = {"/", 7},       [OP_MODULO] = {"%", 7},
    [OP_ADD] = {"+", 6},          [OP_SUBTRACT] = {"-", 6},     [OP_SHIFT_LEFT] = {"<<", 5},
    [OP_SHIFT_RIGHT] = {">>", 5}, [OP_LESS] = {"<", 4},         [OP_LESS_EQUAL] = {"<=", 4},
    [OP_EQUAL] = {"==", 3},       [OP_UNEQUAL] = {"!=", 3},     [OP_AND] = {"&&", 2},
    [OP_OR] = {"||", 1},          [OP_LESSER] = {"min"},        [OP_GREATER] = {"max"},
    [OP_POWER] = {"pow"},         [OP_LINE_SUM] = {"line_sum"}, [OP_LINE_MIN] = {"line_min"},
    [OP_LINE_MAX] = {"line_max"}};

#define NAME(name) [OP_##name] = #name,
static const char *const names[OP_COUNT] = {OPERATIONS(NAME)};

typedef struct {
    Text *text;
    const Formula *formula;
    const Constant *constants;
    size_t end;                      // the length at which the text is cut
    uint16_t uses[MAX_INSTRUCTIONS]; // by instruction
    uint16_t temporaries[MAX_INSTRUCTIONS];
    uint8_t letters[MAX_INPUTS], letter_count; // from 1, in the order of reading
} Writer;

static void write_constant(Writer *writer, Instruction instruction) {
    Constant constant = writer->constants[instruction.operands[0]];
    af_cdouble value = scalar_to_complex(instruction.type, constant.value);
    if (constant.varies) text_append(writer->text, "k%d", instruction.operands[0] + 1);
    else if (value.imag != 0) text_append(writer->text, "(%g%+gi)", value.real, value.imag);
    else text_append(writer->text, "%g", value.real);
}

static void write_input(Writer *writer, int input) {
    const Formula *formula = writer->formula;
    uint8_t *letter = &writer->letters[formula->sources[input]];
    if (!*letter) *letter = ++writer->letter_count;
    const char *map = formula->shifted_inputs >> input & 1 ? "shift("
                      : formula->tiled_inputs >> input & 1 ? "tile("
                                                           : "";
    text_append(writer->text, "%s%.*s%c%s", map, (*letter - 1) / 26, "zz", 'a' + (*letter - 1) % 26,
                *map ? ")" : "");
}

// An operator of less than the `least` precedence gets brackets.
static void write_value(Writer *writer, int value, int least) {
    Text *text = writer->text;
    Instruction instruction = writer->formula->code[value];
    Notation notation = notations[instruction.op];
    if (text->length > writer->end) return;
    if (writer->temporaries[value]) {
        text_append(text, "t%d", writer->temporaries[value]);
    } else if (instruction.op == OP_CONSTANT) {
        write_constant(writer, instruction);
    } else if (instruction.op == OP_LOAD) {
        write_input(writer, instruction.operands[0]);
    } else if (instruction.op == OP_POSITION) {
        text_append(text, "position");
    } else if (notation.precedence) {
        if (notation.precedence < least) text_append(text, "(");
        write_value(writer, instruction.operands[0], notation.precedence);
        text_append(text, " %s ", notation.text);
        write_value(writer, instruction.operands[1], notation.precedence + 1);
        if (notation.precedence < least) text_append(text, ")");
    } else {
        for (const char *at = notation.text ? notation.text : names[instruction.op]; *at; at++)
            text_append(text, "%c", *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        for (int i = 0; i < instruction.arity; i++) {
            text_append(text, i ? ", " : "(");
            write_value(writer, instruction.operands[i], 0);
        }
        text_append(text, ")");
    }
}

static void write_result(Writer *writer, int result) {
    static const char *const reducers[] = {"sum", "product", "min", "max", "argmin", "argmax"};
    const Formula *formula = writer->formula;
    const char *outer = formula->reduces ? reducers[formula->reducers[result]]
                        : formula->shifted_outputs >> result & 1 ? "shift"
                        : formula->length > 1                    ? NULL
                        : formula->code[0].op == OP_LOAD         ? "copy"
                                                                 : "fill";
    if (outer) text_append(writer->text, "%s(", outer);
    write_value(writer, formula->results[result], 0);
    if (formula->reduces && formula->dim != EVERY_DIM)
        text_append(writer->text, ", dim %d", formula->dim);
    if (outer) text_append(writer->text, ")");
}

void formula_describe(Text *text, const Formula *formula, const Constant *constants) {
    Writer writer = {text, formula, constants, text->length + LONGEST};
    int operations = 0, temporaries = 0;
    for (int i = 0; i < formula->length; i++) {
        Instruction instruction = formula->code[i];
        for (int k = 0; k < instruction.arity; k++) writer.uses[instruction.operands[k]]++;
        operations += instruction.arity > 0;
    }
    for (int r = 0; r < formula->result_count; r++) writer.uses[formula->results[r]]++;
    for (int i = 0; i < formula->length; i++) {
        if (writer.uses[i] < 2 || !formula->code[i].arity) continue;
        text_append(text, "t%d = ", ++temporaries);
        write_value(&writer, i, 0);
        text_append(text, "; ");
        writer.temporaries[i] = (uint16_t)temporaries;
    }
    for (int r = 0; r < formula->result_count; r++) {
        if (r) text_append(text, ", ");
        write_result(&writer, r);
    }
    if (text->length <= writer.end) return;
    text->length = writer.end - LONGEST / 2;
    text_append(text, " ... (%d operations)", operations);
}
