// Printing a program as source.
#include "backend/gpu/emit.h"

#include <stdlib.h>

#include "base/type.h"

enum { PACK_BYTES = 16, WIDEST_RAGGED = 4, SHORT_PROGRAM = 16 };

static const char *const operation_names[OP_COUNT] = {
#define NAME_OF(name) [OP_##name] = #name,
    OPERATIONS(NAME_OF)};

// Whether the distance from the first element to any other fits 32 bits, with room for a launch to
// overshoot.
static bool is_near(const Program *program, const Layout *layout) {
    dim_t reach = 0;
    for (int d = 0; d < program->rank; d++)
        reach += llabs(layout->strides.n[d]) * program->dims.n[d];
    return reach < 1 << 30;
}

// A pack must start at a multiple of its width, and can cross the end of a row only into a row that
// follows it in memory.
static bool can_pack(const Variant *variant, const Program *program, const Layout *layout) {
    const dim_t *strides = layout->strides.n;
    for (int d = 1; d < program->rank; d++) {
        bool follows = strides[d] == strides[d - 1] * program->dims.n[d - 1];
        if (variant->ragged ? !follows : strides[d] % variant->width != 0) return false;
    }
    return variant->width > 1 && strides[0] == 1 && layout->offset % variant->width == 0 &&
           (uintptr_t)layout->buffer->memory % PACK_BYTES == 0;
}

void variant_choose(Variant *variant, const Program *program, bool consumed, dim_t multiple_of) {
    memset(variant, 0, offsetof(Variant, code));
    variant->rank = (uint8_t)program->rank;
    variant->length = (uint8_t)program->length;
    variant->result_count = (uint8_t)program->result_count;
    variant->consumed = consumed;
    memcpy(variant->results, program->results, (size_t)program->result_count * sizeof(uint16_t));
    memcpy(variant->code, program->code, (size_t)program->length * sizeof(Instruction));

    int widest = 1;
    for (int i = 0; i < program->length; i++) {
        if (program->code[i].op == OP_LOAD)
            widest = MAXIMUM(widest, type_size(program->code[i].type));
    }
    for (int r = 0; r < program->result_count; r++) {
        widest = MAXIMUM(widest, type_size(program_result_type(program, r)));
    }
    int width = PACK_BYTES / widest;
    bool ragged = program->rank > 1 && program->dims.n[0] % width;
    if (multiple_of % width || (ragged && consumed)) width = 1;
    else if (ragged) width = MINIMUM(width, WIDEST_RAGGED);
    variant->ragged = ragged && width > 1;
    variant->width = (uint8_t)width;

    variant->wide = shape_elements(program->dims) >= 1 << 30;
    for (int i = 0; i < program->input_count + (consumed ? 0 : program->result_count); i++) {
        bool input = i < program->input_count;
        const Layout *layout =
            input ? &program->inputs[i] : &program->outputs[i - program->input_count];
        variant->wide |= !is_near(program, layout);
        if (layout->buffer && can_pack(variant, program, layout)) {
            variant->packed |= 1ULL << (input ? i : 32 + i - program->input_count);
        }
    }
}

// A layout or a constant, as the source names it.
typedef struct {
    char letter; // i for an input, o for an output, k for a constant
    int number;
    const char *type; // null for a position
    bool packed;
} Operand;

// Gives how many there are, in the order of the arguments.
static int list_operands(const Variant *variant, Operand *operands) {
    int count = 0;
    for (int i = 0; i < variant->length; i++) {
        const Instruction *instruction = &variant->code[i];
        if (instruction->arity) continue;
        int number = instruction->operands[0];
        bool constant = instruction->op == OP_CONSTANT;
        operands[count++] =
            (Operand){constant ? 'k' : 'i', number,
                      instruction->op == OP_POSITION ? NULL : type_name(instruction->type),
                      !constant && variant->packed >> number & 1};
    }
    for (int r = 0; r < variant->result_count && !variant->consumed; r++) {
        operands[count++] = (Operand){'o', r, type_name(variant->code[variant->results[r]].type),
                                      variant->packed >> (32 + r) & 1};
    }
    return count;
}

