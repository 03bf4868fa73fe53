// Template: the KernelLoop around BODY, an element function that has just been defined for TYPE.

#define BUFFER_VARIABLE(type, name) type *name = *buffers++;

static void JOIN(BODY, _loop)(const void *parameters, void *const *buffers,
                              const Rectangle *rectangle, dim_t first) {
    // Copies, so that the compiler knows that no store changes them.
    const PARAMETERS p = *(const PARAMETERS *)parameters;
    const Rectangle r = *rectangle;
    BUFFERS(BUFFER_VARIABLE)
    for (dim_t y = r.at.n[1]; y < r.at.n[1] + r.rows; y++, first += r.width) {
        INDEPENDENT for (dim_t k = 0; k < r.width; k++) {
            BODY(BUFFERS(BUFFER_ARGUMENT) & p, r.at.n[0] + k, y, r.at.n[2], r.at.n[3], first + k);
        }
    }
}

#undef BODY
