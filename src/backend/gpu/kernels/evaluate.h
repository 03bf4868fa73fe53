// The kernel around an emitted program that stores its results.

ENTRY void run(PARAMETERS) {
    for (INDEX i = (INDEX)GLOBAL_ID * WIDTH; i < elements; i += (INDEX)GLOBAL_SIZE * WIDTH) {
        compute(i, elements - i < WIDTH ? (int)(elements - i) : WIDTH, ARGUMENTS);
    }
}
