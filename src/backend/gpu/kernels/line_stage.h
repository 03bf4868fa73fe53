// Template: one pass over a line, by `along` neighbouring threads, for the folds of total.h. Each
// thread takes the elements before `end` in the order of reduce.h, and receives the line's totals.

#define KEEP_FOLD(field, type, reducer) folded->field = total.field;

INLINE void STAGED(fold_line)(IN_SHARED STAGED(Total) * shared, Folded *folded, INDEX line,
                              INDEX end, int row, int along, PARAMETERS) {
    STAGED(Total) total = STAGED(identity)();
#if IS_SHORT_PROGRAM
    UNROLL_BY_FOUR
#endif
    for (INDEX k = row * WIDTH; k < end; k += along * WIDTH) {
        STAGED(Total) lanes[WIDTH];
        STAGED(compute)(k, WIDTH, lanes, line, folded, ARGUMENTS);
        EACH_LANE
            total = STAGED(merge)(total, lanes[lane]);
    }
#if STAGE > 0
    BARRIER; // the stages share their memory
#endif
    STAGED(merge_rows)(shared, &total, 1, row, 1, along);
    BARRIER;
    total = shared[LOCAL_ID - row];
    FOLDS(KEEP_FOLD)
}
