// Template: a Radix for keys of the size of TYPE.

// The compiler makes a shorter copy of each loop for integers.
INLINE T NAME(quick_ordinal)(T key, const Order *order) {
    if (order->magnitude) return NAME(ordinal)(key, order);
    return (T)((WRAPPING)key + (WRAPPING)order->bias) ^ (T)order->reversal;
}

static void NAME(survey)(Spread *spread, const void *keys, dim_t begin, dim_t end,
                         const Order *order) {
    const T *in = keys;
    T low = NAME(ordinal)(in[begin - 1], order), high = low;
    WRAPPING varying = 0, descents = 0;
    for (T tile[TILE + 1]; begin < end; begin += TILE) {
        dim_t count = MINIMUM(TILE, end - begin);
        tile[count] = NAME(ordinal)(in[begin + count - 1], order);
        for (dim_t k = 0; k < count; k++) tile[k] = NAME(quick_ordinal)(in[begin + k - 1], order);
        for (dim_t k = 0; k < count; k++) {
            low = MINIMUM(low, tile[k + 1]);
            high = MAXIMUM(high, tile[k + 1]);
            varying |= (WRAPPING)(tile[k] ^ tile[k + 1]);
            descents += tile[k + 1] < tile[k];
        }
    }
    *spread = (Spread){low, high, varying, (dim_t)descents};
}

INLINE dim_t NAME(digits)(uint16_t *digits, const T *keys, dim_t most, const Digit *digit) {
    dim_t count = MINIMUM(TILE, most);
    const Order order = digit->order;
    for (dim_t k = 0; k < count; k++) {
        WRAPPING above = (WRAPPING)NAME(quick_ordinal)(keys[k], &order) - (WRAPPING)digit->low;
        digits[k] = (uint16_t)(above >> digit->shift & digit->mask);
    }
    return count;
}

static void NAME(count)(uint32_t *counts, const void *keys, dim_t begin, dim_t end,
                        const Digit *digit) {
    for (uint16_t digits[TILE]; begin < end; begin += TILE) {
        dim_t count = NAME(digits)(digits, (const T *)keys + begin, end - begin, digit);
        tally(counts, digits, count, NULL);
    }
}

static void NAME(scatter)(Pairs to, uint32_t *places, Pairs from, dim_t begin, dim_t end,
                          const Digit *digit, int value_size) {
    uint32_t taken[TILE + AHEAD] = {0}, positions[TILE];
    for (uint16_t digits[TILE]; begin < end; begin += TILE) {
        const T *keys = (const T *)from.keys + begin;
        dim_t count = NAME(digits)(digits, keys, end - begin, digit);
        tally(places, digits, count, taken);
        if (to.keys) move(to.keys, taken, keys, count, sizeof(T));
        for (dim_t k = 0; !from.values && k < count; k++) positions[k] = (uint32_t)(begin + k);
        const void *values = from.values ? from.values + begin * value_size : (char *)positions;
        if (value_size == 4) move(to.values, taken, values, count, 4);
        else move(to.values, taken, values, count, 8);
    }
}

static void NAME(fill)(void *keys, dim_t begin, dim_t end, const Digit *digit, uint32_t value) {
    T ordinal = (T)((WRAPPING)digit->low + ((WRAPPING)value << digit->shift));
    T key = NAME(from_ordinal)(ordinal, &digit->order);
    for (dim_t k = begin; k < end; k++) ((T *)keys)[k] = key;
}

#undef TYPE
