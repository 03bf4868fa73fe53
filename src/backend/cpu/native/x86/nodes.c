// Assembles each form of node, with the registers that it is given.
#include "backend/cpu/native/x86/compiler.h"

// A node in one strand.
typedef struct {
    Compiler *compiler;
    Assembler *assembler;
    const Node *node;
    Ref ref;
    int strand;
    Source sources[3];
} Step;

static bool in_register(const Step *step, int k) { return step->sources[k].place->reg != NOWHERE; }

static Argument fetched(const Step *step, int k) {
    return vector(registers_fetch(step->compiler, &step->sources[k]), step->node->source_bytes);
}

static Argument located(const Step *step, int k) {
    return registers_locate(step->compiler, &step->sources[k], step->node->source_bytes);
}

static int result_register(const Step *step) {
    return registers_for_result(step->compiler, step->ref, step->sources, step->node->arity);
}

static Argument element_address(const Step *step) {
    Compiler *compiler = step->compiler;
    const Node *node = step->node;
    int slot = node->number, size = compiler->ir.element_bytes[slot];
    ZydisRegister base = compiler->pointers[slot] ? compiler->pointers[slot] : SCRATCH;
    if (base == SCRATCH && compiler->slot_in_scratch != slot) {
        ASSEMBLE(step->assembler, X86(MOV), named(SCRATCH), memory(SLOTS, 8 * slot, 8));
        compiler->slot_in_scratch = slot;
    }
    int element = step->strand * compiler->ir.lanes;
    Argument address = memory(base, element % BLOCK * size + node->immediate, node->source_bytes);
    bool is_fixed = compiler->ir.routine->fixed[slot];
    if (node->is_invariant || (is_fixed && turn_is_block(compiler))) return address;
    address.index = compiler->indexes[is_fixed][size == 16];
    if (element >= BLOCK) address.index = compiler->second_index;
    address.scale = MINIMUM(size, 8);
    return address;
}

// Asks for each cache line well before its turn. The hardware alone falls behind where there are
// many streams, or where other loops run between one tile and the next.
static void prefetch(const Step *step, Argument address) {
    enum { AHEAD = 3072, LINE = 64 };
    const Ir *ir = &step->compiler->ir;
    int offset = step->strand * ir->lanes * ir->element_bytes[step->node->number];
    if (ir->routine->fixed[step->node->number] || (offset + step->node->immediate) % LINE) return;
    address.number += AHEAD;
    address.bytes = 1;
    ASSEMBLE(step->assembler, X86(PREFETCHT1), address);
}

static int load(const Step *step) {
    Argument address = element_address(step);
    prefetch(step, address);
    int result = result_register(step);
    ASSEMBLE(step->assembler, step->node->mnemonic, vector(result, step->node->bytes), address);
    return result;
}

static int total(const Step *step) {
    int kept = step->compiler->places[step->ref][step->strand].reg;
    Argument term = fetched(step, 0);
    Argument next = vector(kept != NOWHERE ? kept : result_register(step), step->node->bytes);
    Argument last = kept != NOWHERE ? next : element_address(step);
    ASSEMBLE(step->assembler, step->node->mnemonic, next, term, last);
    if (kept == NOWHERE) ASSEMBLE(step->assembler, X86(VMOVUPS), last, next);
    return NOWHERE;
}

static int store(const Step *step) {
    Compiler *compiler = step->compiler;
    Argument from = fetched(step, 0), to = element_address(step);
    if (step->node->form == FORM_STREAM) {
        int start = step->assembler->size;
        prefetch(step, to);
        compiler->streams[compiler->stream_count++] =
            (Stream){start, step->assembler->size, to, from};
    }
    ASSEMBLE(step->assembler, step->node->mnemonic, to, from);
    return NOWHERE;
}

