// Allocates vector registers in one scan, spilling the value whose next use is furthest away.
#include "backend/cpu/native/x86/compiler.h"

// In cycles, roughly.
static int latency_of(const Node *node) {
    switch (node->mnemonic) {
    case X86(VDIVPS):
    case X86(VDIVPD):
    case X86(VSQRTPS):
    case X86(VSQRTPD): return 13;
    case X86(VCVTPS2PH):
    case X86(VCVTPH2PS):
    case X86(VCVTPS2PD):
    case X86(VCVTPD2PS): return 6;
    case X86(VADDPS):
    case X86(VADDPD):
    case X86(VSUBPS):
    case X86(VSUBPD):
    case X86(VMULPS):
    case X86(VMULPD):
    case X86(VPMULLD): return 3;
    default: return node->form == FORM_FUSED ? 4 : 1;
    }
}

void registers_analyse(Compiler *compiler) {
    const Ir *ir = &compiler->ir;
    for (int i = 0; i < ir->count; i++) compiler->uses[i] = (Uses){.first = {NEVER, NEVER}};
    compiler->loop_length = compiler->depth = compiler->latency = compiler->peak =
        compiler->constant_count = 0;
    int living = 0;
    for (Ref i = (Ref)(ir->count - 1); i > 0; i--) {
        const Node *node = &ir->nodes[i];
        if (!node_is_live(compiler, i)) continue;
        Uses *uses = &compiler->uses[i];
        int wait = node->is_invariant ? 0 : uses->wait + latency_of(node);
        compiler->latency = MAXIMUM(compiler->latency, wait);
        if (node_is_constant(node)) uses->constant = (int16_t)compiler->constant_count++;
        compiler->loop_length += !node->is_invariant;
        uses->living = (uint16_t)living;
        if (!node->is_invariant && !node_is_store(node)) living--;
        for (int k = 0; k < node->arity; k++)
            uses->following[k] = compiler->uses[node->sources[k]].first[node->is_invariant];
        for (int k = 0; k < node->arity; k++) {
            Uses *source = &compiler->uses[node->sources[k]];
            living += !ir->nodes[node->sources[k]].is_invariant && source->first[0] == NEVER;
            source->first[node->is_invariant] = i;
            source->count += !node->is_invariant;
            source->height = MAXIMUM(source->height, uses->height + !node->is_invariant);
            source->wait = MAXIMUM(source->wait, wait);
        }
        compiler->depth = MAXIMUM(compiler->depth, uses->height);
        compiler->peak = MAXIMUM(compiler->peak, living);
    }
}

void registers_cut_runs(Compiler *compiler, int longest) {
    const Ir *ir = &compiler->ir;
    for (int first = 1, end; first < ir->count; first = end) {
        int length = 0, fewest = MAX_NODES;
        end = ir->count;
        for (int i = first; i < ir->count && length < longest; i++) {
            if (ir->nodes[i].is_invariant || !node_is_live(compiler, (Ref)i)) continue;
            if (++length <= longest / 3 || compiler->uses[i].living > fewest) continue;
            fewest = compiler->uses[i].living;
            end = i + 1;
        }
        for (int i = first; i < end; i++) {
            compiler->uses[i].run[0] = (Ref)first;
            compiler->uses[i].run[1] = (Ref)end;
        }
    }
}

static void pin(Compiler *compiler, Place *place, int reg) {
    place->reg = (int16_t)reg;
    compiler->pinned_registers |= 1U << reg;
}

