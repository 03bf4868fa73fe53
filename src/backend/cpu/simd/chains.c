// The loops behind chains.
#include "backend/cpu/simd/chains.h"

#include <stdatomic.h>

// With wider vectors, chains that wait for memory are slower by up to half.
#define NARROW_VECTORS
#include "backend/cpu/simd/vector.h"

// The running value is eight vectors. No block is shorter than four.
enum { VECTORS = 8, RUN_BYTES = VECTORS * VECTOR_BYTES };

#define EACH_VECTOR(v) _Pragma("GCC unroll 8") for (int v = 0; v < vectors; v++)

// Left alone, the compiler shuffles an operand's loads, which the processor then fetches ahead
// less.
#define KEEP_ORDER atomic_signal_fence(memory_order_seq_cst)

// A link as the inner loop wants it, which then has nothing to look up.
typedef struct {
    const char *data;
    size_t kind; // plus FIXED where the operand is the same throughout
} Link;

enum { FIXED = LINK_SQUARE + 1 };

// Returns the end of the list.
INLINE const Link *resolve_links(Link *list, const Links *links, const Value *values) {
    for (int i = 0; i < links->count; i++) {
        Value operand = values[links->operands[i]];
        list[i] = (Link){operand.data, (i ? links->kinds[i] : 0) + (operand.step ? 0 : FIXED)};
    }
    return list + links->count;
}

#define TYPE f32
#include "backend/cpu/simd/chains.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/chains.inc"
#undef TYPE

const Chains ISA_NAME(chains) = {{[f32] = chain_f32, [f64] = chain_f64}};
