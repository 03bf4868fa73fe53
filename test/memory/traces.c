#include "traces.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { KIB = 1 << 10, MIB = 1 << 20, MOST_LIVE = 1 << 17, MOST_STREAMS = 3, MOST_SLOTS = 12 };

static const Allocator *allocator;
static uint64_t state;
static size_t live;

// SplitMix64.
static double uniform(void) {
    uint64_t z = state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (double)((z ^ z >> 31) >> 11) / 0x1p53;
}

static int below(int count) { return (int)(uniform() * count); }

static double log_uniform(double low, double high) { return low * pow(high / low, uniform()); }

#define ONE_OF(...)                                                                                \
    ((double[]){__VA_ARGS__})[below(sizeof((double[]){__VA_ARGS__}) / sizeof(double))]

typedef struct {
    void *buffer;
    size_t bytes;
} Held;

static Held take(double amount) {
    size_t bytes = (size_t)ceil(amount / KIB) * KIB;
    live += bytes;
    return (Held){allocator->take(bytes), bytes};
}

static void give(Held *held) {
    if (held->buffer) allocator->give(held->buffer);
    live -= held->bytes;
    *held = (Held){0};
}

// Phases

// Requests of about one size, of which a share survive their phase.
typedef struct {
    double bytes, spread, growth, survival;
} Stream;

static Stream any_stream(double budget) {
    double edge = ONE_OF(KIB, 2 * KIB, 4 * KIB, 64 * KIB, MIB, 2 * MIB, 8 * MIB);
    double bytes = below(2) ? edge + KIB * below(2) : log_uniform(KIB, budget / 3);
    double spread = ONE_OF(1, 1, 1.1, 2, 30), growth = ONE_OF(1, 1, 1, 4);
    return (Stream){bytes, spread, growth, ONE_OF(0, 0, 0.02, 0.25, 0.5, 1)};
}

// The last that came go first, or the first, or any.
typedef enum { STACK, QUEUE, RANDOM, ORDERS } Order;

typedef struct {
    Held at[MOST_LIVE];
    int first, count;
} List;

static List passing, survivors;

static void add(List *list, Held held) {
    list->at[(list->first + list->count++) % MOST_LIVE] = held;
}

static void drop(List *list, Order order) {
    int place = order == STACK ? list->count - 1 : order == QUEUE ? 0 : below(list->count);
    Held *held = &list->at[(list->first + place) % MOST_LIVE];
    give(held);
    if (order != STACK) *held = list->at[list->first], list->first = (list->first + 1) % MOST_LIVE;
    list->count--;
}

// Fills the budget, and goes on for up to as long again in bursts, releasing to stay within it.
static void run_phase(double budget) {
    Stream streams[MOST_STREAMS];
    int count = 1 + below(MOST_STREAMS);
    for (int s = 0; s < count; s++) streams[s] = any_stream(budget);
    Order order = (Order)below(ORDERS);
    double volume = budget * ONE_OF(1, 1, 2, 8), burst = ONE_OF(0, 0, 0.3, 1), done = 0;
    for (int i = 0; i < MOST_LIVE / 2 && done < volume; i++) {
        const Stream *stream = &streams[i % count];
        double bytes =
            stream->bytes * pow(stream->growth, done / volume) * log_uniform(1 / stream->spread, 1);
        bytes = fmin(bytes, budget / 2);
        done += fmax(bytes, KIB);
        double most = (double)live + bytes > budget ? budget * (1 - burst) : budget;
        while (passing.count && (double)live + bytes > most) drop(&passing, order);
        while (survivors.count == MOST_LIVE || (double)live + bytes > budget)
            drop(&survivors, RANDOM);
        add(uniform() < stream->survival ? &survivors : &passing, take(bytes));
    }
    while (passing.count) drop(&passing, order);
}

void trace_phases(const Allocator *chosen, int seed) {
    allocator = chosen;
    state = (uint64_t)seed;
    double budget = log_uniform(48 * MIB, 1024 * MIB);
    for (int phases = 2 + below(4); phases > 0; phases--) {
        uint64_t start = state;
        for (int laps = (int)ONE_OF(1, 1, 1, 4); laps > 0; laps--) {
            state = start;
            run_phase(budget);
        }
        allocator->pause();
        for (int leaving = (int)(survivors.count * ONE_OF(0, 0, 0.5)); leaving > 0; leaving--)
            drop(&survivors, RANDOM);
    }
    while (survivors.count) drop(&survivors, STACK);
}

// Loops

void trace_loop(const Allocator *chosen, int seed, int laps) {
    allocator = chosen;
    state = (uint64_t)seed;
    double largest = log_uniform(8 * MIB, 256 * MIB), range = ONE_OF(0, 4, 30, 1000, 100000);
    int steps = (int)log_uniform(3, 80), slots = 2 + below(MOST_SLOTS - 1);
    int carried = seed % 2 ? 1 + below(slots) : 0;
    Held held[MOST_SLOTS] = {0}, input = take(KIB + largest * ONE_OF(0, 1, 3));
    for (uint64_t start = state; laps > 0; laps--, state = start) {
        for (int step = 0; step < steps; step++) {
            // Without a range, the sizes are those of one shape in several types.
            double bytes = largest * (range ? log_uniform(1 / range, 1) : ONE_OF(1, 0.5, 0.25));
            Held next = take(bytes), *slot = &held[below(slots)];
            give(slot);
            *slot = next;
            if (!below(4)) give(&held[below(slots)]);
        }
        for (int i = carried; i < slots; i++) give(&held[i]);
        allocator->pause();
    }
    for (int i = 0; i < carried; i++) give(&held[i]);
    give(&input);
}
