// Seeded traces on real memory: what is resident, what a collection leaves, and what fits a limit.
#include <arrayfire.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"
#include "traces.h"

enum { KIB = 1 << 10, MIB = 1 << 20, RECORDS = 400, SLACK = 4 * MIB }; // RECORDS is for a buffer

static size_t start, most_buffers;

static size_t statistic(afx_statistic which) {
    size_t value;
    EXPECT(!afx_mem_statistic(&value, -1, which));
    return value;
}

static size_t process_bytes(const char *format) {
    FILE *file = fopen("/proc/self/status", "re");
    size_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, file) && sscanf(line, format, &kibibytes) != 1;) {
    }
    fclose(file);
    return kibibytes * KIB;
}

static size_t buffers;

static void *take(size_t bytes) {
    void *buffer;
    EXPECT(!af_alloc_device_v2(&buffer, (dim_t)bytes));
    for (size_t at = 0; at < bytes; at += KIB) ((char *)buffer)[at] = 1;
    if (++buffers > most_buffers) most_buffers = buffers;
    return buffer;
}

static void give(void *buffer) {
    EXPECT(!af_free_device_v2(buffer));
    buffers--;
}

static void go_on(void) {}

static void stays_near_its_live_peak(int seed) {
    trace_phases(&(Allocator){take, give, go_on}, seed);
    size_t bound = statistic(AFX_MEM_PEAK_LIVE) / 10 * 13;
    EXPECT(statistic(AFX_MEM_PEAK_RESERVED) <= bound);
    EXPECT(process_bytes("VmHWM: %zu") - start <= bound + most_buffers * RECORDS + SLACK);
    EXPECT(!af_device_gc() && !statistic(AFX_MEM_RESERVED));
    EXPECT(process_bytes("VmRSS: %zu") <= start + most_buffers * RECORDS / 4 + SLACK);
}

// Survivors leave more holes than the pool has segments for, and still every page comes back.
static void fills_its_limit(int count) {
    size_t page = (size_t)getpagesize(), limit = (size_t)count * page;
    void **all = malloc((size_t)count * sizeof *all);
    EXPECT(all && !afx_mem_set_limit(-1, limit));
    for (int i = 0; i < count; i++) all[i] = take(page);
    for (int i = 0; i < count; i += 2) give(all[i]);
    give(take(KIB));
    give(take(100 * (size_t)KIB));
    give(take(limit / 2));
    free(all);
}

static void in_child(void (*test)(int), int argument) {
    pid_t child = fork();
    if (!child) {
        EXPECT(!af_init());
        start = process_bytes("VmRSS: %zu");
        test(argument);
        _exit(0);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && !status);
}

int main(void) {
    in_child(stays_near_its_live_peak, 83);
    in_child(stays_near_its_live_peak, 135);
    in_child(fills_its_limit, 20000);
}
