// What one call of one function cannot show of signals, modes, locales and exits: process CASE.
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/macros.h"
#include "conditions.h"
#include "load/plain.h"
#include "misuse/harness.h"

static pid_t start(void (*function)(void *), void *argument) {
    pid_t child = fork();
    if (!child) _exit(in_child(function, argument) != NULL);
    return child;
}

static void join(pid_t child) {
    int status;
    EXPECT(waitpid(child, &status, 0) == child && !status);
}

// Signals

enum { APPENDS = 40, WRITERS = 3 };

static void append(void *writer) {
    start_signals();
    af_array array = CALL(af_constant, *(int *)writer, 1, &(dim_t){50000}, f32);
    for (int i = 0; i < APPENDS; i++) OK(af_save_array(&(int){0}, "key", array, "shared", true));
}

static void count_appends(void *unused) {
    int counts[WRITERS] = {0};
    for (unsigned i = 0; i < APPENDS * WRITERS; i++)
        counts[(int)consume(CALL(af_read_array_index, "shared", i)) / 50000]++;
    for (int i = 0; i < WRITERS; i++) EXPECT(counts[i] == APPENDS);
}

static void appends(void) {
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++) writers[i] = start(append, &i);
    for (int i = 0; i < WRITERS; i++) join(writers[i]);
    EXPECT(!in_child(count_appends, NULL));
}

// Late and slow, so that the other end of a pipe waits to open it and to use it.
static void copy_slowly(const char *from, const char *to) {
    usleep(50000);
    int in = open(from, O_RDONLY), out = open(to, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    static char block[20000];
    for (ssize_t bytes; (bytes = read(in, block, sizeof block)) > 0; usleep(1000))
        EXPECT(write(out, block, (size_t)bytes) == bytes);
    EXPECT(!close(in) && !close(out));
}

static af_array picture(void) { return CALL(af_range, 2, (dim_t[]){250, 1000}, 0, u8); }

static void save_picture(void *path) {
    start_signals();
    OK(af_save_image_native(path, picture()));
}

static void load_picture(void *path) {
    start_signals();
    EXPECT(consume(CALL(af_eq, CALL(af_load_image_native, path), picture(), false)) == 250000);
}

static void print_picture(void *path) {
    EXPECT(freopen(path, "w", stdout));
    start_signals();
    OK(af_print_array(picture()));
}

static off_t size_of(const char *path) {
    struct stat facts;
    EXPECT(!stat(path, &facts));
    return facts.st_size;
}

static void pipes(void) {
    EXPECT(!mkfifo("pipe.bmp", 0600));
    pid_t child = start(save_picture, "pipe.bmp");
    copy_slowly("pipe.bmp", "file.bmp");
    join(child);
    child = start(load_picture, "pipe.bmp");
    copy_slowly("file.bmp", "pipe.bmp");
    join(child);
    child = start(print_picture, "pipe.bmp");
    copy_slowly("pipe.bmp", "piped");
    join(child);
    EXPECT(!in_child(print_picture, "direct") && size_of("piped") == size_of("direct"));
}

// The thread's state

static void float_mode(void) {
    const dim_t count = 1 << 22;
    const float least = 1e-30F * 1e-10F;
    enter_float_mode();
    af_array a = CALL(af_constant, 1e-30, 1, &count, f32),
             b = CALL(af_constant, 1e-10, 1, &count, f32);
    OK(af_eval(a) || af_eval(b));
    af_array product = CALL(af_mul, a, b, false);
    float *values = malloc((size_t)count * sizeof *values);
    OK(af_get_data_ptr(values, product));
    EXPECT(af_transpose(NULL, product, false) == AF_ERR_ARG && leave_float_mode());
    for (dim_t i = 0; i < count; i++) EXPECT(values[i] == least && least > 0);
    free(values);
}

static void locale(void) {
    enter_locale();
    char *text;
    af_array number = CALL(af_constant_complex, 1.5, 2.25, 1, &(dim_t){1}, c32);
    OK(af_array_to_string(&text, "z", number, 2, false));
    EXPECT(strstr(text, "(    1.50,    2.25)"));
    EXPECT(af_index(&number, number, 1, &(af_seq){0, 7.5, 1}) == AF_ERR_SIZE);
    af_get_last_error(&text, NULL);
    EXPECT(strstr(text, "7.5"));
    OK(afx_mem_set_limit(0, 3 << 19));
    EXPECT(af_alloc_device_v2((void **)&text, 5 << 19) == AF_ERR_NO_MEM);
    af_get_last_error(&text, NULL);
    EXPECT(strstr(text, "2.5 MiB"));
}

// Exits

static void *queue_work(void *function) {
    af_array array = CALL(af_create_array, (float[]){1, 2}, 1, &(dim_t){2}, f32);
    OK(af_eval(CALL(af_add, array, array, false)));
    if (function) OK(af_eval(CALL(((af_err(*)(af_array *, af_array))function), array)));
    return NULL;
}

static void exit_after_work(void *function) {
    queue_work(function);
    exit(0);
}

static void exit_after_thread(void *function) {
    on_small_stack(queue_work, function);
    exit(0);
}

static pthread_barrier_t queued;

static void *work_then_idle(void *function) {
    queue_work(function);
    pthread_barrier_wait(&queued);
    pause();
    return NULL;
}

static void exit_beside_thread(void *function) {
    pthread_t thread;
    pthread_barrier_init(&queued, NULL, 2);
    EXPECT(!pthread_create(&thread, NULL, work_then_idle, function));
    pthread_barrier_wait(&queued);
    exit(0);
}

// Each process finds its first kernel in the caches, and exits while its second is new.
static void exits(void) {
    char *folder = getcwd(NULL, 0);
    setenv("POCL_CACHE_DIR", folder, true);
    setenv("AF_JIT_KERNEL_CACHE_DIRECTORY", folder, true);
    unsetenv("POCL_WORK_GROUP_SPECIALIZATION");
    free(folder);
    EXPECT(!in_child(exit_after_work, NULL));
    EXPECT(!in_child(exit_after_work, af_sin));
    EXPECT(!in_child(exit_after_thread, af_cos));
    EXPECT(!in_child(exit_beside_thread, af_exp));
}

static void run_case(void *function) { ((void (*)(void))function)(); }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"appends", appends},
                 {"pipes", pipes},
                 {"float_mode", float_mode},
                 {"locale", locale},
                 {"exits", exits}};
    const char *fault = "no such case";
    EXPECT(enter_folder());
    for (int i = 0; i < COUNT_OF(cases) && argc == 2; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) fault = in_child(run_case, cases[i].run);
    }
    remove_folder();
    if (fault) fprintf(stderr, "%s\n", fault);
    return fault != NULL;
}
