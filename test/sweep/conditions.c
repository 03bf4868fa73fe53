// Hard conditions.
#include "conditions.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "load/plain.h"

enum { SECONDS = 60, SIGNAL_NANOSECONDS = 250000, CROWD = 50000 };

bool on_cpu(void) {
    const char *backend = getenv("AF_BACKEND");
    return backend && strcmp(backend, "cpu") == 0;
}

const char *in_child(void (*function)(void *), void *argument) {
    pid_t child = fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(on_cpu() ? SECONDS : 5 * SECONDS);
        function(argument);
        _exit(0);
    }
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return !status ? NULL : WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "failed";
}

// The caller takes no more signals, so that they go to the thread that works.
static void block_signals(int how) {
    sigset_t storm;
    sigemptyset(&storm);
    sigaddset(&storm, SIGUSR1);
    pthread_sigmask(how, &storm, NULL);
}

void on_small_stack(void *(*function)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    pthread_attr_setguardsize(&attributes, 64 << 20);
    pthread_t thread;
    EXPECT(!pthread_create(&thread, &attributes, function, argument));
    block_signals(SIG_BLOCK);
    pthread_join(thread, NULL);
}

static void do_nothing(int number) {}

void start_signals(void) {
    struct timespec period = {0, SIGNAL_NANOSECONDS};
    timer_t timer;
    EXPECT(!sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL));
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    EXPECT(!timer_create(CLOCK_MONOTONIC, &event, &timer));
    EXPECT(!timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL));
}

static pthread_t forker;
static atomic_bool forking;

static void compute_a_little(void *unused) {
    if (!on_cpu()) return;
    af_array ones = CALL(af_constant, 1, 2, (dim_t[]){8, 8}, c32);
    af_array product = CALL(af_matmul, ones, ones, AF_MAT_NONE, AF_MAT_NONE);
    EXPECT(consume(CALL(af_fft, product, 1, 0)) == 512);
}

static void *fork_repeatedly(void *unused) {
    block_signals(SIG_BLOCK);
    forking = true;
    while (forking) {
        EXPECT(!in_child(compute_a_little, NULL));
        usleep(on_cpu() ? 1000 : 20000);
    }
    return NULL;
}

void start_forking(void) {
    EXPECT(!pthread_create(&forker, NULL, fork_repeatedly, NULL));
    while (!forking) sched_yield();
}

void stop_forking(void) {
    forking = false;
    pthread_join(forker, NULL);
}

void gather_crowd(void) {
    static int count;
    for (; count < CROWD; count += 3) {
        af_array stored = CALL(af_create_array, (float[]){1, 2, 3, 4}, 1, &(dim_t){4}, f32);
        CALL(af_index, stored, 1, &(af_seq){1, 2, 1});
        CALL(af_add, stored, stored, false);
    }
}

void enter_locale(void) {
    setenv("LOCPATH", LOCALE_FOLDER, true);
    EXPECT(setlocale(LC_ALL, "tr_TR") && *localeconv()->decimal_point == ',');
}

#ifdef __x86_64__
enum { FLUSH = 0x8040 }; // results and operands
static bool flushes(void) { return (__builtin_ia32_stmxcsr() & FLUSH) == FLUSH; }
static void start_flushing(void) { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH); }
#else
static bool flushes(void) { return true; }
static void start_flushing(void) {}
#endif

static int traps; // some processors have none

void enter_float_mode(void) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    start_flushing();
    feenableexcept(FE_ALL_EXCEPT);
    traps = fegetexcept();
}

bool leave_float_mode(void) {
    bool kept = fegetround() == FE_UPWARD && flushes() && fegetexcept() == traps;
    fesetenv(FE_DFL_ENV);
    return kept;
}

void limit_address_space(size_t spare) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    char pages[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    EXPECT(read(file, pages, sizeof pages - 1) > 0 && !close(file));
    size_t used = strtoul(pages, NULL, 10) * (size_t)getpagesize();
    limit.rlim_cur = spare == SIZE_MAX ? limit.rlim_max : used + spare;
    EXPECT(!setrlimit(RLIMIT_AS, &limit));
}
