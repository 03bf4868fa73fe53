// A program's parameters. The two halves of this file must list them in the same order.
#include "backend/gpu/parameters.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/type.h"

void list_operands(Operands *operands, const Variant *variant, const bool *needed, bool outputs) {
    operands->count = 0;
    for (int i = 0; i < variant->length; i++) {
        const Instruction *instruction = &variant->code[i];
        if (instruction->arity || (needed && !needed[i])) continue;
        uint8_t n = (uint8_t)instruction->operands[0];
        const char *type = instruction->op == OP_POSITION ? NULL : type_name(instruction->type);
        operands->at[operands->count++] = instruction->op == OP_CONSTANT
                                              ? (Operand){type, 'k', n}
                                              : (Operand){type, 'i', n, variant->inputs[n]};
    }
    for (int r = 0; r < variant->result_count && outputs; r++) {
        operands->at[operands->count++] =
            (Operand){type_name(variant->code[variant->results[r]].type), 'o', (uint8_t)r,
                      variant->outputs[r]};
    }
}

// Names

__attribute__((format(printf, 1, 2))) static Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

// The lists, and the macros that stand for a spilled variant's numbers.
typedef enum { PARAMETER_LIST, ARGUMENT_LIST, SPILLED_LIST } ListKind;

typedef struct {
    Text *source;
    ListKind kind;
    bool spilled;
    int numbers; // so far
} List;

static void list_add(List *list, const char *type, const char *name) {
    if (list->kind == PARAMETER_LIST) text_append(list->source, ", %s %s", type, name);
    if (list->kind == ARGUMENT_LIST) text_append(list->source, ", %s", name);
}

static void list_number(List *list, const char *type, const char *name) {
    if (!list->spilled) list_add(list, type, name);
    if (list->kind != SPILLED_LIST) return;
    text_append(list->source, "#define %s (*(GLOBAL const %s *)(numbers + %d))\n", name, type,
                list->numbers++ * ARGUMENT_PLACE);
}

static void list_operand(List *list, const Operand *o, int rank) {
    char c = o->letter;
    int n = o->number;
    if (c == 'k') {
        list_number(list, phrase("ELEMENT_OF(%s)", o->type).text, phrase("k%d", n).text);
        return;
    }
    if (o->type) {
        list_add(list, phrase("GLOBAL %sELEMENT_OF(%s) *", c == 'i' ? "const " : "", o->type).text,
                 phrase("%c%d", c, n).text);
    }
    list_number(list, "dim_t", phrase("%c%d_offset", c, n).text);
    for (int d = 0; d < rank; d++) {
        list_number(list, "INDEX", phrase("%c%d_stride%d", c, n, d).text);
        if (!(o->access.wrapped >> d & 1)) continue;
        list_number(list, "INDEX", phrase("%c%d_start%d", c, n, d).text);
        list_number(list, "INDEX", phrase("%c%d_period%d", c, n, d).text);
    }
}

void emit_parameters(Text *source, const Variant *variant) {
    static const char *const heads[] = {"#define PARAMETERS INDEX elements",
                                        "#define ARGUMENTS elements", ""};
    Operands operands;
    list_operands(&operands, variant, NULL, !variant->reduced);
    for (ListKind kind = 0; kind <= (variant->spilled ? SPILLED_LIST : ARGUMENT_LIST); kind++) {
        List list = {source, kind, variant->spilled};
        text_append(source, "%s", heads[kind]);
        for (int d = 0; d < variant->rank - 1; d++)
            list_add(&list, "INDEX", phrase("extent%d", d).text);
        EACH_OPERAND (o, &operands) list_operand(&list, o, variant->rank);
        if (variant->spilled) list_add(&list, "GLOBAL const char *", "numbers");
        text_append(source, "\n");
    }
}

// Values

_Static_assert((2 + AF_MAX_DIMS) * sizeof(dim_t) <= LAYOUT_ARGUMENT_BYTES, "a layout fits");
_Static_assert(sizeof(Wrap) <= WRAP_ARGUMENT_BYTES, "a wrap fits");

static void add_layout(Arguments *buffers, Arguments *numbers, const Variant *variant,
                       Access access, const Layout *layout, const Wrap *wrap) {
    if (layout->buffer) arguments_add_buffer(buffers, layout->buffer);
    arguments_add_index(numbers, layout->offset, true);
    for (int d = 0; d < variant->rank; d++) {
        arguments_add_index(numbers, layout->strides.n[d], variant->wide);
        if (!(access.wrapped >> d & 1)) continue;
        arguments_add_index(numbers, wrap->starts.n[d], variant->wide);
        arguments_add_index(numbers, wrap->periods.n[d], variant->wide);
    }
}

static void add_operands(Arguments *buffers, Arguments *numbers, const Variant *variant,
                         const Program *program) {
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        int n = instruction->operands[0];
        if (instruction->op == OP_CONSTANT) {
            arguments_add(numbers, &program->constants[n], (size_t)type_size(instruction->type));
        } else if (!instruction->arity) {
            add_layout(buffers, numbers, variant, variant->inputs[n], &program->inputs[n],
                       &program->input_wraps[n]);
        }
    }
    for (int r = 0; r < program->result_count && !variant->reduced; r++) {
        add_layout(buffers, numbers, variant, variant->outputs[r], &program->outputs[r],
                   &program->output_wraps[r]);
    }
}

static void add_spilled(Call *call, Arguments *arguments, const Variant *variant,
                        const Program *program) {
    Arguments *numbers = call_scratch(call, sizeof *numbers);
    if (!numbers) return;
    memset(numbers, 0, sizeof *numbers);
    add_operands(arguments, numbers, variant, program);
    Buffer *table = buffer_workspace(call, numbers->used);
    if (call->error) return;
    backend_write(call, table->memory, 0, numbers->storage, numbers->used);
    arguments_add_buffer(arguments, table);
}

void arguments_add_program(Call *call, Arguments *arguments, const Variant *variant,
                           const Program *program) {
    arguments_add_index(arguments, shape_elements(program->dims), variant->wide);
    for (int d = 0; d < variant->rank - 1; d++)
        arguments_add_index(arguments, program->dims.n[d], variant->wide);
    if (variant->spilled) add_spilled(call, arguments, variant, program);
    else add_operands(arguments, arguments, variant, program);
}
