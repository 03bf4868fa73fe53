// OpenBLAS and FFTW must bring no faults of their own: load_libraries
// stack|fork|exit|starved|rivals.
#include <dirent.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "plain.h"

enum { MIB = 1 << 20, PATIENCE = 300 }; // seconds

static af_array filled(double value, dim_t rows, dim_t columns, af_dtype type) {
    af_array array = CALL(af_constant, value, 2, (dim_t[]){rows, columns}, type);
    OK(af_eval(array));
    return array;
}

// Ones, with n added along the diagonal: its rows add up to 2n, and its other eigenvalues are n.
static af_array definite(dim_t n, dim_t count, af_dtype type) {
    af_array ones = CALL(af_constant, 1, 3, (dim_t[]){n, n, count}, type);
    af_array a = CALL(af_identity, 2, (dim_t[]){n, n}, type), side = filled((double)n, 1, 1, type);
    set(&a, CALL(af_mul, a, side, true));
    set(&a, CALL(af_add, a, ones, true));
    OK(af_eval(a) || af_release_array(ones) || af_release_array(side));
    return a;
}

static bool is_near(double found, double expected) { return fabs(found / expected - 1) < 1e-3; }

// Each job makes its arrays, calls `limit`, and must then be right or be refused memory.
typedef af_err Job(dim_t n, af_dtype type, void (*limit)(void));

static void no_limit(void) {}

static void lift_limit(void) {
    struct rlimit limit;
    EXPECT(!getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = limit.rlim_max;
    EXPECT(!setrlimit(RLIMIT_AS, &limit));
}

static af_err judge(af_err error, const af_array *result, double sum, af_array input) {
    lift_limit();
    EXPECT(error ? error == AF_ERR_NO_MEM : is_near(consume(*result), sum));
    OK(af_release_array(input));
    return error;
}

static af_err multiply(dim_t n, af_dtype type, void (*limit)(void)) {
    af_array a = filled(1, n, n, type), c;
    limit();
    return judge(af_matmul(&c, a, a, AF_MAT_NONE, AF_MAT_NONE), &c, (double)(n * n * n), a);
}

static af_err solve(dim_t n, af_dtype type, void (*limit)(void)) {
    af_array a = definite(n, 1, type), x;
    limit();
    return judge(af_solve(&x, a, a, AF_MAT_NONE), &x, (double)n, a);
}

static af_err decompose(dim_t n, af_dtype type, void (*limit)(void)) {
    dim_t count = n < 100 ? 16 : 1;
    af_array a = definite(n, count, type), u = NULL, s, vt = NULL;
    limit();
    af_err error = judge(af_svd(&u, &s, &vt, a), &s, (double)(count * n * (n + 1)), a);
    OK(af_release_array(u) || af_release_array(vt));
    return error;
}

static af_err transform(dim_t n, af_dtype type, void (*limit)(void)) {
    af_array a = filled(1, n, 1, type), spectrum;
    limit();
    return judge(af_fft(&spectrum, a, 1, 0), &spectrum, (double)n, a);
}

static af_err transform_again(dim_t n, af_dtype type, void (*limit)(void)) {
    OK(transform(n, type, no_limit));
    return transform(n, type, limit);
}

static void *do_each(void *unused) {
    OK(multiply(600, f32, no_limit) || multiply(200, c64, no_limit));
    OK(solve(300, f64, no_limit) || solve(200, c32, no_limit) || decompose(260, f64, no_limit));
    OK(transform(1 << 16, c32, no_limit) || transform(40009, c64, no_limit));
    return NULL;
}

// The guard is wide, so that no frame can step over it.
static void on_small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    EXPECT(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, MIB / 2) &&
           !pthread_attr_setguardsize(&attributes, 64 * MIB));
    EXPECT(!pthread_create(&thread, &attributes, do_each, NULL) && !pthread_join(thread, NULL));
}

