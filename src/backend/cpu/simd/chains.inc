// Template: a Chain for TYPE. Each link gives just what kernels/operations.h does.

typedef VECTOR_OF(T) NAME(Vector);

// y where it is the better or x is NaN, and else x.
#define BETTER(x, y, is_better)                                                                    \
    (NAME(Vector))((AnyVector)(x) ^                                                                \
                   (((AnyVector)(x) ^ (AnyVector)(y)) & (AnyVector)((is_better) | ((x) != (x)))))

static void NAME(chain)(void *out, const Links *links, const Value *values, int blocks,
                        bool streaming) {
    size_t bytes = (size_t)blocks * BLOCK * sizeof(T);
    for (size_t done = 0; done < bytes; done += 2 * (size_t)HALF_BYTES) {
        // Where only one half is left, it is computed twice.
        size_t apart = bytes - done > HALF_BYTES ? HALF_BYTES : 0;
        NAME(Vector) x[VECTORS];
#define y                                                                                          \
    (*(const NAME(Vector) *)PLACE((const char *)operand->data + (done & moves), apart & moves, v))
        const Value *operand = &values[links->operands[0]];
        size_t moves = operand->step ? SIZE_MAX : 0;
        EACH_VECTOR(v) x[v] = y;
        for (int link = 1; link < links->count; link++) {
            operand = &values[links->operands[link]];
            moves = operand->step ? SIZE_MAX : 0;
            // clang-format off
            // NOLINTBEGIN(misc-redundant-expression)
            switch (links->kinds[link]) {
            case LINK_ADD:           EACH_VECTOR(v) x[v] = x[v] + y; break;
            case LINK_SUBTRACT:      EACH_VECTOR(v) x[v] = x[v] - y; break;
            case LINK_SUBTRACT_FROM: EACH_VECTOR(v) x[v] = y - x[v]; break;
            case LINK_MULTIPLY:      EACH_VECTOR(v) x[v] = x[v] * y; break;
            case LINK_DIVIDE:        EACH_VECTOR(v) x[v] = x[v] / y; break;
            case LINK_DIVIDE_INTO:   EACH_VECTOR(v) x[v] = y / x[v]; break;
            case LINK_LESSER:        EACH_VECTOR(v) x[v] = BETTER(x[v], y, y < x[v]); break;
            case LINK_GREATER:       EACH_VECTOR(v) x[v] = BETTER(x[v], y, y > x[v]); break;
            case LINK_SQUARE:        EACH_VECTOR(v) x[v] = x[v] * x[v]; break;
            default: __builtin_unreachable();
            }
            // NOLINTEND(misc-redundant-expression)
            // clang-format on
        }
#undef y
        char *to = (char *)out + done;
        if (streaming && apart) EACH_VECTOR(v) stream_vector(PLACE(to, apart, v), (AnyVector)x[v]);
        else EACH_VECTOR(v) * (NAME(Vector) *)PLACE(to, apart, v) = x[v];
    }
}