static void emit_list(Text *source, const Variant *variant, const Operand *operands, int count,
                      bool declaring) {
    const char *index = declaring ? "INDEX " : "";
    text_append(source, "#define %s %selements", declaring ? "PARAMETERS" : "ARGUMENTS", index);
    for (int d = 0; d < variant->rank - 1; d++) text_append(source, ", %sextent%d", index, d);
    for (const Operand *o = operands; o < operands + count; o++) {
        if (o->type) {
            text_append(source, ", ");
            const char *before = o->letter == 'k'   ? ""
                                 : o->letter == 'i' ? "GLOBAL const "
                                                    : "GLOBAL ";
            if (declaring)
                text_append(source, "%sELEMENT_OF(%s) %s", before, o->type, *before ? "*" : "");
            text_append(source, "%c%d", o->letter, o->number);
        }
        if (o->letter == 'k') continue;
        text_append(source, ", %s%c%d_offset", declaring ? "dim_t " : "", o->letter, o->number);
        for (int d = 0; d < variant->rank; d++)
            text_append(source, ", %s%c%d_stride%d", index, o->letter, o->number, d);
    }
    text_append(source, "\n");
}

static void emit_types(Text *source, const Variant *variant) {
    bool seen[TYPE_COUNT] = {false};
    for (int i = 0; i < variant->length; i++) {
        af_dtype type = variant->code[i].type;
        if (seen[type]) continue;
        seen[type] = true;
        text_append(source,
                    "#define TYPE %s\n#include \"backend/kernels/support/operations.h\"\n"
                    "#include \"backend/gpu/kernels/pack.h\"\n#undef TYPE\n",
                    type_name(type));
    }
}

// Splits the linear position, which is in `rest`, into x0, x1 and so on.
static void emit_coordinates(Text *source, const Variant *variant) {
    for (int d = 0; d < variant->rank - 1; d++) {
        text_append(source, "    INDEX x%d = rest %% (UNSIGNED_INDEX)extent%d;\n", d, d);
        text_append(source, "    rest /= (UNSIGNED_INDEX)extent%d;\n", d);
    }
    text_append(source, "    INDEX x%d = rest;\n", variant->rank - 1);
}

static void emit_place(Text *source, const Variant *variant, const Operand *o) {
    text_append(source, "%c%d_offset + (0", o->letter, o->number);
    for (int d = 0; d < variant->rank; d++)
        text_append(source, " + x%d * %c%d_stride%d", d, o->letter, o->number, d);
    text_append(source, ");\n");
}

// Whether each of the operand's lanes has a place of its own, rather than a stride from the first.
static bool is_scattered(const Variant *variant, const Operand *o) {
    return variant->ragged && !o->packed && o->letter != 'k';
}

static void emit_scattered_loads(Text *source, const Variant *variant, const Operand *operands,
                                 int count) {
    text_append(source,
                "    EACH_LANE {\n    UNSIGNED_INDEX rest = lane < count ? i + lane : i;\n");
    emit_coordinates(source, variant);
    for (const Operand *o = operands; o < operands + count; o++) {
        if (!is_scattered(variant, o)) continue;
        int n = o->number;
        text_append(source, "    %c%d_at[lane] = ", o->letter, n);
        emit_place(source, variant, o);
        if (o->type && o->letter == 'i')
            text_append(source, "    i%d_lanes.lane[lane] = i%d[i%d_at[lane]];\n", n, n, n);
    }
    text_append(source, "    }\n");
}

// Finds where each layout's lanes are, and loads the inputs.
static void emit_loads(Text *source, const Variant *variant, const Operand *operands, int count) {
    if (!variant->ragged) {
        text_append(source, "    UNSIGNED_INDEX rest = i;\n");
        emit_coordinates(source, variant);
    }
    for (const Operand *o = operands; o < operands + count; o++) {
        if (o->letter == 'k') continue;
        char c = o->letter;
        int n = o->number;
        bool scattered = is_scattered(variant, o);
        text_append(source, "    dim_t %c%d_at%s", c, n, scattered ? "[WIDTH];\n" : " = ");
        if (!variant->ragged) emit_place(source, variant, o);
        else if (!scattered) text_append(source, "%c%d_offset + i;\n", c, n);
        if (!o->type) continue;
        text_append(source, "    Pack_%s %c%d_lanes", o->type, c, n);
        if (c == 'i' && !scattered) {
            text_append(source, " = load_%s(i%d + i%d_at, i%d_stride0, count, %d)", o->type, n, n,
                        n, o->packed);
        }
        text_append(source, ";\n");
    }
    if (variant->ragged) emit_scattered_loads(source, variant, operands, count);
}

