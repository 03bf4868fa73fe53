// Makes routines, and runs them both as native code and through the interpreter's loops.
#include "routines.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

int cpu_isa;

static _Thread_local uint64_t state;

void start_native(int isa, NativeMode mode) {
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
    if (!avx2 || (isa == ISA_AVX512 && !avx512))
        cr_skip_test("the processor lacks the instructions");
    cpu_isa = isa != ISA_COUNT ? isa : avx512 ? ISA_AVX512 : ISA_AVX2;
    native_start(mode);
}

void seed_random(uint64_t seed) { state = seed; }

// SplitMix64
static uint64_t random_bits(void) {
    uint64_t z = state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

int random_below(int bound) { return (int)(random_bits() % (uint64_t)bound); }

int arity_of(Operation op) {
    if (op == OP_SELECT) return 3;
    bool is_binary = op <= OP_SHIFT_RIGHT && op != OP_BIT_NOT;
    return is_binary || op == OP_COPY_SIGN || op == OP_HYPOT || op == OP_ATAN2 || op == OP_COMPLEX
               ? 2
               : 1;
}

static af_dtype result_type(Operation op, af_dtype type) {
    static const af_dtype casts[] = {f16, f32, f64, s8, u8, s16, u16, s32, u32, s64, u64};
    if (op >= OP_TO_F16) return casts[op - OP_TO_F16];
    if ((op >= OP_EQUAL && op <= OP_OR) || op == OP_IS_NAN || op == OP_IS_INFINITE) return u8;
    if (op == OP_REAL || op == OP_IMAGINARY) return type_real(type);
    return op == OP_COMPLEX ? type_complex(type) : type;
}

int add_load(Routine *routine, af_dtype type, bool fixed) {
    routine->fixed[routine->slot_count] = fixed;
    routine->code[routine->length] = (Instruction){OP_LOAD, type, 0, {routine->slot_count++}};
    return routine->length++;
}

int add_operation(Routine *routine, Operation op, int a, int b, int c) {
    routine->code[routine->length] =
        (Instruction){op, result_type(op, routine->code[a].type), arity_of(op), {a, b, c}};
    return routine->length++;
}

void add_sink(Routine *routine, SinkKind kind, int value, bool fixed) {
    routine->fixed[routine->slot_count] = fixed;
    routine->sinks[routine->sink_count++] = (Sink){value, routine->slot_count++, kind};
}

// A value of the type: a recent one, any one, or a new load.
static int pick_value(Routine *routine, af_dtype type) {
    int reach = random_below(2) ? MINIMUM(6, routine->length) : routine->length;
    bool may_load = routine->slot_count < MAX_SLOTS - MAX_SINKS - 16;
    for (int tries = may_load && !random_below(5) ? 0 : 4 * reach; tries > 0; tries--) {
        int value = routine->length - 1 - random_below(reach);
        if (routine->code[value].type == type) return value;
    }
    for (int value = 0; !may_load && value < routine->length; value++) {
        if (routine->code[value].type == type) return value;
    }
    return add_load(routine, type, !random_below(3));
}

static void add_random_sink(Routine *routine, int value) {
    SinkKind kind = random_below(2) ? random_below(2) : random_below(SINK_MAX + 1);
    if (!native_supports_sink(kind, routine->code[value].type)) kind = SINK_STORE;
    bool fixed = kind >= SINK_SUM && random_below(2);
    bool lags = fixed && routine->code[value].type == f32 && random_below(2) &&
                routine->slot_count + MAX_SINKS - routine->sink_count < MAX_SLOTS;
    add_sink(routine, lags ? SINK_LAGGING_SUM : kind, value, fixed);
    if (lags) routine->fixed[routine->slot_count++] = true;
}

void make_random_routine(Routine *routine, int length, unsigned types) {
    *routine = (Routine){0};
    bool is_used[MAX_INSTRUCTIONS] = {0};
    while (routine->length < MINIMUM(length, MAX_INSTRUCTIONS - MAX_OPERANDS)) {
        af_dtype type = random_below(TYPE_COUNT);
        Operation op = OP_ADD + random_below(OP_COUNT - OP_ADD);
        if (type == b8 || !(types >> type & 1) || !native_supports(op, type)) continue;
        if (!(types >> result_type(op, type) & 1)) continue;
        // A long routine has room for only a few maths functions.
        if (op > OP_SQRT && op < OP_COMPLEX && random_below(1 + length / 32)) continue;
        int a = pick_value(routine, type), b = arity_of(op) > 1 ? pick_value(routine, type) : 0;
        // The sign of a NaN that was computed is not defined.
        if (op == OP_COPY_SIGN && routine->code[b].op != OP_LOAD) continue;
        int c = op == OP_SELECT ? pick_value(routine, u8) : 0;
        add_operation(routine, op, a, b, c);
        is_used[a] = is_used[b] = is_used[c] = true;
    }
    for (int i = routine->length - 1; i >= 0 && routine->sink_count < MAX_SINKS; i--) {
        if (!is_used[i] || !random_below(16)) add_random_sink(routine, i);
    }
}

static double random_number(void) {
    static const double special[] = {0,      1,        0.5,     1.5,     2.5,     0x1.fffffep-2,
                                     NAN,    INFINITY, DBL_MAX, FLT_MAX, DBL_MIN, FLT_MIN,
                                     1e-310, 1e-41,    65504,   65520,   0x1p-24, 0x1p-25};
    static const int edges[] = {7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64};
    double sign = random_below(2) ? 1 : -1, fraction = (double)(random_bits() >> 11) * 0x1p-53;
    switch (random_below(8)) {
    case 0: return sign * special[random_below(COUNT_OF(special))];
    case 1:
        return sign *
               (ldexp(1, edges[random_below(COUNT_OF(edges))]) + (random_below(5) - 2) / 2.0);
    case 2: return sign * ldexp(fraction, random_below(80) - 40);
    case 3: return sign * random_below(4);
    default: return sign * 4 * fraction;
    }
}

static uint64_t random_integer(void) {
    switch (random_below(4)) {
    case 0: return (uint64_t)(random_below(5) - 2);
    case 1: return (uint64_t)random_below(70);
    case 2: return ((uint64_t)1 << (8 * random_below(8) + 7)) + (uint64_t)(random_below(3) - 1);
    default: return random_bits();
    }
}

static void fill(char *to, af_dtype type, int count, bool same) {
    int size = type_size(type_real(type)), parts = type_size(type) / size;
    for (int i = 0; i < count * parts; i++, to += size) {
        if (same && i >= parts) memcpy(to, to - type_size(type), size);
        else if (type_real(type) == f64) memcpy(to, &(double){random_number()}, size);
        else if (type_real(type) == f32) memcpy(to, &(float){(float)random_number()}, size);
        else memcpy(to, &(uint64_t){random_integer()}, size);
    }
}

static bool is_nan(const char *at, af_dtype type) {
    union {
        double f64;
        float f32;
        uint16_t f16;
    } value;
    memcpy(&value, at, type_size(type));
    if (type == f16) return (value.f16 & 0x7FFF) > 0x7C00;
    return type == f32 ? isnan(value.f32) : type == f64 && isnan(value.f64);
}

// Elements, and a margin on each side that must stay as it is.
typedef struct {
    char *memory, *elements;
    af_dtype type;
    int count;
} Column;

enum { MARGIN = 64, UNTOUCHED = 0x5A };

static size_t bytes_of(Column column) { return (size_t)column.count * type_size(column.type); }

static Column column_of(af_dtype type, int count, bool aligned) {
    Column column = {.type = type, .count = count};
    size_t bytes = ROUND_UP(bytes_of(column), MARGIN) + 3 * MARGIN;
    column.memory = memset(aligned_alloc(MARGIN, bytes), UNTOUCHED, bytes);
    column.elements = column.memory + MARGIN + (aligned ? 0 : random_below(4) * type_size(type));
    return column;
}

static Column copy_of(Column column, bool aligned) {
    Column copy = column_of(column.type, column.count, aligned);
    memcpy(copy.elements, column.elements, bytes_of(column));
    return copy;
}

static void interpret(Operation op, af_dtype type, void *out, const void *a, const void *b,
                      const void *c, int blocks) {
    const Loops *loops = ISA_CHOSEN(Loops, loops);
    loops->loops[type][op](out, &(Value){a, BLOCK}, &(Value){b, BLOCK}, &(Value){c, BLOCK}, blocks,
                           a);
}

static void combine_block(SinkKind kind, af_dtype type, char *totals, const char *values) {
    _Alignas(64) char wide[BLOCK * 16], combined[BLOCK * 16];
    uint8_t wins[BLOCK];
    if (kind == SINK_SUM && type == f32) {
        interpret(OP_TO_F64, f32, wide, values, values, values, 1);
        values = wide, type = f64;
    }
    if (kind == SINK_SUM) {
        interpret(OP_ADD, type, combined, totals, values, values, 1);
    } else {
        interpret(OP_LESS, type, wins, kind == SINK_MIN ? values : totals,
                  kind == SINK_MIN ? totals : values, values, 1);
        interpret(OP_SELECT, type, combined, values, totals, wins, 1);
    }
    memcpy(totals, combined, (size_t)BLOCK * type_size(type));
}

static Column expected_of(const Sink *sink, Column values, bool fixed, Column *start) {
    if (sink->kind < SINK_SUM) return copy_of(values, true);
    SinkKind kind = sink->kind == SINK_LAGGING_SUM ? SINK_SUM : sink->kind;
    af_dtype type = kind == SINK_SUM && values.type == f32 ? f64 : values.type;
    *start = column_of(type, fixed ? BLOCK : values.count, false);
    fill(start->elements, type, start->count, false);
    Column totals = copy_of(*start, true);
    for (int i = 0; i < values.count; i += BLOCK) {
        combine_block(kind, values.type, totals.elements + (fixed ? 0 : i * type_size(type)),
                      values.elements + i * type_size(values.type));
    }
    return totals;
}

static const char *compare(Column got, Column expected, const Routine *routine, const Sink *sink) {
    static _Thread_local char text[256];
    af_dtype part = type_real(expected.type);
    int size = type_size(part);
    if (memcmp(got.elements - MARGIN, expected.elements - MARGIN,
               bytes_of(expected) + 2 * MARGIN) == 0)
        return NULL;
    for (long at = -MARGIN; at < (long)bytes_of(expected) + MARGIN; at += size) {
        const char *a = got.elements + at, *b = expected.elements + at;
        if (memcmp(a, b, size) == 0 || (is_nan(a, part) && is_nan(b, part))) continue;
        unsigned long long x = 0, y = 0;
        memcpy(&x, a, size), memcpy(&y, b, size);
        snprintf(
            text, sizeof text,
            "sink of kind %d, of value %d, operation %d, type %s: %#llx at byte %ld, not %#llx",
            sink->kind, sink->value, routine->code[sink->value].op, type_name(expected.type), x, at,
            y);
        return text;
    }
    return NULL;
}

// Sometimes gives a load's column for a store to write over.
static Column *pick_overwritten(const Routine *routine, Column *columns, bool *is_taken,
                                af_dtype type) {
    const Instruction *load = &routine->code[random_below(routine->length)];
    int slot = load->operands[0];
    if (load->op != OP_LOAD || routine->fixed[slot] || is_taken[slot]) return NULL;
    if (type_size(load->type) != type_size(type)) return NULL;
    is_taken[slot] = true;
    return &columns[slot];
}

const char *disagreement(const Routine *routine, const NativeCode *code, int blocks) {
    Column values[MAX_INSTRUCTIONS], columns[MAX_SLOTS] = {0}, expected[MAX_SINKS];
    int count = blocks * BLOCK;
    for (int i = 0; i < routine->length; i++) {
        const Instruction *instruction = &routine->code[i];
        const uint16_t *operands = instruction->operands;
        values[i] = column_of(instruction->type, count, true);
        if (instruction->op == OP_LOAD) {
            bool fixed = routine->fixed[operands[0]];
            fill(values[i].elements, instruction->type, count, fixed);
            Column given = values[i];
            given.count = fixed ? BLOCK : count;
            columns[operands[0]] = copy_of(given, false);
        } else {
            interpret(instruction->op, values[operands[0]].type, values[i].elements,
                      values[operands[0]].elements, values[operands[1]].elements,
                      values[operands[2]].elements, blocks);
        }
    }
    bool streaming = random_below(2), is_taken[MAX_SLOTS] = {0};
    for (int s = 0; s < routine->sink_count; s++) {
        const Sink *sink = &routine->sinks[s];
        Column *column = &columns[sink->slot];
        expected[s] = expected_of(sink, values[sink->value], routine->fixed[sink->slot], column);
        if (sink->kind == SINK_LAGGING_SUM) {
            column[1] = column_of(f32, BLOCK, false);
            for (int i = 0; i < BLOCK; i++) ((float *)column[1].elements)[i] = -0.0F;
        }
        if (sink->kind >= SINK_SUM) continue;
        bool aligned = streaming && sink->kind == SINK_STREAM;
        Column *load =
            aligned ? NULL : pick_overwritten(routine, columns, is_taken, expected[s].type);
        *column = load ? (Column){.elements = load->elements}
                       : column_of(expected[s].type, count, aligned);
    }

    void *slots[MAX_SLOTS];
    for (int slot = 0; slot < routine->slot_count; slot++) slots[slot] = columns[slot].elements;
    native_loop(code)(slots, blocks, streaming);

    const char *wrong = NULL;
    for (int s = 0; s < routine->sink_count; s++) {
        const Sink *sink = &routine->sinks[s];
        if (sink->kind == SINK_LAGGING_SUM)
            combine_block(SINK_SUM, f32, slots[sink->slot], slots[sink->slot + 1]);
        if (!wrong) wrong = compare(columns[sink->slot], expected[s], routine, sink);
        free(expected[s].memory);
    }
    for (int slot = 0; slot < routine->slot_count; slot++) free(columns[slot].memory);
    for (int i = 0; i < routine->length; i++) free(values[i].memory);
    return wrong;
}
