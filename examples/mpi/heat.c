// Heat spreads over a plate whose edge is held at zero. Each MPI rank has a strip of its columns on
// a device of its own, and exchanges the strip's borders through pinned memory.
//
//     mpirun -n 2 heat_mpi [FILE]
//
// FILE receives the final temperatures, as floats in column-major order.
#include <arrayfire.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 128, COLUMNS = 191, STEPS = 200 };
static const double diffusion = 0.2; // stable up to 0.25

static void stop(const char *message) {
    fprintf(stderr, "%s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

static void check(af_err error) {
    if (error == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    stop(message);
}

// Each step only scales a standing wave, so a sum of them has an exact answer.
static double exact(int row, int column, int steps) {
    const int waves[][2] = {{1, 1}, {3, 8}};
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        double down = M_PI * waves[i][0] / (ROWS + 1), across = M_PI * waves[i][1] / (COLUMNS + 1);
        double factor = 1 - 2 * diffusion * (2 - cos(down) - cos(across));
        sum += pow(factor, steps) * sin(down * (row + 1)) * sin(across * (column + 1));
    }
    return sum;
}

// The scope releases the arrays that are made until it ends.
static afx_scope begin(const char *name) {
    afx_scope scope;
    check(afx_scope_begin(&scope, name, NULL));
    check(afx_scope_own_arrays(scope));
    return scope;
}

// Ranks are numbered again within each machine, to share out its devices.
static int choose_device(void) {
    MPI_Comm machine;
    int rank, devices;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    check(af_get_device_count(&devices));
    check(af_set_device(rank % devices));
    return rank % devices;
}

// A rank's columns, inside a frame one cell wide that holds zeros or its neighbours' borders.
typedef struct {
    af_array framed;
    int width;
    int left, right; // ranks, or MPI_PROC_NULL
    float *out, *in; // pinned, a column each
} Strip;

static const af_seq inner_rows = {1, ROWS, 1};

// As many rows as the plate has, from `row`, of `width` columns from `column`.
static af_array window(const Strip *strip, int row, int column, int width) {
    af_array view;
    const af_seq where[] = {{row, row + ROWS - 1, 1}, {column, column + width - 1, 1}};
    check(af_index(&view, strip->framed, 2, where));
    return view;
}

// Writes in place, as long as no window is held.
static void store(Strip *strip, int column, int width, af_array values) {
    const af_seq where[] = {inner_rows, {column, column + width - 1, 1}};
    check(af_assign_seq(&strip->framed, strip->framed, 2, where, values));
}

static af_array upload(const float *values, int width) {
    af_array array;
    check(af_create_array(&array, values, 2, (const dim_t[]){ROWS, width}, f32));
    return array;
}

static void download(float *values, const Strip *strip, int column, int width) {
    afx_scope scope = begin("download");
    check(af_get_data_ptr(values, window(strip, 1, column, width)));
    check(afx_scope_end(scope));
}

static void pass_border(Strip *strip, int border, int to, int frame, int from) {
    if (to != MPI_PROC_NULL) download(strip->out, strip, border, 1);
    MPI_Sendrecv(strip->out, ROWS, MPI_FLOAT, to, 0, strip->in, ROWS, MPI_FLOAT, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL) store(strip, frame, 1, upload(strip->in, 1));
}

static af_array combine(af_err (*function)(af_array *, af_array, af_array, bool), af_array a,
                        af_array b) {
    af_array result;
    check(function(&result, a, b, false));
    return result;
}

static af_array scale(af_array a, double factor) {
    af_array constant;
    check(af_constant(&constant, factor, 1, &(dim_t){1}, f32));
    return combine(af_mul, a, constant);
}

// The result is kept, and so passes to the caller's scope.
static af_array diffused(const Strip *strip) {
    int width = strip->width;
    afx_scope scope = begin("diffusion");
    af_array vertical = combine(af_add, window(strip, 0, 1, width), window(strip, 2, 1, width));
    af_array sideways = combine(af_add, window(strip, 1, 0, width), window(strip, 1, 2, width));
    af_array gained = scale(combine(af_add, vertical, sideways), diffusion);
    af_array next = combine(af_add, scale(window(strip, 1, 1, width), 1 - 4 * diffusion), gained);
    check(afx_scope_keep(scope, next));
    check(afx_scope_end(scope));
    check(af_eval(next));
    return next;
}

static void step(Strip *strip) {
    afx_scope scope = begin("step");
    pass_border(strip, 1, strip->left, strip->width + 1, strip->right);
    pass_border(strip, strip->width, strip->right, 0, strip->left);
    store(strip, 1, strip->width, diffused(strip));
    check(afx_scope_end(scope));
}

// Gives the exit status.
static int report(const float *plate, int ranks, const char *path) {
    double worst = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        double error = fabs(plate[i] - exact(i % ROWS, i / ROWS, STEPS));
        if (error > worst || isnan(error)) worst = error;
    }
    printf("%d steps on %d ranks; the largest error is %.1e\n", STEPS, ranks, worst);
    if (path) {
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(plate, sizeof(float) * ROWS, COLUMNS, file) < COLUMNS || fclose(file)) {
            perror(path);
            return 1;
        }
    }
    return worst < 1e-4 ? 0 : 1;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > COLUMNS) stop("there are more ranks than columns");
    int device = choose_device(), first = COLUMNS * rank / ranks;

    Strip strip = {.width = COLUMNS * (rank + 1) / ranks - first,
                   .left = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   .right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    printf("rank %d has %d columns on device %d\n", rank, strip.width, device);
    check(af_alloc_pinned((void **)&strip.out, ROWS * sizeof(float)));
    check(af_alloc_pinned((void **)&strip.in, ROWS * sizeof(float)));
    afx_scope scope = begin("plate");
    check(af_constant(&strip.framed, 0, 2, (const dim_t[]){ROWS + 2, strip.width + 2}, f32));
    static float own[ROWS * COLUMNS], plate[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * strip.width; i++) own[i] = exact(i % ROWS, first + i / ROWS, 0);
    store(&strip, 1, strip.width, upload(own, strip.width));

    for (int i = 0; i < STEPS; i++) step(&strip);

    download(own, &strip, 1, strip.width);
    int starts[COLUMNS], lengths[COLUMNS];
    for (int i = 0; i < ranks; i++) {
        starts[i] = ROWS * (COLUMNS * i / ranks);
        lengths[i] = ROWS * (COLUMNS * (i + 1) / ranks) - starts[i];
    }
    MPI_Gatherv(own, lengths[rank], MPI_FLOAT, plate, lengths, starts, MPI_FLOAT, 0,
                MPI_COMM_WORLD);
    int status = rank == 0 ? report(plate, ranks, count > 1 ? arguments[1] : NULL) : 0;

    check(afx_scope_end(scope));
    check(af_free_pinned(strip.out));
    check(af_free_pinned(strip.in));
    MPI_Finalize();
    return status;
}
