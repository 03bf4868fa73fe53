// Printing a program as source.
#include "backend/gpu/emit.h"

#include "backend/gpu/parameters.h"
#include "base/type.h"

enum { SHORT_PROGRAM = 16 };

static const char *const operation_names[OP_COUNT] = {
#define NAME_OF(name) [OP_##name] = #name,
    OPERATIONS(NAME_OF)};

static const char *const reducer_names[REDUCER_COUNT] = {"SUM", "PRODUCT", "MIN",
                                                         "MAX", "ARGMIN",  "ARGMAX"};

static bool is_line_fold(const Instruction *instruction) {
    return instruction->op == OP_LINE_SUM || instruction->op == OP_LINE_MIN ||
           instruction->op == OP_LINE_MAX;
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

// Loads and stores

// Splits a linear position in the dimensions from `first` up into x<first> and so on.
static void emit_coordinates(Text *source, const Variant *variant, const char *position,
                             int first) {
    if (first == variant->rank) return;
    text_append(source, "    UNSIGNED_INDEX rest = %s;\n", position);
    for (int d = first; d < variant->rank - 1; d++) {
        text_append(source, "    INDEX x%d = rest %% (UNSIGNED_INDEX)extent%d;\n", d, d);
        text_append(source, "    rest /= (UNSIGNED_INDEX)extent%d;\n", d);
    }
    text_append(source, "    INDEX x%d = rest;\n", variant->rank - 1);
}

static void emit_place(Text *source, const Variant *variant, const Operand *o) {
    char c = o->letter;
    int n = o->number;
    text_append(source, "%c%d_offset + (0", c, n);
    for (int d = 0; d < variant->rank; d++) {
        if (o->access.wrapped >> d & 1) {
            text_append(source, " + %s(x%d + %c%d_start%d, %c%d_period%d)",
                        o->access.tiled >> d & 1 ? "wrap_often" : "wrap_once", d, c, n, d, c, n, d);
        } else {
            text_append(source, " + x%d", d);
        }
        text_append(source, " * %c%d_stride%d", c, n, d);
    }
    text_append(source, ");\n");
}

// Whether each of the operand's lanes has a place of its own, rather than a stride from the first.
static bool is_scattered(const Variant *variant, const Operand *o) {
    return (variant->ragged || o->access.wrapped & 1) && !o->access.packed && o->letter != 'k';
}

static void emit_scattered_loads(Text *source, const Variant *variant, const Operands *operands) {
    if (variant->ragged) {
        text_append(source, "    EACH_LANE {\n");
        emit_coordinates(source, variant, "lane < count ? i + lane : i", 0);
    } else {
        text_append(source, "    INDEX first = x0;\n    EACH_LANE {\n"
                            "    x0 = lane < count ? first + lane : first;\n");
    }
    EACH_OPERAND (o, operands) {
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
static void emit_loads(Text *source, const Variant *variant, const Operands *operands) {
    if (variant->folds_lines) {
        text_append(source, "    INDEX x0 = i;\n");
        emit_coordinates(source, variant, "line", 1);
    } else if (!variant->ragged) {
        emit_coordinates(source, variant, "i", 0);
    }
    bool any_scattered = false;
    EACH_OPERAND (o, operands) {
        if (o->letter == 'k') continue;
        char c = o->letter;
        int n = o->number;
        bool scattered = is_scattered(variant, o);
        any_scattered |= scattered;
        text_append(source, "    dim_t %c%d_at%s", c, n, scattered ? "[WIDTH];\n" : " = ");
        if (!scattered && variant->ragged) text_append(source, "%c%d_offset + i;\n", c, n);
        else if (!scattered) emit_place(source, variant, o);
        if (!o->type) continue;
        text_append(source, "    Pack_%s %c%d_lanes", o->type, c, n);
        if (c == 'i' && !scattered) {
            text_append(source, " = load_%s(i%d + i%d_at, i%d_stride0, count, %d)", o->type, n, n,
                        n, o->access.packed);
        }
        text_append(source, ";\n");
    }
    if (any_scattered) emit_scattered_loads(source, variant, operands);
}

static void emit_store(Text *source, const Variant *variant, const Operand *o) {
    int n = o->number;
    if (is_scattered(variant, o)) {
        text_append(source,
                    "    EACH_LANE if (lane < count) o%d[o%d_at[lane]] = o%d_lanes.lane[lane];\n",
                    n, n, n);
    } else {
        text_append(source, "    store_%s(o%d + o%d_at, o%d_stride0, count, %d, o%d_lanes);\n",
                    o->type, n, n, n, o->access.packed, n);
    }
}

// Functions

static void emit_instruction(Text *source, const Variant *variant, int position) {
    const Instruction *instruction = &variant->code[position];
    int first = instruction->operands[0];
    text_append(source, "        ELEMENT_OF(%s) v%d = ", type_name(instruction->type), position);
    switch (instruction->op) {
    case OP_LOAD: text_append(source, "i%d_lanes.lane[lane];\n", first); return;
    case OP_CONSTANT: text_append(source, "k%d;\n", first); return;
    case OP_POSITION:
        if (is_scattered(variant, &(Operand){.access = variant->inputs[first]}))
            text_append(source, "i%d_at[lane];\n", first);
        else text_append(source, "i%d_at + lane * i%d_stride0;\n", first, first);
        return;
    case OP_LINE_SUM:
    case OP_LINE_MIN:
    case OP_LINE_MAX: text_append(source, "folded->fold%d;\n", position); return;
    default:
        text_append(source, "%s_%s(", operation_names[instruction->op],
                    type_name(variant->code[first].type));
        for (int k = 0; k < instruction->arity; k++)
            text_append(source, "%sv%d", k ? ", " : "", instruction->operands[k]);
        text_append(source, ");\n");
    }
}

// Goes on from a function's own parameters to the values of the instructions `wanted`, and leaves
// the loop over the lanes open. Gives the operands that the function has.
static void emit_values(Text *source, Operands *operands, const Variant *variant,
                        const uint16_t *wanted, int count, bool storing) {
    bool needed[MAX_INSTRUCTIONS] = {false};
    for (int i = 0; i < count; i++) needed[wanted[i]] = true;
    for (int i = variant->length - 1; i >= 0; i--) {
        const Instruction *instruction = &variant->code[i];
        if (!needed[i] || is_line_fold(instruction)) continue;
        for (int k = 0; k < instruction->arity; k++) needed[instruction->operands[k]] = true;
    }
    list_operands(operands, variant, needed, storing);
    text_append(source, "%sPARAMETERS) {\n",
                variant->folds_lines ? "INDEX line, const Folded *folded, " : "");
    emit_loads(source, variant, operands);
    text_append(source, "    EACH_LANE {\n");
    for (int i = 0; i < variant->length; i++) {
        if (needed[i]) emit_instruction(source, variant, i);
    }
}

static void emit_storing(Text *source, const Variant *variant) {
    Operands operands;
    text_append(source, "INLINE void compute(INDEX i, int count, ");
    emit_values(source, &operands, variant, variant->results, variant->result_count, true);
    for (int r = 0; r < variant->result_count; r++)
        text_append(source, "        o%d_lanes.lane[lane] = v%d;\n", r, variant->results[r]);
    text_append(source, "    }\n");
    EACH_OPERAND (o, &operands) {
        if (o->letter == 'o') emit_store(source, variant, o);
    }
    text_append(source, "}\n");
}

// Values that are reduced in one pass. The source calls each total fold<name>.
typedef struct {
    int number, count;
    uint16_t names[MAX_SIBLINGS], values[MAX_SIBLINGS];
    Reducer reducers[MAX_SIBLINGS];
} Stage;

static void stage_add(Stage *stage, int name, uint16_t value, Reducer reducer) {
    stage->names[stage->count] = (uint16_t)name;
    stage->values[stage->count] = value;
    stage->reducers[stage->count++] = reducer;
}

static void emit_stage(Text *source, const Variant *variant, const Stage *stage) {
    text_append(source, "#define STAGE %d\n#define REDUCER %s\n#define FOLDS(X)", stage->number,
                reducer_names[stage->reducers[0]]);
    for (int f = 0; f < stage->count; f++) {
        text_append(source, " X(fold%d, %s, %s)", stage->names[f],
                    type_name(variant->code[stage->values[f]].type),
                    reducer_names[stage->reducers[f]]);
    }
    text_append(source, "\n#include \"backend/gpu/kernels/total.h\"\n");
    text_append(source, "INLINE void compute_%d(INDEX i, int count, Total_%d *lanes, ",
                stage->number, stage->number);
    Operands operands;
    emit_values(source, &operands, variant, stage->values, stage->count, false);
    for (int f = 0; f < stage->count; f++) {
        text_append(source, "        lanes[lane].fold%d = v%d;\n", stage->names[f],
                    stage->values[f]);
    }
    text_append(source, "    }\n}\n");
}

// Kernels

static void emit_reduction(Text *source, const Variant *variant) {
    Stage stage = {0};
    for (int r = 0; r < variant->result_count; r++)
        stage_add(&stage, r, variant->results[r], variant->reducers[r]);
    emit_stage(source, variant, &stage);
    text_append(source, "#define ACROSS %d\n#include \"backend/gpu/kernels/reduce.h\"\n",
                variant->across);
}

// Fills a stage with the line folds that need only those that are `done`, and marks them so.
static bool next_stage(Stage *stage, const Variant *variant, bool *done) {
    bool known[MAX_INSTRUCTIONS];
    stage->count = 0;
    for (int i = 0; i < variant->length && stage->count < MAX_SIBLINGS; i++) {
        const Instruction *instruction = &variant->code[i];
        bool ready = true;
        for (int k = 0; k < instruction->arity; k++) ready &= known[instruction->operands[k]];
        known[i] = is_line_fold(instruction) ? done[i] : ready;
        if (known[i] || !ready) continue;
        done[i] = true;
        stage_add(stage, i, instruction->operands[0],
                  instruction->op == OP_LINE_SUM   ? REDUCE_SUM
                  : instruction->op == OP_LINE_MIN ? REDUCE_MIN
                                                   : REDUCE_MAX);
    }
    return stage->count > 0;
}

static void emit_lines(Text *source, const Variant *variant) {
    text_append(source, "#define LINE_LENGTH %s\ntypedef struct {\n",
                variant->rank > 1 ? "extent0" : "elements");
    for (int i = 0; i < variant->length; i++) {
        if (is_line_fold(&variant->code[i]))
            text_append(source, "    ELEMENT_OF(%s) fold%d;\n", type_name(variant->code[i].type),
                        i);
    }
    text_append(source, "} Folded;\n");
    bool done[MAX_INSTRUCTIONS] = {false};
    Stage stage = {0};
    for (; next_stage(&stage, variant, done); stage.number++) {
        emit_stage(source, variant, &stage);
        text_append(source, "#include \"backend/gpu/kernels/line_stage.h\"\n"
                            "#undef STAGE\n#undef REDUCER\n#undef FOLDS\n");
    }
    emit_storing(source, variant);
    text_append(source, "#define STAGES(X)");
    for (int s = 0; s < stage.number; s++) text_append(source, " X(%d)", s);
    text_append(source, "\n#include \"backend/gpu/kernels/lines.h\"\n");
}

void emit_program(Text *source, const void *context) {
    const Variant *variant = context;
    int bits = variant->wide ? 64 : 32;
    text_append(source,
                "#define INDEX int%d_t\n#define UNSIGNED_INDEX uint%d_t\n#define WIDTH %d\n", bits,
                bits, variant->width);
    text_append(source, "#define HAS_REMAINDER %d\n#define IS_SHORT_PROGRAM %d\n",
                variant->ragged || (variant->rank == 1 && variant->width > 1),
                variant->length <= SHORT_PROGRAM);
    emit_types(source, variant);
    emit_parameters(source, variant);
    if (variant->reduced) {
        emit_reduction(source, variant);
    } else if (variant->folds_lines) {
        emit_lines(source, variant);
    } else {
        emit_storing(source, variant);
        text_append(source, "#include \"backend/gpu/kernels/evaluate.h\"\n");
    }
}