// Gives the registers that the loop's own values leave over to totals, and then to the invariants
// that it uses most.
static void pin_registers(Compiler *compiler) {
    enum { TEMPORARIES = 2, FEWEST = 4 }; // for invariants that come from memory; for one node
    const Ir *ir = &compiler->ir;
    int at_once = compiler->keeps_totals ? 1 : compiler->strands;
    int needed = MAXIMUM(at_once * compiler->peak + TEMPORARIES, FEWEST);
    int reg = register_count(compiler) - 1;
    for (int i = 1; i < ir->count && compiler->keeps_totals; i++) {
        if (!node_is_fixed_total(ir, &ir->nodes[i])) continue;
        for (int s = 0; s < compiler->strands && reg >= needed; s++)
            pin(compiler, &compiler->places[i][s], reg--);
    }
    for (; reg >= needed; reg--) {
        int best = 0;
        for (int i = 1; i < ir->count; i++) {
            if (compiler->uses[i].count > compiler->uses[best].count && ir->nodes[i].is_invariant &&
                compiler->places[i][0].reg == NOWHERE)
                best = i;
        }
        if (!best) return;
        pin(compiler, &compiler->places[best][0], reg);
    }
}

void registers_start(Compiler *compiler, int reserved_spills) {
    for (int i = 0; i < compiler->ir.count; i++) {
        for (int s = 0; s < MAX_STRANDS; s++) compiler->places[i][s] = (Place){NOWHERE, NOWHERE};
    }
    compiler->pinned_registers = 0;
    pin_registers(compiler);
    compiler->free_registers =
        UINT32_MAX >> (MAX_REGISTERS - register_count(compiler)) & ~compiler->pinned_registers;
    compiler->spill_count = reserved_spills;
    compiler->free_spill_count = 0;
}

static bool is_pinned(const Compiler *compiler, int reg) {
    return reg != NOWHERE && compiler->pinned_registers >> reg & 1;
}

static int held_bytes(const Compiler *compiler, Ref ref) {
    return MAXIMUM(ir_bytes(&compiler->ir, ref), 16);
}

static Argument in_memory(const Compiler *compiler, Ref ref, const Place *place, int bytes) {
    int step = ir_register_bytes(&compiler->ir);
    if (node_is_constant(&compiler->ir.nodes[ref]))
        return memory(CONSTANTS, compiler->uses[ref].constant * step, bytes);
    return memory(REGISTER(RSP), place->spill * step, bytes);
}

// Makes sure that memory has the value too.
static void spill(Compiler *compiler, Ref ref, Place *place) {
    if (place->spill != NOWHERE || node_is_constant(&compiler->ir.nodes[ref])) return;
    if (compiler->free_spill_count) {
        place->spill = compiler->free_spills[--compiler->free_spill_count];
    } else {
        compiler->assembler.failed |= compiler->spill_count >= MAX_SPILLS;
        place->spill = (int16_t)compiler->spill_count++;
    }
    int bytes = held_bytes(compiler, ref);
    ASSEMBLE(&compiler->assembler, X86(VMOVAPS), in_memory(compiler, ref, place, bytes),
             vector(place->reg, bytes));
}

static void vacate(Compiler *compiler, Place *place) {
    compiler->free_registers |= 1U << place->reg;
    place->reg = NOWHERE;
}

static void occupy(Compiler *compiler, int reg, const Source *value) {
    compiler->free_registers &= ~(1U << reg);
    compiler->holders[reg] = *value;
    value->place->reg = (int16_t)reg;
}

static int free_register(Compiler *compiler) {
    if (compiler->free_registers) return __builtin_ctz(compiler->free_registers);
    uint32_t staying = compiler->pinned_registers | compiler->locked_registers;
    int victim = 0, furthest = -1;
    for (int reg = 0; reg < register_count(compiler); reg++) {
        int next_use = staying >> reg & 1 ? -1 : compiler->holders[reg].next_use;
        if (next_use > furthest) furthest = next_use, victim = reg;
    }
    spill(compiler, compiler->holders[victim].node, compiler->holders[victim].place);
    vacate(compiler, compiler->holders[victim].place);
    return victim;
}

// When a strand comes to a node.
static int moment(const Compiler *compiler, int position, int strand) {
    if (position == NEVER || compiler->ir.nodes[position].is_invariant)
        return position * MAX_STRANDS;
    const Ref *run = compiler->uses[position].run;
    return run[0] * MAX_STRANDS + strand * (run[1] - run[0]) + position - run[0];
}

