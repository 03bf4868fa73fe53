// Template: lock-free union-find with path halving (Jaiganesh and Burtscher, 2018), in the address
// space FOREST. A root is only ever hung under a lesser one, so each tree ends with its least
// member as its root, in whatever order the threads arrive.

INLINE uint32_t root_of(FOREST uint32_t *parents, uint32_t node) {
    for (;;) {
        const uint32_t parent = ATOMIC_READ(parents + node);
        if (parent == node) return node;
        const uint32_t above = ATOMIC_READ(parents + parent);
        if (above == parent) return parent;
        ATOMIC_MIN(parents + node, above);
        node = above;
    }
}

INLINE void unite(FOREST uint32_t *parents, uint32_t a, uint32_t b) {
    for (;;) {
        a = root_of(parents, a);
        b = root_of(parents, b);
        if (a == b) return;
        const uint32_t lesser = a < b ? a : b, greater = a < b ? b : a;
        a = ATOMIC_COMPARE_EXCHANGE(parents + greater, greater, lesser);
        if (a == greater) return;
        b = lesser;
    }
}
