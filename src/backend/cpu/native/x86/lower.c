// Lowers a routine: the order of its steps, its loads and its sinks.
#include "backend/cpu/native/x86/lower.h"

#include <string.h>

#include "backend/cpu/native/x86/schedule.h"
#include "base/macros.h"

typedef struct {
    Ir *ir;
    // Parting complex numbers shuffles the lanes. If nothing else moves, they can stay so.
    bool keeps_order;
    int awaited[16 + 1]; // moving loads still to come, by the size of their elements
    bool may_feed;       // whether a sink may have become ready
    bool stores;         // whether a sink may write over what is loaded
    bool is_used[MAX_INSTRUCTIONS], is_sunk[MAX_INSTRUCTIONS], is_known[MAX_INSTRUCTIONS];
    bool is_fed[MAX_SINKS];
    Lowered values[MAX_INSTRUCTIONS];
} Lowering;

static ZydisMnemonic move_of(int bytes) {
    return bytes == 4 ? X86(VMOVD) : bytes == 8 ? X86(VMOVQ) : X86(VMOVUPS);
}

// Puts the even 8-byte lanes before the odd ones, or undoes that.
static Ref dealt(const Lowering *lowering, Ref a, bool undo) {
    Ir *ir = lowering->ir;
    int bytes = ir_bytes(ir, a);
    if (!lowering->keeps_order || bytes <= 16) return a;
    if (bytes == 32) return ir_convert(ir, X86(VPERMPD), a, bytes, 0xD8);
    Node order = {.form = FORM_ORDER, .bytes = 64, .is_invariant = true};
    order.pattern = undo ? 0x0703060205010400 : 0x0705030106040200;
    return ir_combine(ir, X86(VPERMPD), ir_add(ir, order), a);
}

// A complex vector takes two registers' worth of memory, and so do the totals of a sum of f32.
static Ref read_part(Ir *ir, int slot, af_dtype type, int part, bool is_invariant) {
    int bytes = MINIMUM(ir->lanes * type_size(type), ir_register_bytes(ir));
    bool extends = type_size(type) < ir_least_lane(ir) && type != f16;
    return ir_add(ir, (Node){.form = FORM_LOAD,
                             .mnemonic = extends ? extension_of(ir, type) : move_of(bytes),
                             .number = slot,
                             .immediate = part * bytes,
                             .bytes = extends ? ir->lanes * ir_least_lane(ir) : bytes,
                             .source_bytes = bytes,
                             .is_invariant = is_invariant});
}

static void add_write(Ir *ir, Form form, ZydisMnemonic mnemonic, int slot, int part, int bytes,
                      Ref a) {
    ir_add(ir, (Node){.form = form,
                      .mnemonic = mnemonic,
                      .sources = {a},
                      .arity = 1,
                      .number = slot,
                      .immediate = part * bytes,
                      .bytes = bytes,
                      .source_bytes = bytes});
}

static void write_part(Ir *ir, const Sink *sink, af_dtype type, int part, Ref a) {
    int bytes = MINIMUM(ir->lanes * type_size(type), ir_register_bytes(ir));
    Form form = sink->kind == SINK_STREAM && bytes >= 16 ? FORM_STREAM : FORM_STORE;
    add_write(ir, form, move_of(bytes), sink->slot, part, bytes, a);
}

static Lowered load(const Lowering *lowering, int slot, af_dtype type, bool is_fixed) {
    Ir *ir = lowering->ir;
    ir->element_bytes[slot] = type_size(type);
    Ref first = read_part(ir, slot, type_real(type), 0, is_fixed);
    if (!type_is(type, KIND_COMPLEX)) return (Lowered){first};
    Ref second = is_fixed ? first : read_part(ir, slot, type_real(type), 1, false);
    Ref real = BINARY(EVENS, first, second), imag = BINARY(ODDS, first, second);
    if (is_fixed) return (Lowered){real, imag};
    return (Lowered){dealt(lowering, real, false), dealt(lowering, imag, false)};
}

static void store(const Lowering *lowering, const Sink *sink, af_dtype type, Lowered a) {
    Ir *ir = lowering->ir;
    ir->element_bytes[sink->slot] = type_size(type);
    if (!type_is(type, KIND_COMPLEX)) {
        write_part(ir, sink, type, 0, lower_pack(ir, lower_plain(ir, a, type), type));
        return;
    }
    Ref real = dealt(lowering, a.real, true), imag = dealt(lowering, a.imag, true);
    write_part(ir, sink, type_real(type), 0, BINARY(ZIP_LOW, real, imag));
    write_part(ir, sink, type_real(type), 1, BINARY(ZIP_HIGH, real, imag));
}

// Combines floats with their totals, which have the type.
static void update_part(Ir *ir, const Sink *sink, af_dtype type, int part, Ref a) {
    static const uint16_t mnemonics[][2] = {[SINK_SUM] = {X86(VADDPS), X86(VADDPD)},
                                            [SINK_MIN] = {X86(VMINPS), X86(VMINPD)},
                                            [SINK_MAX] = {X86(VMAXPS), X86(VMAXPD)}};
    ir->element_bytes[sink->slot] = type_size(type);
    add_write(ir, FORM_TOTAL, mnemonics[sink->kind][type == f64], sink->slot, part, ir_bytes(ir, a),
              a);
}