// A constant is read where it lies, unless it has a register pinned.
static int constant(const Step *step) {
    int result = step->compiler->places[step->ref][0].reg, bytes = MAXIMUM(step->node->bytes, 16);
    if (result == NOWHERE) return NOWHERE;
    Source pooled = {&(Place){NOWHERE, NOWHERE}, step->ref};
    ASSEMBLE(step->assembler, X86(VMOVAPS), vector(result, bytes),
             registers_locate(step->compiler, &pooled, bytes));
    return result;
}

static int plain(const Step *step) {
    const Node *node = step->node;
    int last = node->form == FORM_COMMUTATIVE && !in_register(step, 0) ? 0 : node->arity - 1;
    Argument arguments[4];
    int count = 1;
    if (node->arity == 2) arguments[count++] = fetched(step, 1 - last);
    int bytes = node->form == FORM_COUNTED ? 16 : node->source_bytes;
    arguments[count++] = node->form == FORM_REGISTER
                             ? fetched(step, last)
                             : registers_locate(step->compiler, &step->sources[last], bytes);
    if (node->immediate != NO_IMMEDIATE) arguments[count++] = immediate(node->immediate);
    int result = result_register(step);
    Argument value = vector(result, node->bytes), mask = named(REGISTER(K1));
    bool gives_bits = node->form == FORM_COMPARE && step->assembler->avx512;
    arguments[0] = gives_bits ? mask : value;
    if (node->mnemonic == X86(VMOVAPS) && step->sources[0].place->reg == result) return result;
    assemble(step->assembler, node->mnemonic, arguments, count);
    if (gives_bits) {
        bool is_long = ir_lane_bytes(&step->compiler->ir, step->ref) == 8;
        ASSEMBLE(step->assembler, is_long ? X86(VPMOVM2Q) : X86(VPMOVM2D), value, mask);
    }
    return result;
}

static int blend(const Step *step) {
    Argument mask = fetched(step, 0), otherwise = fetched(step, 2), chosen = located(step, 1);
    int result = result_register(step);
    ASSEMBLE(step->assembler, step->node->mnemonic, vector(result, step->node->bytes), otherwise,
             chosen, mask);
    return result;
}

// A register for the result that starts as a copy of one source, and is no other's.
static int result_over(const Step *step, int k) {
    int result = registers_for_result(step->compiler, step->ref, &step->sources[k], 1);
    if (result != step->sources[k].place->reg)
        ASSEMBLE(step->assembler, X86(VMOVAPS), vector(result, step->node->bytes),
                 located(step, k));
    return result;
}

// An instruction of three sources overwrites the first, and only its last may be in memory. This
// finds the order of the sources that takes the fewest moves.
static void arrange(const Step *step, int order[3]) {
    int first = 0, best = 0;
    for (int k = 0; k < 3; k++) {
        int merit =
            registers_can_reuse(step->compiler, &step->sources[k]) ? 2 : !in_register(step, k);
        if (merit > best) best = merit, first = k;
    }
    order[0] = first;
    order[1] = (first + (in_register(step, (first + 1) % 3) ? 1 : 2)) % 3;
    order[2] = 3 - order[0] - order[1];
}

static int overwriting(const Step *step) {
    int order[3];
    arrange(step, order);
    Argument second = fetched(step, order[1]), third = located(step, order[2]);
    int result = result_over(step, order[0]);
    Argument first = vector(result, step->node->bytes);
    if (step->node->form == FORM_FUSED) {
        // The digits of the three forms end with the place of the addend.
        enum { NEXT_FORM = X86(VFMADD213PS) - X86(VFMADD132PS) };
        _Static_assert(X86(VFNMADD231PD) == X86(VFNMADD132PD) + 2 * NEXT_FORM &&
                           X86(VFMSUB231PS) == X86(VFMSUB132PS) + 2 * NEXT_FORM,
                       "Zydis lists the forms evenly");
        int form = order[1] == 2 ? 0 : order[2] == 2 ? 1 : 2;
        ASSEMBLE(step->assembler, step->node->mnemonic + form * NEXT_FORM, first, second, third);
    } else {
        int columns[3]; // of the truth table, by source
        columns[order[0]] = 0xF0, columns[order[1]] = 0xCC, columns[order[2]] = 0xAA;
        int table = (columns[0] & columns[1]) | (~columns[0] & columns[2]);
        ASSEMBLE(step->assembler, X86(VPTERNLOGD), first, second, third, immediate(table));
    }
    return result;
}

