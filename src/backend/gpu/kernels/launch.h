// The kernel around a per-element kernel's ELEMENT.

#define BUFFER_WITH_OFFSET(type, name) GLOBAL type *name, dim_t name##_bytes,
#define BUFFER_MOVED(type, name) (GLOBAL type *)((GLOBAL char *)name + name##_bytes),

ENTRY void run(BUFFERS(BUFFER_WITH_OFFSET) PARAMETERS parameters, Shape range) {
    dim_t points = range.n[0] * range.n[1] * range.n[2] * range.n[3];
    for (dim_t i = (dim_t)GLOBAL_ID; i < points; i += (dim_t)GLOBAL_SIZE) {
        dim_t at[4], rest = i;
        UNROLL for (int d = 0; d < 3; d++) {
            // A 64-bit division takes several times as long.
            dim_t above = rest < range.n[d] ? 0
                          : rest >> 32      ? rest / range.n[d]
                                            : (dim_t)((uint32_t)rest / (uint32_t)range.n[d]);
            at[d] = rest - above * range.n[d];
            rest = above;
        }
        NAME(element)(BUFFERS(BUFFER_MOVED) & parameters, at[0], at[1], at[2], rest, i);
    }
}
