// What a cooperative kernel that groups.h launches is written with.
//
// Like a per-element kernel, its file is included once without TYPE, by the host code too, and then
// with it. It there defines OPERANDS and `run`, and may read the number VARIANT. It may count on
// groups of FULL_GROUP threads, and on 32 KiB of shared memory. No result may depend on the order
// in which atomics arrive. Its parameters leave no padding.
//
// A thread issues several loads before it uses any: a load that is used under its own branch would
// keep the next one waiting.
#ifndef GPU_KERNELS_GROUP_H
#define GPU_KERNELS_GROUP_H

#include "backend/kernels/support/element.h"

#define FULL_GROUP 256

#ifdef DEVICE_CODE

// The first statement of `run` is FIND_OPERANDS.
#define RUN(parameters) ENTRY void run(OPERANDS(OPERAND_AND_OFFSET) parameters p)
#define FIND_OPERANDS OPERANDS(ADD_OFFSET) const int thread = (int)LOCAL_ID
#define OPERAND_AND_OFFSET(type, name) GLOBAL type *name, dim_t name##_bytes,
#define ADD_OFFSET(type, name) name = (GLOBAL type *)((GLOBAL char *)name + name##_bytes);

#define EACH(k, count) UNROLL for (int k = 0; k < (count); k++)

// How many of `rest` items a tile takes.
INLINE int at_most(dim_t rest, int most) { return rest < most ? (int)rest : most; }

#define SUM_ROOM (16 * 17)

// The sum of `own` over the threads before this one, in two levels of 16. All threads call it.
INLINE uint32_t sum_before(IN_SHARED uint32_t *room, uint32_t own, uint32_t *total) {
    const int thread = (int)LOCAL_ID, team = thread / 16;
    room[thread + team] = own;
    BARRIER;
    if (thread < 16) {
        uint32_t sum = 0;
        EACH (k, 16) {
            uint32_t next = room[thread * 17 + k];
            room[thread * 17 + k] = sum;
            sum += next;
        }
        room[thread * 17 + 16] = sum;
    }
    BARRIER;
    uint32_t before = room[thread + team], sum = 0;
    EACH (k, 16) {
        before += k == team ? sum : 0;
        sum += room[k * 17 + 16];
    }
    *total = sum;
    return before;
}

#endif
#endif
