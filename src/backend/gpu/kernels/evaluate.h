// The kernel around an emitted program that stores its results. Whole packs are kept apart from the
// last few elements, so that no branch stands between one load and the next.

ENTRY void run(PARAMETERS) {
    INDEX i = (INDEX)GLOBAL_ID * WIDTH;
    for (; i <= elements - WIDTH; i += (INDEX)GLOBAL_SIZE * WIDTH) compute(i, WIDTH, ARGUMENTS);
#if HAS_REMAINDER
    ROLLED for (; i < elements; i++) compute(i, 1, ARGUMENTS);
#endif
}
