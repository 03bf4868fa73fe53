// Template: WIDTH elements of TYPE, and moving them in one access where the layout allows.

#ifndef EACH_LANE
#define EACH_LANE UNROLL for (int lane = 0; lane < WIDTH; lane++)

// x modulo the period: for a shift, where x is less than two periods, and for a tiling.
INLINE INDEX wrap_once(INDEX x, INDEX period) { return x < period ? x : x - period; }
INLINE INDEX wrap_often(INDEX x, INDEX period) {
    return (UNSIGNED_INDEX)x % (UNSIGNED_INDEX)period;
}
#endif

typedef struct ALIGNED(WIDTH * sizeof(T) < 16 ? WIDTH * sizeof(T) : 16) {
    T lane[WIDTH];
} NAME(Pack);

// Lanes from `count` up repeat the first.
INLINE NAME(Pack) NAME(load)(GLOBAL const T *from, INDEX stride, int count, bool packed) {
    if (packed && count == WIDTH) return *(GLOBAL const NAME(Pack) *)from;
    NAME(Pack) pack;
    EACH_LANE
        pack.lane[lane] = from[lane < count ? lane * stride : 0];
    return pack;
}

INLINE void NAME(store)(GLOBAL T *to, INDEX stride, int count, bool packed, NAME(Pack) pack) {
    if (packed && count == WIDTH) {
        *(GLOBAL NAME(Pack) *)to = pack;
        return;
    }
    EACH_LANE
        if (lane < count) to[lane * stride] = pack.lane[lane];
}
