// Union-find with path halving (Tarjan and van Leeuwen, 1984). Each pixel's parent is an earlier
// one of its region, or itself if it is the region's first. The background's entries are not set.
#ifndef KERNELS_UNION_FIND_H
#define KERNELS_UNION_FIND_H

#include "backend/kernels/support/bits.h"
#include "backend/kernels/support/element.h"

typedef struct {
    dim_t rows, columns;           // of a contiguous image
    dim_t part_rows, part_columns; // of the parts that are labelled, or that are joined in pairs
    int32_t dim;                   // along which they are paired
    int32_t diagonal;              // whether corners connect
} UnionFindParameters;

// A mask is read a word at a time, so that only its set pixels cost a branch. This is the number of
// pixels in the word that starts at `first`.
INLINE int word_count(dim_t first, dim_t end) {
    return end - first >= WORD ? WORD : (int)(end - first);
}

// Halves the path on its way.
INLINE uint32_t find_root(GLOBAL uint32_t *parents, uint32_t pixel) {
    for (uint32_t parent = parents[pixel], above; (above = parents[parent]) != parent;) {
        parents[pixel] = above;
        pixel = above;
        parent = parents[pixel];
    }
    return parents[pixel];
}

// Joins the regions that touch across a seam: `length` pixels from `first` on and `step` apart,
// each facing the one that is `gap` before it. Neighbours along the seam must be joined already.
// Lists the roots that cease to be roots in `demoted`, unless it is null, and gives their number.
INLINE dim_t union_across_seam(GLOBAL uint32_t *parents, GLOBAL const uint8_t *mask, dim_t first,
                               dim_t length, dim_t step, dim_t gap, int diagonal,
                               GLOBAL uint32_t *demoted) {
    dim_t total = 0;
    uint32_t near_carry = 0, far_carry = 0;
    for (dim_t done = 0; done < length; done += WORD, first += WORD * step) {
        int count = word_count(done, length);
        uint32_t near = mask_bits(mask + first, count, step);
        uint32_t far = mask_bits(mask + first - gap, count, step);
        uint32_t near_before = near << 1 | near_carry, far_before = far << 1 | far_carry;
        near_carry = near >> (WORD - 1);
        far_carry = far >> (WORD - 1);
        // Where the two sides begin to touch, face to face or by a corner alone.
        uint32_t contacts = near & far & ~(near_before & far_before);
        if (diagonal) contacts |= (near ^ far) & (near ^ near_before) & (far ^ far_before);
        while (contacts) {
            int k = take_bit(&contacts);
            uint32_t a = find_root(parents, (uint32_t)(first + (k - !(near >> k & 1)) * step));
            uint32_t b = find_root(parents, (uint32_t)(first - gap + (k - !(far >> k & 1)) * step));
            parents[a < b ? b : a] = a < b ? a : b;
            if (demoted && a != b) demoted[total++] = a < b ? b : a;
        }
    }
    return total;
}

#endif
