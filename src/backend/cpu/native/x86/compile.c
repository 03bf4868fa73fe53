// Lays out a routine's code: its constants, its entry, the loop around its nodes, and the detours.
// All from the entry on comes twice if it can stream, the second time with the other stores.
#include "backend/cpu/native/x86/compile.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cpu/native/x86/compiler.h"
#include "backend/cpu/native/x86/lower.h"

// The first keeps compiling within a millisecond.
enum { MAX_ASSEMBLED = 1400, ALIGNMENT = 64, PAGE = 4096 };

#define POSITION REGISTER(RCX) // in elements
#define END REGISTER(RSI)
#define STACK REGISTER(RSP)

// For pointers and indexes. All but the first few must be given back as they were.
static const ZydisRegister general[] = {REGISTER(RDX), REGISTER(R8),  REGISTER(R9),
                                        REGISTER(R10), REGISTER(RBX), REGISTER(R12),
                                        REGISTER(R13), REGISTER(R14), REGISTER(R15)};
enum { UNSAVED_GENERALS = 4 };

// What a detour leaves at the top of the stack.
enum { ARGUMENT_SPILL, RESULT_SPILL, DETOUR_SPILLS };

// After the constants, for the detours.
typedef struct {
    void (*patch_lanes)(const char *, char *, const Function *, unsigned);
    Function functions[MAX_FUNCTIONS];
} Calls;

// A request has a bit for each lane, and the function's number above those.
enum { REQUEST_LANES = 16 };

static void patch_lanes(const char *arguments, char *results, const Function *functions,
                        unsigned request) {
    const Function *function = &functions[request >> REQUEST_LANES];
    unsigned lanes = request % (1U << REQUEST_LANES);
    if (function->lane_bytes == sizeof(float)) {
        ((FarAngle *)function->address)(arguments, results, lanes);
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        ((double *)results)[i] =
            ((double (*)(double))function->address)(((const double *)arguments)[i]);
    }
}

static int calls_offset(const Compiler *compiler) {
    return compiler->constant_count * ir_register_bytes(&compiler->ir);
}

static void write_constants(Compiler *compiler) {
    const Ir *ir = &compiler->ir;
    int bytes = ir_register_bytes(ir), size = calls_offset(compiler);
    for (Ref i = 1; i < ir->count; i++) {
        const Node *node = &ir->nodes[i];
        if (!node_is_constant(node) || !node_is_live(compiler, i)) continue;
        for (int lane = 0; lane < bytes / 8; lane++) {
            uint64_t bits =
                node->form == FORM_ORDER ? node->pattern >> 8 * lane & 0xFF : node->pattern;
            memcpy(compiler->code + compiler->uses[i].constant * bytes + 8 * lane, &bits, 8);
        }
    }
    Calls calls = {patch_lanes};
    memcpy(calls.functions, ir->functions, sizeof calls.functions);
    memcpy(compiler->code + size, &calls, sizeof calls);
    compiler->assembler.size = size + (int)sizeof calls;
    assemble_alignment(&compiler->assembler, ALIGNMENT);
}

// Gives out the general registers, to indexes and then to slots, and returns how many.
static int assign_generals(Compiler *compiler) {
    const Ir *ir = &compiler->ir;
    int taken = 0;
    memset(compiler->pointers, 0, sizeof compiler->pointers);
    memset(compiler->indexes, 0, sizeof compiler->indexes);
    compiler->indexes[false][false] = POSITION;
    compiler->second_index = compiler->strands * ir->lanes > BLOCK ? general[taken++] : 0;
    for (int pointers = 0; pointers <= 1; pointers++) {
        for (Ref i = 1; i < ir->count && taken < COUNT_OF(general); i++) {
            const Node *node = &ir->nodes[i];
            if (node->is_invariant || !(node->form == FORM_LOAD || node_is_store(node))) continue;
            int slot = node->number;
            uint16_t *index =
                &compiler->indexes[ir->routine->fixed[slot]][ir->element_bytes[slot] == 16];
            uint16_t *wanted = pointers ? &compiler->pointers[slot] : index;
            if (!pointers && ir->routine->fixed[slot] && turn_is_block(compiler)) continue;
            if (!*wanted) *wanted = general[taken++];
        }
    }
    return taken;
}