static void expect_success(pid_t child) {
    int status;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static pid_t start_child(void) {
    pid_t child = fork();
    if (!child) alarm(PATIENCE);
    return child;
}

static atomic_int rounds;

static void *work_for_ever(void *number) {
    for (;; rounds++) {
        if (!number) OK(multiply(900, f32, no_limit));
        else OK(solve(250, c32, no_limit) || decompose(40, f64, no_limit));
    }
    return NULL;
}

static void start_work(void) {
    pthread_t thread;
    for (size_t i = 0; i < 2; i++) EXPECT(!pthread_create(&thread, NULL, work_for_ever, (void *)i));
    while (rounds < 2) usleep(1000);
}

static void fork_during_work(void) {
    start_work();
    for (int i = 0; i < 10; i++) {
        pid_t child = start_child();
        if (!child) {
            OK(multiply(520, f32, no_limit) || solve(200, f64, no_limit));
            exit(0);
        }
        expect_success(child);
    }
    for (int before = rounds; rounds < before + 2;) usleep(1000);
}

// Streams are flushed after every library's destructor, so this keeps the work going past them.
static ssize_t linger(void *unused, const char *bytes, size_t count) {
    for (int before = rounds; rounds < before + 4;) usleep(1000);
    return (ssize_t)count;
}

static void exit_during_work(void) {
    start_work();
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = linger});
    EXPECT(stream && fputc('.', stream) != EOF);
}

static size_t room;

static void leave_room(void) {
    size_t pages;
    struct rlimit limit;
    OK(af_device_gc());
    FILE *file = fopen("/proc/self/statm", "re");
    EXPECT(file && fscanf(file, "%zu", &pages) == 1 && !fclose(file));
    EXPECT(!getrlimit(RLIMIT_AS, &limit));
    limit.rlim_cur = pages * (size_t)getpagesize() + room;
    EXPECT(!setrlimit(RLIMIT_AS, &limit));
}

// From no room up to `enough` MiB, which must do. A refusal must leave the library able to go on.
static void starve(Job *job, dim_t n, af_dtype type, size_t enough) {
    for (room = 0;; room = room * 3 / 2 + MIB / 2) {
        bool last = room >= enough * MIB;
        if (last) room = enough * MIB;
        pid_t child = start_child();
        if (!child) {
            if (job(n, type, leave_room)) EXPECT(!last && !job(n, type, no_limit));
            _exit(0);
        }
        expect_success(child);
        if (last) return;
    }
}

// There is never room for a second of OpenBLAS's buffers.
static void with_little_room(void) {
    starve(multiply, 8, c32, 100);
    starve(solve, 200, c32, 250);
    starve(decompose, 40, f64, 250);
    starve(transform, 100003, c32, 100);
    starve(transform_again, 100003, c64, 100);
    starve(transform_again, 2 * 40009, c32, 100);
}

// The program's own symbols come before those of any library.
#define RIVAL(name)                                                                                \
    void name(void) { give_up("no call of " #name, __LINE__); }
#define EACH_RIVAL(each)                                                                           \
    each(cblas_sgemm) each(cblas_zgemm) each(cblas_ctrsm) each(dgemm_) each(dgesdd_)               \
        each(LAPACKE_dgesdd_work) each(blas_memory_alloc) each(openblas_set_num_threads)           \
            each(fftw_plan_guru64_dft) each(fftwf_execute_dft) each(fftw_kernel_malloc)            \
                each(fftwf_plan_with_nthreads)
EACH_RIVAL(RIVAL)

static void beside_rivals(void) {
    do_each(NULL);
    void *backend = dlopen("libafcpu.so.3", RTLD_NOW | RTLD_NOLOAD);
    EXPECT(backend);
#define EXPECT_HIDDEN(name) EXPECT(!dlsym(backend, #name));
    EACH_RIVAL(EXPECT_HIDDEN)
    int threads = 0;
    DIR *tasks = opendir("/proc/self/task");
    EXPECT(tasks);
    for (struct dirent *task; (task = readdir(tasks));) threads += task->d_name[0] != '.';
    EXPECT(!closedir(tasks) && threads == 3);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2 && !setenv("AF_NUM_THREADS", "3", 1));
    alarm(PATIENCE);
    if (strcmp(argv[1], "stack") == 0) on_small_stack();
    else if (strcmp(argv[1], "fork") == 0) fork_during_work();
    else if (strcmp(argv[1], "exit") == 0) exit_during_work();
    else if (strcmp(argv[1], "starved") == 0) with_little_room();
    else beside_rivals();
    return 0;
}
