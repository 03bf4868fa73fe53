// Noticing a loop that makes a pool grow each time round, where shedding would only make it grow
// again.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REMEMBERED_GROWTHS = 64 };

// A run of requests: how many, and the sum of their scrambled sizes.
typedef struct {
    uint64_t count, sum;
} Checksum;

typedef struct {
    uint64_t point;   // stands for the request and what was in use
    Checksum at, lap; // the requests up to its last time, and between its last two
} Growth;

// Starts zeroed.
typedef struct {
    Checksum requests, loop; // all so far, and one time round the loop
    unsigned growth_count;   // 0 forgets them
    Growth growths[REMEMBERED_GROWTHS];
} Recurrence;

static inline uint64_t scrambled(uint64_t value) {
    uint64_t product = value * 0x9E3779B97F4A7C15U;
    return product ^ product >> 29;
}

static inline void recurrence_note_request(Recurrence *self, size_t bytes) {
    self->requests.count++;
    self->requests.sum += scrambled(bytes);
}

// Notes that the pool grows for `bytes` beside `used`, and gives whether a loop is the cause.
bool recurrence_note_growth(Recurrence *self, size_t bytes, size_t used);