// An address can scale its index by 8 at most, and that of a fixed sink stays within a block.
static void assemble_indexes(Compiler *compiler) {
    Assembler *assembler = &compiler->assembler;
    for (int fixed = 0; fixed <= 1; fixed++) {
        for (int doubled = !fixed; doubled <= 1; doubled++) {
            Argument index = named(compiler->indexes[fixed][doubled]);
            if (!index.base) continue;
            ASSEMBLE(assembler, X86(MOV), index, named(POSITION));
            if (fixed) ASSEMBLE(assembler, X86(AND), index, immediate(BLOCK - 1));
            if (doubled) ASSEMBLE(assembler, X86(ADD), index, index);
        }
    }
    Argument second = named(compiler->second_index);
    if (!second.base) return;
    ASSEMBLE(assembler, X86(LEA), second, memory(POSITION, BLOCK, 8));
    ASSEMBLE(assembler, X86(CMP), second, named(END));
    ASSEMBLE(assembler, X86(CMOVNB), second, named(POSITION));
}

static void assemble_loop(Compiler *compiler) {
    Assembler *assembler = &compiler->assembler;
    compiler->detour_count = compiler->stream_count = 0;
    registers_start(compiler, compiler->ir.function_count ? DETOUR_SPILLS : 0);
    assemble_nodes(compiler, true);
    for (int slot = 0; slot < compiler->ir.routine->slot_count; slot++) {
        if (compiler->pointers[slot])
            ASSEMBLE(assembler, X86(MOV), named(compiler->pointers[slot]),
                     memory(SLOTS, 8 * slot, 8));
    }
    assemble_kept_totals(compiler, false);
    ASSEMBLE(assembler, X86(SHL), named(END), immediate(__builtin_ctz(BLOCK)));
    ASSEMBLE(assembler, X86(XOR), named(POSITION), named(POSITION));
    assemble_alignment(assembler, ALIGNMENT / 2);
    int top = assembler->size;
    assemble_indexes(compiler);
    assemble_nodes(compiler, false);
    ASSEMBLE(assembler, X86(ADD), named(POSITION),
             immediate(compiler->strands * compiler->ir.lanes));
    ASSEMBLE(assembler, X86(CMP), named(POSITION), named(END));
    assemble_branch(assembler, X86(JB), top);
    assemble_kept_totals(compiler, true);
}

static void assemble_function(Compiler *compiler, int generals, int frame_bytes) {
    Assembler *assembler = &compiler->assembler;
    Argument stack = named(STACK), frame = named(REGISTER(RBP));
    for (int i = UNSAVED_GENERALS; i < generals; i++)
        ASSEMBLE(assembler, X86(PUSH), named(general[i]));
    if (frame_bytes) {
        ASSEMBLE(assembler, X86(PUSH), frame);
        ASSEMBLE(assembler, X86(MOV), frame, stack);
        ASSEMBLE(assembler, X86(AND), stack, immediate(-ALIGNMENT));
    }
    // Touching each page, it cannot step over the guard page at a stack's end.
    for (int left = ROUND_UP(frame_bytes, ALIGNMENT); left > 0; left -= PAGE) {
        ASSEMBLE(assembler, X86(SUB), stack, immediate(MINIMUM(left, PAGE)));
        if (left > PAGE) ASSEMBLE(assembler, X86(MOV), memory(STACK, 0, 8), stack);
    }
    assemble_loop(compiler);
    if (frame_bytes) assemble(assembler, X86(LEAVE), NULL, 0);
    for (int i = generals - 1; i >= UNSAVED_GENERALS; i--)
        ASSEMBLE(assembler, X86(POP), named(general[i]));
    assemble(assembler, X86(VZEROUPPER), NULL, 0);
    assemble(assembler, X86(RET), NULL, 0);
}

// Calls patch_lanes with the request in the scratch register, and keeps all the other registers.
static void assemble_thunk(Compiler *compiler) {
    static const ZydisRegister saved[] = {POSITION,      END,          SLOTS,        CONSTANTS,
                                          REGISTER(RDX), REGISTER(R8), REGISTER(R9), REGISTER(R10)};
    Assembler *assembler = &compiler->assembler;
    int bytes = ir_register_bytes(&compiler->ir), count = register_count(compiler);
    int pushed = 8 * (1 + COUNT_OF(saved)), depth = count * bytes + ROUND_UP(pushed, ALIGNMENT);
    int calls = calls_offset(compiler);
    for (int i = 0; i < COUNT_OF(saved); i++) ASSEMBLE(assembler, X86(PUSH), named(saved[i]));
    ASSEMBLE(assembler, X86(SUB), named(STACK), immediate(depth - pushed));
    for (int i = 0; i < count; i++)
        ASSEMBLE(assembler, X86(VMOVAPS), memory(STACK, i * bytes, bytes), vector(i, bytes));
    assemble(assembler, X86(VZEROUPPER), NULL, 0);
    ASSEMBLE(assembler, X86(LEA), named(REGISTER(RDI)),
             memory(STACK, depth + ARGUMENT_SPILL * bytes, 8));
    ASSEMBLE(assembler, X86(LEA), named(REGISTER(RSI)),
             memory(STACK, depth + RESULT_SPILL * bytes, 8));
    ASSEMBLE(assembler, X86(LEA), named(REGISTER(RDX)),
             memory(CONSTANTS, calls + (int)offsetof(Calls, functions), 8));
    ASSEMBLE(assembler, X86(MOV), named(REGISTER(RCX)), named(SCRATCH));
    ASSEMBLE(assembler, X86(CALL), memory(CONSTANTS, calls + (int)offsetof(Calls, patch_lanes), 8));
    for (int i = 0; i < count; i++)
        ASSEMBLE(assembler, X86(VMOVAPS), vector(i, bytes), memory(STACK, i * bytes, bytes));
    ASSEMBLE(assembler, X86(ADD), named(STACK), immediate(depth - pushed));
    for (int i = COUNT_OF(saved) - 1; i >= 0; i--) ASSEMBLE(assembler, X86(POP), named(saved[i]));
    assemble(assembler, X86(RET), NULL, 0);
}