static Source source_of(Compiler *compiler, Ref ref, int strand, int next_use) {
    return (Source){&compiler->places[ref][compiler->ir.nodes[ref].is_invariant ? 0 : strand], ref,
                    next_use};
}

static bool ends(const Source *source) { return source->next_use >= NEVER * MAX_STRANDS; }

void registers_begin(Compiler *compiler, Ref ref, int strand, Source *sources) {
    const Node *node = &compiler->ir.nodes[ref];
    bool strands_follow = !node->is_invariant && strand < compiler->strands - 1;
    compiler->locked_registers = 0;
    for (int k = 0; k < node->arity; k++) {
        Ref from = node->sources[k];
        int next = compiler->uses[ref].following[k], next_use = moment(compiler, next, strand);
        if (compiler->ir.nodes[from].is_invariant && next >= compiler->uses[ref].run[1])
            next_use =
                strands_follow ? moment(compiler, ref, strand + 1) : moment(compiler, next, 0);
        sources[k] = source_of(compiler, from, strand, next_use);
        if (sources[k].place->reg != NOWHERE)
            compiler->locked_registers |= 1U << sources[k].place->reg;
    }
}

bool registers_can_reuse(const Compiler *compiler, const Source *source) {
    return ends(source) && source->place->reg != NOWHERE &&
           !is_pinned(compiler, source->place->reg);
}

Argument registers_locate(const Compiler *compiler, const Source *source, int bytes) {
    if (source->place->reg != NOWHERE) return vector(source->place->reg, bytes);
    return in_memory(compiler, source->node, source->place, bytes);
}

int registers_fetch(Compiler *compiler, const Source *source) {
    if (source->place->reg != NOWHERE) return source->place->reg;
    int reg = free_register(compiler), bytes = held_bytes(compiler, source->node);
    ASSEMBLE(&compiler->assembler, X86(VMOVAPS), vector(reg, bytes),
             registers_locate(compiler, source, bytes));
    occupy(compiler, reg, source);
    compiler->locked_registers |= 1U << reg;
    return reg;
}

int registers_for_result(Compiler *compiler, Ref ref, const Source *sources, int count) {
    int own = compiler->places[ref][0].reg;
    if (compiler->ir.nodes[ref].is_invariant && is_pinned(compiler, own)) return own;
    for (int k = 0; k < count; k++) {
        if (registers_can_reuse(compiler, &sources[k])) return sources[k].place->reg;
    }
    return free_register(compiler);
}

static void release(Compiler *compiler, const Source *source) {
    Place *place = source->place;
    if (is_pinned(compiler, place->reg)) return;
    if (place->reg != NOWHERE) compiler->holders[place->reg].next_use = source->next_use;
    if (!ends(source)) return;
    if (place->reg != NOWHERE) vacate(compiler, place);
    bool outlives_turn =
        compiler->ir.nodes[source->node].is_invariant && compiler->uses[source->node].count;
    if (place->spill == NOWHERE || outlives_turn || compiler->assembler.failed) return;
    compiler->free_spills[compiler->free_spill_count++] = place->spill;
    place->spill = NOWHERE;
}

void registers_finish(Compiler *compiler, Ref ref, int strand, const Source *sources, int result) {
    const Node *node = &compiler->ir.nodes[ref];
    for (int k = 0; k < node->arity; k++) release(compiler, &sources[k]);
    if (result == NOWHERE || is_pinned(compiler, result)) return;
    int first_use = moment(compiler, compiler->uses[ref].first[node->is_invariant], strand);
    Source value = source_of(compiler, ref, strand, first_use);
    occupy(compiler, result, &value);
    if (node->is_invariant && compiler->uses[ref].count) spill(compiler, ref, value.place);
    release(compiler, &value);
}