// Converting straight from memory needs no shuffle.
static void sum_singles(const Lowering *lowering, const Sink *sink, Ref a) {
    Ir *ir = lowering->ir;
    const Node *source = &ir->nodes[a];
    bool rereads =
        ir->routine->code[sink->value].op == OP_LOAD && !source->is_invariant && !lowering->stores;
    int bytes = ir_register_bytes(ir), parts = 2 * ir_bytes(ir, a) / bytes;
    Sink lag = {sink->value, sink->slot + 1, SINK_STORE};
    for (int part = 0; part < parts; part++) {
        Node widening = {.mnemonic = X86(VCVTPS2PD), .bytes = bytes, .source_bytes = bytes / 2};
        if (sink->kind == SINK_LAGGING_SUM || rereads) {
            widening.form = FORM_LOAD;
            widening.number = sink->kind == SINK_LAGGING_SUM ? lag.slot : source->number;
            widening.immediate = (int16_t)(part * bytes / 2);
        } else {
            widening.form = FORM_PLAIN;
            widening.sources[widening.arity++] = part ? ir_half(ir, a, 1) : a;
            widening.immediate = NO_IMMEDIATE;
        }
        update_part(ir, &(Sink){sink->value, sink->slot, SINK_SUM}, f64, part,
                    ir_add(ir, widening));
    }
    if (sink->kind != SINK_LAGGING_SUM) return;
    ir->element_bytes[lag.slot] = sizeof(float);
    write_part(ir, &lag, f32, 0, a);
}

static void feed(const Lowering *lowering, const Sink *sink, af_dtype type, Lowered a) {
    static const Operation operations[] = {
        [SINK_SUM] = OP_ADD, [SINK_MIN] = OP_LESSER, [SINK_MAX] = OP_GREATER};
    Ir *ir = lowering->ir;
    if (sink->kind < SINK_SUM) {
        store(lowering, sink, type, a);
    } else if (sink->kind == SINK_LAGGING_SUM || (sink->kind == SINK_SUM && type == f32)) {
        sum_singles(lowering, sink, a.real);
    } else if (type_is(type, KIND_FLOAT)) {
        update_part(ir, sink, type, 0, a.real);
    } else {
        Lowered operands[MAX_OPERANDS] = {load(lowering, sink->slot, type, false), a};
        store(lowering, sink, type, lower_operation(ir, operations[sink->kind], type, operands));
    }
}

bool native_supports_sink(SinkKind kind, af_dtype type) {
    if (kind == SINK_STORE || kind == SINK_STREAM) return true;
    if (kind == SINK_LAGGING_SUM) return type == f32;
    if (type == c64) return kind == SINK_SUM;
    return type != f16 && type_is(type, KIND_INTEGER | KIND_FLOAT);
}

// The interpreter takes a cycle for each vector that it passes on, unless the arithmetic takes
// longer, and it fills its vectors whatever the type.
static void count_interpreted(Ir *ir, int element_bytes, int first_node) {
    int nodes = 0;
    for (int i = first_node; i < ir->count; i++) nodes += !ir->nodes[i].is_invariant;
    double vectors = (double)(ir->lanes * element_bytes) / ir_register_bytes(ir);
    ir->interpreted_cycles += MAXIMUM(vectors, MINIMUM(vectors, 1) * nodes * CYCLES_A_NODE);
}

// A load waits for its first use, so as not to hold a register meanwhile.
static Lowered value_of(Lowering *lowering, int position) {
    const Routine *routine = lowering->ir->routine;
    const Instruction *instruction = &routine->code[position];
    if (!lowering->is_known[position]) {
        int slot = instruction->operands[0];
        lowering->values[position] = load(lowering, slot, instruction->type, routine->fixed[slot]);
        lowering->is_known[position] = true;
        if (routine->fixed[slot]) return lowering->values[position];
        lowering->may_feed |= !--lowering->awaited[type_size(instruction->type)];
        count_interpreted(lowering->ir, type_size(instruction->type), lowering->ir->count);
    }
    return lowering->values[position];
}

// Feeds the sinks whose values are known, but no store before a load that it might overwrite.
static void feed_ready(Lowering *lowering) {
    const Routine *routine = lowering->ir->routine;
    lowering->may_feed = false;
    for (int s = 0; s < routine->sink_count; s++) {
        const Sink *sink = &routine->sinks[s];
        if (lowering->is_fed[s] || !lowering->is_known[sink->value]) continue;
        af_dtype type = routine->code[sink->value].type;
        if (sink->kind < SINK_SUM && lowering->awaited[type_size(type)]) continue;
        int start = lowering->ir->count;
        feed(lowering, sink, type, lowering->values[sink->value]);
        count_interpreted(lowering->ir, type_size(type), start);
        lowering->is_fed[s] = true;
    }
}

