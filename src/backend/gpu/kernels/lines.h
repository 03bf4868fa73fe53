// The kernel around an emitted program that folds lines. `along` threads take a line through the
// stages, each of which reads it again, from the cache. Only the last pass stores, and a thread
// stores the elements that it alone has read, so an output may lie over an input.

#define STAGE_MEMORY(number) Total_##number stage##number[GROUP_SIZE];
#define RUN_STAGE(number)                                                                          \
    fold_line_##number(shared.stage##number, &folded, line, end, row, along, ARGUMENTS);

ENTRY void run(INDEX lines, int along, PARAMETERS) {
    SHARED union { STAGES(STAGE_MEMORY) } shared;
    int thread = (int)LOCAL_ID, row = thread % along;
    INDEX line = (INDEX)GROUP_ID * (GROUP_SIZE / along) + thread / along;
    INDEX end = line < lines ? LINE_LENGTH : 0;
    Folded folded;
    STAGES(RUN_STAGE)
    for (INDEX k = row * WIDTH; k < end; k += along * WIDTH)
        compute(k, WIDTH, line, &folded, ARGUMENTS);
}
