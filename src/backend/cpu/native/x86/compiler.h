// What the stages of the compiler share. A routine is lowered to nodes (lower.h). The invariant
// ones come before the loop. The others are repeated for up to eight strands, each a vector of
// elements, whose instructions take turns so that none waits for the one before. The strands of a
// turn may cover two blocks, and a last block that has no partner then stands for both.
#pragma once

#include "backend/cpu/native/x86/assembler.h"
#include "backend/cpu/native/x86/ir.h"

enum { MAX_STRANDS = 8, MAX_REGISTERS = 32, MAX_SPILLS = 256, MAX_DETOURS = 128 };
enum { MAX_STREAMS = 2 * MAX_STRANDS * MAX_SINKS, MAX_CODE_BYTES = 64 << 10 };
enum { NOWHERE = -1, NEVER = MAX_NODES };

// General registers with one use. The first is free between nodes.
#define SCRATCH REGISTER(RAX)
#define SLOTS REGISTER(RDI)
#define CONSTANTS REGISTER(R11)

// How a node's value is used. Positions are NEVER where there is no use.
typedef struct {
    Ref first[2];     // its first use in the loop, and before it
    Ref following[3]; // the next use of each source after this one
    uint16_t count;   // its uses in the loop
    uint16_t height;  // the longest chain of nodes in the loop that wait for it
    uint16_t wait;    // the slowest such chain, in cycles
    uint16_t living;  // the values of one strand that live on after it
    Ref run[2]; // the nodes that a strand takes at one go with it: the first, and past the last
    int16_t constant; // its place among the constants
} Uses;

// Where a value is. It may be in both places.
typedef struct {
    int16_t spill; // in vectors from the top of the stack
    int16_t reg;
} Place;

// A value in one strand.
typedef struct {
    Place *place;
    Ref node;
    int next_use; // in the order of the code
} Source;

// The way out of the loop for a FORM_PATCH that has lanes to patch.
typedef struct {
    int from, back;
    Ref node;
    int8_t argument, result; // registers
} Detour;

// A store that has a second form, past the caches.
typedef struct {
    int start, position; // between them lies a prefetch, which that form must not have
    Argument to, from;
} Stream;

typedef struct {
    Assembler assembler;
    int strands;
    int loop_length;    // in nodes
    int depth;          // the most of those that each need the one before
    int latency;        // the slowest such chain, in cycles
    int peak;           // the most values of one strand that live at once
    bool keeps_totals;  // in registers, as far as those go; strands then do not take turns
    int constant_count; // each takes a whole register's bytes

    // The general registers that address a slot, where it has a pointer of its own, and the index
    // by whether the slot is fixed and whether its elements take 16 bytes.
    uint16_t pointers[MAX_SLOTS], indexes[2][2];
    uint16_t second_index; // of a turn's second block, if it has one
    int slot_in_scratch;

    // Vector registers, by bit. An invariant or a total that has one pinned never leaves it.
    uint32_t free_registers, pinned_registers, locked_registers;
    Source holders[MAX_REGISTERS];
    int spill_count, free_spill_count;
    int16_t free_spills[MAX_SPILLS];

    int detour_count, stream_count;
    Detour detours[MAX_DETOURS];
    Stream streams[MAX_STREAMS];
    Uses uses[MAX_NODES];
    Place places[MAX_NODES][MAX_STRANDS]; // an invariant has only the first
    Ir ir;
    uint8_t code[MAX_CODE_BYTES];
} Compiler;

static inline bool node_is_constant(const Node *node) { return node->form <= FORM_ORDER; }

static inline bool node_is_store(const Node *node) {
    return node->form >= FORM_STORE && node->form <= FORM_TOTAL;
}

static inline bool node_is_live(const Compiler *compiler, Ref ref) {
    const Uses *uses = &compiler->uses[ref];
    return uses->first[0] != NEVER || uses->first[1] != NEVER ||
           node_is_store(&compiler->ir.nodes[ref]);
}

static inline int register_count(const Compiler *compiler) { return compiler->ir.avx512 ? 32 : 16; }

// Whether a strand meets the same elements of a fixed slot in every turn.
static inline bool turn_is_block(const Compiler *compiler) {
    return compiler->strands * compiler->ir.lanes == BLOCK;
}

static inline bool node_is_fixed_total(const Ir *ir, const Node *node) {
    return node->form == FORM_TOTAL && ir->routine->fixed[node->number];
}

// registers.c: linear-scan allocation, which spills the value whose next use is furthest away.

// Fills `uses`, and the figures from `loop_length` to `constant_count`.
void registers_analyse(Compiler *compiler);
// Cuts the nodes into runs of up to so many, where few values live.
void registers_cut_runs(Compiler *compiler, int longest);
// Starts a pass over the nodes, with the first spills reserved.
void registers_start(Compiler *compiler, int reserved_spills);

// Gives a node's sources. Their registers stay theirs until registers_finish.
void registers_begin(Compiler *compiler, Ref ref, int strand, Source *sources);
// Whether the source is in a register that it needs no longer.
bool registers_can_reuse(const Compiler *compiler, const Source *source);
// The source as it stands, in a register or in memory.
Argument registers_locate(const Compiler *compiler, const Source *source, int bytes);
// The source's register, which it is loaded into if need be.
int registers_fetch(Compiler *compiler, const Source *source);
// A register for the node's value, which may be that of one of the `count` sources.
int registers_for_result(Compiler *compiler, Ref ref, const Source *sources, int count);
void registers_finish(Compiler *compiler, Ref ref, int strand, const Source *sources, int result);

// nodes.c: assembles the invariant nodes, or the others.
void assemble_nodes(Compiler *compiler, bool invariant);
// Loads the totals that have registers, or stores them.
void assemble_kept_totals(Compiler *compiler, bool storing);