// The narrowest lane in which the instruction can be done.
static int lane_needed(const Routine *routine, const Instruction *instruction) {
    bool needs_four = instruction->type == f16;
    if (instruction->op == OP_SHIFT_LEFT || instruction->op == OP_SHIFT_RIGHT) {
        // Narrower lanes cannot each have their own count.
        const Instruction *count = &routine->code[instruction->operands[1]];
        needs_four = count->op != OP_LOAD || !routine->fixed[count->operands[0]];
    }
    int size = type_size(type_real(instruction->type));
    return needs_four ? MAXIMUM(size, 4) : size;
}

// Finds the f64 that are fixed, or hoisted arithmetic on those.
static void find_fixed_doubles(const Routine *routine, bool *is_fixed) {
    for (int i = 0; i < routine->length; i++) {
        const Instruction *instruction = &routine->code[i];
        is_fixed[i] = instruction->type == f64 &&
                      (instruction->op == OP_LOAD ? routine->fixed[instruction->operands[0]]
                                                  : native_hoists(instruction->op, f64));
        for (int k = 0; k < instruction->arity; k++)
            is_fixed[i] &= is_fixed[instruction->operands[k]];
    }
}

// Finds what is used, and starts the representation with lanes as wide as that needs.
static void survey(Lowering *lowering, const Routine *routine, bool avx512) {
    int widest_lane = 1;
    unsigned types_in_memory = 0;
    // These need no wide lanes, as long as they are only rounded to f32.
    bool is_fixed_double[MAX_INSTRUCTIONS];
    find_fixed_doubles(routine, is_fixed_double);
    for (int s = 0; s < routine->sink_count; s++) {
        int value = routine->sinks[s].value;
        lowering->is_used[value] = lowering->is_sunk[value] = true;
        types_in_memory |= 1U << routine->code[value].type;
        if (routine->sinks[s].kind >= SINK_SUM) widest_lane = MAXIMUM(widest_lane, 4);
        else lowering->stores = true;
        if (is_fixed_double[value]) widest_lane = 8;
    }
    for (int i = routine->length - 1; i >= 0; i--) {
        const Instruction *instruction = &routine->code[i];
        if (!lowering->is_used[i]) continue;
        if (!is_fixed_double[i])
            widest_lane = MAXIMUM(widest_lane, lane_needed(routine, instruction));
        if (instruction->op != OP_LOAD) {
            for (int k = 0; k < instruction->arity; k++) {
                int operand = instruction->operands[k];
                lowering->is_used[operand] = true;
                if (is_fixed_double[operand] && !is_fixed_double[i] && instruction->op != OP_TO_F32)
                    widest_lane = 8;
            }
        } else if (!routine->fixed[instruction->operands[0]]) {
            lowering->awaited[type_size(instruction->type)]++;
            types_in_memory |= 1U << instruction->type;
        }
    }
    lowering->keeps_order = types_in_memory != 1U << c32 && types_in_memory != 1U << c64;
    // A block of bytes is one vector of AVX2, whose instructions narrow lanes therefore keep to.
    ir_start(lowering->ir, routine, avx512 && widest_lane >= 4, widest_lane);
}

static Lowered lower_instruction(Lowering *lowering, const Instruction *instruction,
                                 af_dtype type) {
    Ir *ir = lowering->ir;
    // Where lanes are too narrow for them, f64 are fixed ones, and take two lanes of their own.
    int lanes = ir->lanes;
    bool is_apart = type == f64 && lanes * (int)sizeof(double) > ir_register_bytes(ir);
    if (is_apart) ir->lanes = 2;
    Lowered operands[MAX_OPERANDS] = {0}, value;
    for (int k = 0; k < instruction->arity; k++)
        operands[k] = value_of(lowering, instruction->operands[k]);
    int start = ir->count;
    if (!is_cast(instruction->op)) {
        value = lower_operation(ir, instruction->op, type, operands);
    } else if (!is_apart) {
        value = lower_cast(ir, operands[0], type, instruction->type);
    } else {
        Ref single = ir_convert(ir, X86(VCVTPD2PS), operands[0].real, 16, NO_IMMEDIATE);
        value = (Lowered){
            ir_convert(ir, X86(VBROADCASTSS), single, ir_register_bytes(ir), NO_IMMEDIATE)};
    }
    ir->lanes = lanes;
    count_interpreted(ir, MAXIMUM(type_size(type), type_size(instruction->type)), start);
    return value;
}

void lower_routine(Ir *ir, const Routine *routine, bool avx512) {
    Lowering lowering = {.ir = ir};
    survey(&lowering, routine, avx512);
    uint16_t order[MAX_INSTRUCTIONS];
    int count = schedule(routine, lowering.is_used, order);
    for (int n = 0; n < count && !ir->overflowed; n++) {
        int i = order[n];
        const Instruction *instruction = &routine->code[i];
        lowering.values[i] =
            lower_instruction(&lowering, instruction, routine->code[instruction->operands[0]].type);
        lowering.is_known[i] = true;
        if (lowering.may_feed || lowering.is_sunk[i]) feed_ready(&lowering);
    }
    if (ir->overflowed) return;
    for (int s = 0; s < routine->sink_count; s++) value_of(&lowering, routine->sinks[s].value);
    feed_ready(&lowering);
}