static void emit_store(Text *source, const Variant *variant, const Operand *o) {
    int n = o->number;
    if (is_scattered(variant, o)) {
        text_append(source,
                    "    EACH_LANE if (lane < count) o%d[o%d_at[lane]] = o%d_lanes.lane[lane];\n",
                    n, n, n);
    } else {
        text_append(source, "    store_%s(o%d + o%d_at, o%d_stride0, count, %d, o%d_lanes);\n",
                    o->type, n, n, n, o->packed, n);
    }
}

static void emit_instruction(Text *source, const Variant *variant, int position) {
    const Instruction *instruction = &variant->code[position];
    int first = instruction->operands[0];
    text_append(source, "        ELEMENT_OF(%s) v%d = ", type_name(instruction->type), position);
    switch (instruction->op) {
    case OP_LOAD: text_append(source, "i%d_lanes.lane[lane];\n", first); return;
    case OP_CONSTANT: text_append(source, "k%d;\n", first); return;
    case OP_POSITION:
        if (variant->ragged) text_append(source, "i%d_at[lane];\n", first);
        else text_append(source, "i%d_at + lane * i%d_stride0;\n", first, first);
        return;
    default:
        text_append(source, "%s_%s(", operation_names[instruction->op],
                    type_name(variant->code[first].type));
        for (int k = 0; k < instruction->arity; k++)
            text_append(source, "%sv%d", k ? ", " : "", instruction->operands[k]);
        text_append(source, ");\n");
    }
}

void emit_program(Text *source, const Variant *variant) {
    Operand operands[MAX_INPUTS + MAX_CONSTANTS + MAX_OUTPUTS];
    int count = list_operands(variant, operands), bits = variant->wide ? 64 : 32;
    text_append(source,
                "#define INDEX int%d_t\n#define UNSIGNED_INDEX uint%d_t\n#define WIDTH %d\n", bits,
                bits, variant->width);
    text_append(source, "#define HAS_REMAINDER %d\n#define IS_SHORT_PROGRAM %d\n",
                variant->ragged || (variant->rank == 1 && variant->width > 1),
                variant->length <= SHORT_PROGRAM);
    emit_types(source, variant);
    emit_list(source, variant, operands, count, true);
    emit_list(source, variant, operands, count, false);
    if (variant->consumed) {
        text_append(source, "#define TYPE %s\n",
                    type_name(variant->code[variant->results[0]].type));
    }
    text_append(source, "INLINE void compute(INDEX i, int count, %sPARAMETERS) {\n",
                variant->consumed ? "T *lanes, " : "");
    emit_loads(source, variant, operands, count);
    text_append(source, "    EACH_LANE {\n");
    for (int i = 0; i < variant->length; i++) emit_instruction(source, variant, i);
    for (int r = 0; r < variant->result_count; r++) {
        if (variant->consumed)
            text_append(source, "        lanes[lane] = v%d;\n", variant->results[r]);
        else text_append(source, "        o%d_lanes.lane[lane] = v%d;\n", r, variant->results[r]);
    }
    text_append(source, "    }\n");
    for (const Operand *o = operands; o < operands + count; o++) {
        if (o->letter == 'o') emit_store(source, variant, o);
    }
    text_append(source, "}\n");
}

static void add_layout(Arguments *arguments, const Variant *variant, const Layout *layout) {
    if (layout->buffer) arguments_add_buffer(arguments, layout->buffer);
    arguments_add_index(arguments, layout->offset, true);
    for (int d = 0; d < variant->rank; d++)
        arguments_add_index(arguments, layout->strides.n[d], variant->wide);
}

void arguments_add_program(Arguments *arguments, const Variant *variant, const Program *program) {
    arguments_add_index(arguments, shape_elements(program->dims), variant->wide);
    for (int d = 0; d < variant->rank - 1; d++)
        arguments_add_index(arguments, program->dims.n[d], variant->wide);
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        int number = instruction->operands[0];
        if (instruction->op == OP_CONSTANT) {
            arguments_add(arguments, &program->constants[number],
                          (size_t)type_size(instruction->type));
        } else if (!instruction->arity) {
            add_layout(arguments, variant, &program->inputs[number]);
        }
    }
    for (int r = 0; r < program->result_count && !variant->consumed; r++) {
        add_layout(arguments, variant, &program->outputs[r]);
    }
}
