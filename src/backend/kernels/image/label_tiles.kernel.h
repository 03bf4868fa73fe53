// Labels one rectangular part of a mask on its own, leaving each pixel pointing at its root.
// Types: u8
#include "backend/kernels/image/union_find.h"

#ifndef TYPE

KERNEL(label_tiles);

#else

#define PARAMETERS UnionFindParameters
#define BUFFERS(X) X(uint32_t, parents) X(const T, mask)

ELEMENT {
    parents += z * p->rows * p->columns;
    mask += z * p->rows * p->columns;
    dim_t top = x * p->part_rows, rows = within(p->rows - top, 0, p->part_rows);
    dim_t left = y * p->part_columns, columns = within(p->columns - left, 0, p->part_columns);
    for (dim_t column = 0; column < columns; column++) {
        dim_t first = top + (left + column) * p->rows;
        uint32_t carry = 0, run = 0;
        for (dim_t at = first; at < first + rows; at += WORD) {
            uint32_t set = mask_bits(mask + at, word_count(at, first + rows), 1);
            uint32_t continuing = set << 1 | carry;
            carry = set >> (WORD - 1);
            for (uint32_t rest = set; rest;) {
                int k = take_bit(&rest);
                uint32_t start = ((uint32_t)at + k) & ((continuing >> k & 1) - 1);
                parents[at + k] = run = start > run ? start : run;
            }
        }
        if (column) union_across_seam(parents, mask, first, rows, 1, p->rows, p->diagonal, 0);
    }
    for (dim_t column = 0; column < columns; column++) {
        dim_t first = top + (left + column) * p->rows;
        for (dim_t at = first; at < first + rows; at += WORD) {
            uint32_t set = mask_bits(mask + at, word_count(at, first + rows), 1);
            while (set) {
                GLOBAL uint32_t *parent = parents + at + take_bit(&set);
                *parent = parents[*parent];
            }
        }
    }
}

#endif
