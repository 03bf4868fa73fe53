// Long chains, huge arrays and long runs: load_scale chain|huge|soak [SECONDS].
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "plain.h"

static long resident_mebibytes(void) {
    char line[128], *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(line, sizeof line, file) && !fclose(file) && strtol(line, &rest, 10));
    return strtol(rest, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20;
}

static void *chain(void *unused) {
    enum { STEPS = 1000000 };
    af_array x = CALL(af_constant, 0, 1, &(dim_t){8}, s32);
    long before = resident_mebibytes();
    for (int i = 0; i < STEPS; i++) {
        af_array one = CALL(af_constant, 1, 1, &(dim_t){8}, s32);
        set(&x, i % 2 ? CALL(af_add, x, one, false) : CALL(af_add, one, x, false));
        OK(af_release_array(one));
    }
    EXPECT(resident_mebibytes() < before + 16 && consume(x) == 8 * STEPS);
    return unused;
}

static void chain_on_a_small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    EXPECT(!pthread_create(&thread, &attributes, chain, NULL) && !pthread_join(thread, NULL));
}

static double element(af_array array, dim_t position) {
    af_array one = CALL(af_index, array, 1, &(af_seq){(double)position, (double)position, 1});
    af_array wide = CALL(af_cast, one, f64);
    OK(af_release_array(one));
    return consume(wide);
}

// Each primitive on more than 2^31 bytes, which are 0 but for a 7 near the end.
static void huge(void) {
    const dim_t dims[] = {65536, 32769}, count = dims[0] * dims[1], place = count - 5;
    af_array a = CALL(af_constant, 0, 2, dims, u8),
             seven = CALL(af_constant, 7, 1, &(dim_t){1}, u8), x = NULL;
    af_array list = CALL(af_constant_long, place, 1, &(dim_t){1}), values, positions;
    OK(af_assign_gen(&a, a, 1, &(af_index_t){.idx.arr = list}, seven));
    EXPECT(consume(CALL(af_index_gen, a, 1, &(af_index_t){.idx.arr = list})) == 7);
    set(&x, CALL(af_add, a, seven, false));
    EXPECT(element(x, place) == 14 && element(x, place + 1) == 7);

    double real;
    unsigned position;
    OK(af_imax_all(&real, NULL, &position, a));
    EXPECT(real == 7 && position == place && consume(CALL(af_sum, a, 1)) == 7);
    set(&x, CALL(af_transpose, a, false));
    EXPECT(element(x, count - 1 - 4 * dims[1]) == 7);
    set(&x, CALL(af_where, a));
    EXPECT(element(x, 0) == (double)place);

    set(&a, CALL(af_flat, a));
    set(&x, CALL(af_sort, a, 0, true));
    EXPECT(element(x, count - 1) == 7 && element(x, count - 2) == 0);
    set(&x, NULL);
    set(&x, CALL(af_accum, a, 0));
    EXPECT(element(x, place - 1) == 0 && element(x, count - 1) == 7);
    set(&x, NULL);
    set(&x, CALL(af_randu, 1, &count, u8));
    set(&x, CALL(af_index, x, 1, &(af_seq){0x1p31, (double)count - 1, 1}));
    double mean = consume(x) / (double)dims[0];
    EXPECT(mean > 125 && mean < 130);

    af_array beyond = CALL(af_constant, 1, 1, &(dim_t){(1LL << 32) + 1}, u8);
    EXPECT(af_where(&values, beyond) == AF_ERR_SIZE &&
           af_imax(&values, &positions, beyond, 0) == AF_ERR_SIZE);
    EXPECT(af_count(&values, beyond, 0) == AF_ERR_SIZE &&
           af_sort_index(&values, &positions, beyond, 0, true) == AF_ERR_SIZE);
    OK(af_count_all(&real, NULL, beyond));
    EXPECT(real == 0x1p32 + 1);
}

static void mixed_work(unsigned short state[3]) {
    const dim_t dims[] = {8 + nrand48(state) % 500, 8 + nrand48(state) % 500};
    af_array a = CALL(af_randn, 2, dims, nrand48(state) % 2 ? f32 : f64), x = CALL(af_sin, a),
             unused;
    set(&x, CALL(af_sort, x, (unsigned)(nrand48(state) % 2), true));
    set(&x, CALL(af_matmul, x, a, AF_MAT_TRANS, AF_MAT_NONE));
    set(&x, CALL(af_fft, x, 1, 0));
    set(&x, CALL(af_abs, x));
    set(&x, CALL(af_accum, x, 1));
    EXPECT(af_reorder(&unused, a, 0, 0, 0, 0) && consume(x) > 0 && consume(CALL(af_where, a)) > 0);
    OK(af_release_array(a));
}

// The first fifth sets the level, which the rest must not pass by more than a tenth.
static void soak(long seconds) {
    unsigned short state[3] = {0};
    long peaks[2] = {0}, rounds = 0;
    for (time_t start = time(NULL), now; (now = time(NULL)) < start + seconds; rounds++) {
        mixed_work(state);
        long *peak = &peaks[now - start >= seconds / 5], resident = resident_mebibytes();
        if (resident > *peak) *peak = resident;
    }
    printf("%ld rounds; resident memory reached %ld MiB early on and %ld MiB later\n", rounds,
           peaks[0], peaks[1]);
    fflush(stdout);
    EXPECT(peaks[1] <= peaks[0] + peaks[0] / 10);
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2);
    OK(af_init());
    if (strcmp(argv[1], "chain") == 0) chain_on_a_small_stack();
    else if (strcmp(argv[1], "huge") == 0) huge();
    else soak(argc > 2 ? strtol(argv[2], NULL, 10) : 600);
    return 0;
}
