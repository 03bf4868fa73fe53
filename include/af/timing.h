/**
 * @file
 * Timing.
 */
#include <af/cxx.h>

#if defined(AF_CXX) && !defined(AF_TIMING_H)
#define AF_TIMING_H

namespace af {

/** A moment on a monotonic clock. It does not wait for the device; af::sync() does. */
struct timer {
    static timer start() { return latest() = now(); }

    /** The seconds since `since`, or since this thread's last start(). */
    static double stop(timer since) { return now().seconds - since.seconds; }
    static double stop() { return stop(latest()); }

    static timer now() {
        timespec time = {0, 0};
        clock_gettime(CLOCK_MONOTONIC, &time);
        return {static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec)};
    }

    double seconds;

  private:
    AFAPI static timer &latest() {
        static thread_local timer moment = {0};
        return moment;
    }
};

/**
 * The seconds that a call takes, with the device's work: the median of up to nine batches of 20 ms
 * or more, in about a second. A first call, which may compile kernels, is not counted.
 */
inline double timeit(void (*function)()) {
    const auto run = [function](long calls) {
        const timer begun = timer::now();
        for (long i = 0; i < calls; i++) function();
        sync();
        return timer::stop(begun);
    };
    run(1);
    long calls = 1;
    double sorted[9] = {run(calls)};
    while (sorted[0] < 0.02) sorted[0] = run(calls *= 2);
    int count = 1;
    for (double spent = sorted[0]; count < 9 && spent < 1; count++) {
        spent += sorted[count] = run(calls);
        for (int i = count; i > 0 && sorted[i] < sorted[i - 1]; i--)
            std::swap(sorted[i], sorted[i - 1]);
    }
    return sorted[(count - 1) / 2] / static_cast<double>(calls);
}

} // namespace af

#endif