// Points the branch at `from` to where the assembler now is.
static void land(const Assembler *assembler, int from) {
    Assembler branch = assembler_at(assembler, from);
    assemble_branch(&branch, X86(JNZ), assembler->size);
}

static void assemble_detours(Compiler *compiler) {
    Assembler *assembler = &compiler->assembler;
    int thunk = assembler->size, step = ir_register_bytes(&compiler->ir);
    if (compiler->detour_count) assemble_thunk(compiler);
    for (int i = 0; i < compiler->detour_count; i++) {
        const Detour *detour = &compiler->detours[i];
        const Node *node = &compiler->ir.nodes[detour->node];
        Argument result = vector(detour->result, node->bytes);
        Argument results = memory(STACK, RESULT_SPILL * step, node->bytes);
        land(assembler, detour->from);
        ASSEMBLE(assembler, X86(VMOVAPS), memory(STACK, ARGUMENT_SPILL * step, node->bytes),
                 vector(detour->argument, node->bytes));
        ASSEMBLE(assembler, X86(VMOVAPS), results, result);
        ASSEMBLE(assembler, X86(OR), named(SCRATCH), immediate(node->number << REQUEST_LANES));
        assemble_branch(assembler, X86(CALL), thunk);
        ASSEMBLE(assembler, X86(VMOVAPS), result, results);
        assemble_branch(assembler, X86(JMP), detour->back);
    }
}

// The two stores have the same length, and no instruction names an address outside the copy.
static void add_streaming_copy(Compiler *compiler, int branch, int start) {
    Assembler *assembler = &compiler->assembler;
    int size = assembler->size - start, distance = ROUND_UP(size, ALIGNMENT);
    assembler->failed |= assembler->size + distance > assembler->capacity;
    if (assembler->failed) return;
    memset(assembler->code + assembler->size, 0, (size_t)(distance - size));
    assembler->size = start + distance;
    land(assembler, branch);
    memcpy(assembler->code + assembler->size, assembler->code + start, (size_t)size);
    assembler->size += size;
    for (int i = 0; i < compiler->stream_count; i++) {
        const Stream *stream = &compiler->streams[i];
        Assembler store = assembler_at(assembler, stream->start + distance);
        assemble_nothing(&store, stream->position - stream->start);
        ASSEMBLE(&store, X86(VMOVNTPS), stream->to, stream->from);
        assembler->failed |= store.failed;
    }
}

// Strands that take turns at every node hold all their values at once. Where those would spill and
// chains are short, each does several nodes at a time, which the processor still overlaps. A block
// that is computed twice must be read by both strands before either writes it.
static int longest_run(const Compiler *compiler) {
    enum { LONG_RUN = 12 };
    bool spills = compiler->strands * compiler->peak > register_count(compiler);
    bool is_wide = compiler->latency <= compiler->loop_length * 5 / 4;
    return spills && is_wide && !compiler->second_index ? LONG_RUN : 1;
}

// Totals in memory cost a store each, which is what a loop with short chains would wait for.
static bool should_keep_totals(const Compiler *compiler) {
    enum { SHORT_CHAIN = 24 }; // in cycles
    const Ir *ir = &compiler->ir;
    bool has_totals = false;
    for (int i = 1; i < ir->count; i++) has_totals |= node_is_fixed_total(ir, &ir->nodes[i]);
    return has_totals && turn_is_block(compiler) && compiler->latency <= SHORT_CHAIN;
}

// Whether the routine fits with so many strands, by a pass that encodes nothing.
static bool rehearse(Compiler *compiler, int strands) {
    compiler->assembler = (Assembler){.avx512 = compiler->ir.avx512};
    compiler->strands = strands;
    compiler->keeps_totals = should_keep_totals(compiler);
    assign_generals(compiler);
    registers_cut_runs(compiler, compiler->keeps_totals ? MAX_NODES : longest_run(compiler));
    assemble_loop(compiler);
    assemble_detours(compiler);
    return !compiler->assembler.failed &&
           compiler->assembler.count + compiler->stream_count <= MAX_ASSEMBLED;
}