// Leaves a bit for each lane to patch in the scratch register. compile.c adds the detour.
static int patch(const Step *step) {
    Compiler *compiler = step->compiler;
    Assembler *assembler = step->assembler;
    bool is_long = ir_lane_bytes(&compiler->ir, step->ref) == 8;
    Argument mask = fetched(step, 0), bits = named(REGISTER(EAX));
    int argument = registers_fetch(compiler, &step->sources[1]), result = result_over(step, 2);
    if (assembler->avx512) {
        ASSEMBLE(assembler, is_long ? X86(VPMOVQ2M) : X86(VPMOVD2M), named(REGISTER(K1)), mask);
        ASSEMBLE(assembler, X86(KMOVW), bits, named(REGISTER(K1)));
    } else {
        ASSEMBLE(assembler, is_long ? X86(VMOVMSKPD) : X86(VMOVMSKPS), bits, mask);
    }
    compiler->slot_in_scratch = NOWHERE;
    ASSEMBLE(assembler, X86(TEST), bits, bits);
    int from = assembler->size;
    assemble_branch(assembler, X86(JNZ), from);
    assembler->failed |= compiler->detour_count == MAX_DETOURS;
    if (assembler->failed) return result;
    compiler->detours[compiler->detour_count++] =
        (Detour){from, assembler->size, step->ref, (int8_t)argument, (int8_t)result};
    return result;
}

// Gives the register of the result, if there is one.
static int assemble_step(const Step *step) {
    switch (step->node->form) {
    case FORM_CONSTANT:
    case FORM_ORDER: return constant(step);
    case FORM_LOAD: return load(step);
    case FORM_STORE:
    case FORM_STREAM: return store(step);
    case FORM_TOTAL: return total(step);
    case FORM_SELECT: return step->assembler->avx512 ? overwriting(step) : blend(step);
    case FORM_FUSED: return overwriting(step);
    case FORM_PATCH: return patch(step);
    default: return plain(step);
    }
}

void assemble_kept_totals(Compiler *compiler, bool storing) {
    Step step = {compiler, &compiler->assembler};
    compiler->slot_in_scratch = NOWHERE;
    for (step.ref = 1; step.ref < compiler->ir.count; step.ref++) {
        step.node = &compiler->ir.nodes[step.ref];
        if (step.node->form != FORM_TOTAL) continue;
        for (step.strand = 0; step.strand < compiler->strands; step.strand++) {
            int reg = compiler->places[step.ref][step.strand].reg;
            if (reg == NOWHERE) continue;
            Argument kept = vector(reg, step.node->bytes), home = element_address(&step);
            ASSEMBLE(step.assembler, X86(VMOVUPS), storing ? home : kept, storing ? kept : home);
        }
    }
}

void assemble_nodes(Compiler *compiler, bool invariant) {
    Step step = {compiler, &compiler->assembler};
    compiler->slot_in_scratch = NOWHERE;
    for (int first = 1, end; first < compiler->ir.count; first = end) {
        end = compiler->uses[first].run[1];
        for (step.strand = 0; step.strand < (invariant ? 1 : compiler->strands); step.strand++) {
            for (step.ref = (Ref)first; step.ref < end; step.ref++) {
                step.node = &compiler->ir.nodes[step.ref];
                if (step.node->is_invariant != invariant || !node_is_live(compiler, step.ref))
                    continue;
                registers_begin(compiler, step.ref, step.strand, step.sources);
                registers_finish(compiler, step.ref, step.strand, step.sources,
                                 assemble_step(&step));
            }
        }
    }
}
