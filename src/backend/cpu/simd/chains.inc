// Template: a Chain for TYPE. Each link gives just what kernels/support/operations.h does.

typedef VECTOR_OF(T) NAME(Vector);

// y where it is the better or x is NaN, and else x.
#define BETTER(x, y, is_better)                                                                    \
    (NAME(Vector))((AnyVector)(x) ^                                                                \
                   (((AnyVector)(x) ^ (AnyVector)(y)) & (AnyVector)((is_better) | ((x) != (x)))))

// The cases of a link, for an operand that moves and for one that does not.
#define LINK(kind, value)                                                                          \
    case kind: UPDATE(moving[v], value); break;                                                    \
    case FIXED + (kind):                                                                           \
        fixed = *(const NAME(Vector) *)link->data;                                                 \
        UPDATE(fixed, value);                                                                      \
        break
#define UPDATE(operand, value)                                                                     \
    EACH_VECTOR(v) {                                                                               \
        NAME(Vector) x = running[v], y = operand;                                                  \
        running[v] = value;                                                                        \
        KEEP_ORDER;                                                                                \
    }

// Computes the vectors that start `done` bytes into the tile.
INLINE void NAME(run_links)(char *out, const Link *link, const Link *end, size_t done, int vectors,
                            bool streaming) {
    NAME(Vector) running[VECTORS], fixed;
    const NAME(Vector) *first = (const void *)(link->data + (link->kind < FIXED ? done : 0));
    if (link->kind < FIXED) EACH_VECTOR(v) running[v] = first[v];
    else EACH_VECTOR(v) running[v] = *first;
    while (++link < end) {
        const NAME(Vector) *moving = (const void *)(link->data + done);
        // NOLINTBEGIN(misc-redundant-expression)
        switch (link->kind) {
            LINK(LINK_ADD, x + y);
            LINK(LINK_SUBTRACT, x - y);
            LINK(LINK_SUBTRACT_FROM, y - x);
            LINK(LINK_MULTIPLY, x * y);
            LINK(LINK_DIVIDE, x / y);
            LINK(LINK_DIVIDE_INTO, y / x);
            LINK(LINK_LESSER, BETTER(x, y, y < x));
            LINK(LINK_GREATER, BETTER(x, y, y > x));
        case LINK_SQUARE:
        case FIXED + LINK_SQUARE: EACH_VECTOR(v) running[v] *= running[v]; break;
        default: __builtin_unreachable();
        }
        // NOLINTEND(misc-redundant-expression)
    }
    NAME(Vector) *to = (void *)(out + done);
    if (streaming) EACH_VECTOR(v) stream_vector(to + v, (AnyVector)running[v]);
    else EACH_VECTOR(v) to[v] = running[v];
}

static void NAME(chain)(void *out, const Links *links, const Value *values, int blocks,
                        bool streaming) {
    Link list[MAX_LINKS];
    const Link *end = resolve_links(list, links, values);
    size_t bytes = (size_t)blocks * BLOCK * sizeof(T), done = 0;
    for (; done + RUN_BYTES <= bytes; done += RUN_BYTES)
        NAME(run_links)(out, list, end, done, VECTORS, streaming);
    if (done < bytes) NAME(run_links)(out, list, end, done, VECTORS / 2, streaming);
}