static const Image no_memory = {.failure = "memory ran out"};

static int usual_strands(const Compiler *compiler) {
    return MINIMUM(MAX_STRANDS / 2, BLOCK / compiler->ir.lanes);
}

// Whether a block may be computed twice in one turn, and one index can address a second block.
static bool can_pair_blocks(const Ir *ir) {
    for (int s = 0; s < ir->routine->sink_count; s++) {
        if (ir->routine->sinks[s].kind >= SINK_SUM) return false;
    }
    return !memchr(ir->element_bytes, 16, (size_t)ir->routine->slot_count);
}

// Even where they spill, the usual strands are no slower than fewer. Twice as many pay where a turn
// would mostly wait on one chain of nodes.
static int most_strands(const Compiler *compiler) {
    enum { HIDDEN_CYCLES = 30 }; // by which a processor overlaps one turn with the next
    const double margin = 1.2;
    int usual = usual_strands(compiler);
    double work = usual * compiler->loop_length * CYCLES_A_NODE;
    bool may_double = 2 * usual * compiler->ir.lanes <= BLOCK || can_pair_blocks(&compiler->ir);
    return may_double && compiler->latency - HIDDEN_CYCLES > margin * work ? 2 * usual : usual;
}

static bool choose_strands(Compiler *compiler) {
    for (int strands = most_strands(compiler); strands > 0; strands /= 2) {
        if (strands * compiler->loop_length <= MAX_ASSEMBLED && rehearse(compiler, strands))
            return true;
    }
    return false;
}

// The interpreter wins where lanes are much wider than their elements, and where too few strands
// leave each instruction waiting for the one before. These are estimates for one vector.
static bool is_slower(const Compiler *compiler) {
    enum { LATENCY = 3, OVERLAP = 3 }; // in cycles; the most that a processor finds in one strand
    const double tolerance = 1.25;
    double cycles = compiler->loop_length * CYCLES_A_NODE;
    if (compiler->strands < usual_strands(compiler)) {
        double waits = MAXIMUM(compiler->depth, compiler->loop_length / OVERLAP);
        cycles = MAXIMUM(cycles, waits * LATENCY / compiler->strands);
    }
    return cycles > tolerance * compiler->ir.interpreted_cycles;
}

static Image assemble_image(Compiler *compiler, bool only_if_faster) {
    static const Image too_long = {.failure = "their code would be too long"};
    Assembler *assembler = &compiler->assembler;
    if (compiler->ir.overflowed) return too_long;
    registers_analyse(compiler);
    if (calls_offset(compiler) > MAX_CODE_BYTES / 2 || !choose_strands(compiler)) return too_long;
    if (only_if_faster && is_slower(compiler)) return (Image){.failure = "it is faster for them"};

    *assembler =
        (Assembler){compiler->code, .capacity = MAX_CODE_BYTES, .avx512 = compiler->ir.avx512};
    write_constants(compiler);
    int entry = assembler->size;
    assemble(assembler, X86(ENDBR64), NULL, 0);
    // The displacement counts from the end of the instruction, whose length a first try shows.
    Assembler trial = *assembler;
    ASSEMBLE(&trial, X86(LEA), named(CONSTANTS), memory(REGISTER(RIP), 0, 8));
    ASSEMBLE(assembler, X86(LEA), named(CONSTANTS), memory(REGISTER(RIP), -trial.size, 8));
    int branch = 0;
    if (compiler->stream_count) {
        ASSEMBLE(assembler, X86(TEST), named(REGISTER(DL)), named(REGISTER(DL)));
        branch = assembler->size;
        assemble_branch(assembler, X86(JNZ), branch);
    }
    int start = assembler->size;
    assemble_function(compiler, assign_generals(compiler),
                      compiler->spill_count * ir_register_bytes(&compiler->ir));
    assemble_detours(compiler);
    if (branch) add_streaming_copy(compiler, branch, start);

    if (assembler->failed) return (Image){.failure = "Zydis could not encode them"};
    void *bytes = malloc((size_t)assembler->size);
    if (!bytes) return no_memory;
    memcpy(bytes, compiler->code, (size_t)assembler->size);
    return (Image){bytes, assembler->size, entry, assembler->count, compiler->strands};
}

Image compile_routine(const Routine *routine, bool avx512, bool only_if_faster) {
    Compiler *compiler = malloc(sizeof *compiler);
    if (!compiler) return no_memory;
    lower_routine(&compiler->ir, routine, avx512);
    Image image = assemble_image(compiler, only_if_faster);
    free(compiler);
    return image;
}
