// Threads beside each other's deferred reductions, overwritten inputs, superseded handles and
// views.
#include <pthread.h>

#include "plain.h"

enum { THREADS = 6, ROUNDS = 40, SIDE = 192, ELEMENTS = SIDE * SIDE };

static const dim_t dims[] = {SIDE, SIDE};
static pthread_barrier_t barrier;

static af_array filled(double value) {
    af_array array = CALL(af_constant, value, 2, dims, f32);
    OK(af_eval(array));
    return array;
}

static af_array column_of(af_array array, size_t number) {
    return CALL(af_index, array, 2, (af_seq[]){af_span, {(double)number, (double)number, 1}});
}

static double total(af_array array) { return consume(CALL(af_retain_array, array)); }

// The result has a new handle.
static af_array with_first_column(af_array array, double value) {
    af_array source = CALL(af_constant, value, 1, &(dim_t){1}, f32);
    af_array result = CALL(af_assign_seq, array, 2, (af_seq[]){af_span, {0, 0, 1}}, source);
    OK(af_release_array(source));
    return result;
}

// Other threads store this one's reductions. That must not keep it from writing in place.
static void write_under_reductions(size_t number, int round) {
    af_array a = filled(1), sums = CALL(af_sum, a, 0), greatest = CALL(af_max, a, 1);
    if (number % 2) OK(af_sync(-1));
    OK(af_release_array(with_first_column(a, 0)));
    EXPECT(consume(a) == ELEMENTS - SIDE && consume(sums) == ELEMENTS && consume(greatest) == SIDE);
}

// A result goes over the input of a reduction that is still listed, and that others may take up.
static void overwrite_under_reductions(size_t number, int round) {
    af_array a = filled(round), sums = CALL(af_sum, a, 0), result = CALL(af_add, a, sums, true);
    OK(af_release_array(a) || af_release_array(sums));
    OK(number % 2 ? af_sync(-1) : af_eval(result));
    EXPECT(consume(result) == (double)round * (SIDE + 1) * ELEMENTS);
}

// Any thread's allocation may be the one to free a hoard.
static void keep_small_results(size_t number, int round) {
    af_array results[3];
    for (int i = 0; i < 3; i++) {
        af_array frame = filled(i), column = column_of(frame, number);
        results[i] = CALL(af_add, column, column, false);
        OK(af_release_array(column) || af_release_array(frame));
    }
    for (int i = 0; i < 3; i++) EXPECT(consume(results[i]) == 2 * i * SIDE);
}

static af_array shared, other;

// All restore one superseded handle, while one goes on writing to what superseded it.
static void read_superseded(size_t number, int round) {
    af_array written = NULL;
    if (!number) {
        set(&shared, filled(1));
        set(&other, column_of(shared, 0));
        written = with_first_column(shared, 2);
    }
    pthread_barrier_wait(&barrier);
    if (!number) {
        set(&written, with_first_column(written, 3));
        EXPECT(consume(written) == ELEMENTS + 2 * SIDE);
    }
    EXPECT(total(shared) == ELEMENTS && total(other) == SIDE);
    pthread_barrier_wait(&barrier);
}

// Each writes through its own view: of one array, or of a result that began in the same storage.
static void write_through_views(size_t number, int round) {
    if (!number) {
        set(&shared, filled(0));
        set(&other, CALL(af_moddims, shared, 2, (dim_t[]){SIDE, SIDE}));
    }
    pthread_barrier_wait(&barrier);
    af_array view = column_of(number % 3 ? shared : other, number);
    af_array ones = CALL(af_constant, 1, 1, dims, f32),
             one = CALL(af_constant, 1, 1, &(dim_t){1}, f32);
    pthread_barrier_wait(&barrier);
    OK(af_gemm(&view, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, ones, one, &(float){0}));
    OK(af_release_array(view) || af_release_array(ones) || af_release_array(one));
    pthread_barrier_wait(&barrier);
    EXPECT(total(shared) == 4 * SIDE && total(other) == 2 * SIDE);
    pthread_barrier_wait(&barrier);
}

static void *work(void *number) {
    static void (*const parts[])(size_t, int) = {write_under_reductions, overwrite_under_reductions,
                                                 keep_small_results, read_superseded,
                                                 write_through_views};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        for (int round = 1; round <= ROUNDS; round++) parts[part]((size_t)number, round);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(!pthread_create(&threads[i], NULL, work, (void *)i));
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    OK(af_release_array(shared) || af_release_array(other));
    size_t live;
    OK(af_device_mem_info(NULL, NULL, NULL, &live));
    EXPECT(live == 0);
    return 0;
}
