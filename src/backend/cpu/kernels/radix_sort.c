// A least-significant-digit radix sort, for keys whose ordinals span few digits. Each line is cut
// into parts that are counted and scattered side by side. A stable order is the same for any cut.
#include <string.h>

#include "backend/cpu/kernels/overrides.h"
#include "backend/cpu/simd/radix.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

enum {
    LEAST_LENGTH = 2048,
    // Each value of a digit keeps a cache line open, or two where the keys move too.
    DIGIT_BITS = 11,
    ONLY_DIGIT_BITS = 16, // even past the cache, one pass costs less than two
    SURVEYS = 64,
    FEW_PARTS = 4, // one thread turns the counts of so many into places
};

typedef struct {
    const Sort *sort;
    const Radix *loops;
    int key_size, value_size;
    Pairs from, to;
    Digit digit;
    dim_t parts, span; // of a line; of a part, or of a survey
    uint32_t *counts;  // for each digit, part and line; they become places
    dim_t ranges;      // of a digit's values, whose places are found side by side
    uint32_t *totals;  // of the counts, for each range and line
    Spread spreads[SURVEYS];
} Job;

static int bits_of(uint64_t value) { return 64 - __builtin_clzll(value | 1); }

static char *start_of(const Array *array) {
    return array ? layout_address(&array->layout, (Shape){{0}}, type_size(array->type)) : NULL;
}

static void survey_ranges(void *context, dim_t begin, dim_t end) {
    Job *job = context;
    dim_t total = array_elements(job->sort->in);
    for (dim_t i = begin; i < end; i++) {
        job->loops->survey(&job->spreads[i], job->from.keys, 1 + i * job->span,
                           MINIMUM(1 + (i + 1) * job->span, total), &job->sort->order);
    }
}

static Spread survey(Job *job) {
    dim_t pairs = array_elements(job->sort->in) - 1;
    job->span = MAXIMUM(DIVIDE_UP(pairs, SURVEYS), THREAD_WORK);
    dim_t count = DIVIDE_UP(pairs, job->span);
    parallel_for(count, 1, survey_ranges, job);
    Spread all = job->spreads[0];
    for (const Spread *next = job->spreads + 1; next < job->spreads + count; next++) {
        all = (Spread){MINIMUM(all.low, next->low), MAXIMUM(all.high, next->high),
                       all.varying | next->varying, all.descents + next->descents};
    }
    return all;
}

static Pairs line_of(const Job *job, Pairs all, dim_t line) {
    dim_t first = line * job->sort->length;
    return (Pairs){all.keys ? all.keys + first * job->key_size : NULL,
                   all.values ? all.values + first * job->value_size : NULL};
}

static dim_t digit_values(const Job *job) { return (dim_t)job->digit.mask + 1; }

static void count_parts(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = begin; i < end; i++) {
        dim_t first = i % job->parts * job->span;
        uint32_t *counts = job->counts + i * digit_values(job);
        memset(counts, 0, (size_t)digit_values(job) * sizeof *counts);
        job->loops->count(counts, line_of(job, job->from, i / job->parts).keys, first,
                          MINIMUM(first + job->span, job->sort->length), &job->digit);
    }
}

static dim_t range_start(const Job *job, dim_t range) {
    return digit_values(job) * range / job->ranges;
}

static void total_ranges(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = begin; i < end; i++) {
        dim_t first = range_start(job, i % job->ranges),
              last = range_start(job, i % job->ranges + 1);
        const uint32_t *counts = job->counts + i / job->ranges * job->parts * digit_values(job);
        uint32_t total = 0;
        for (dim_t part = 0; part < job->parts; part++, counts += digit_values(job)) {
            for (dim_t value = first; value < last; value++) total += counts[value];
        }
        job->totals[i] = total;
    }
}

static void place_ranges(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    dim_t values = digit_values(job), size = values * job->parts;
    for (dim_t task = begin; task < end; task++) {
        dim_t range = task % job->ranges, last = range_start(job, range + 1);
        uint32_t *counts = job->counts + task / job->ranges * size, place = 0;
        for (dim_t earlier = task - range; earlier < task; earlier++) place += job->totals[earlier];
        for (dim_t value = range_start(job, range); value < last; value++) {
            for (dim_t i = value; i < size; i += values) {
                uint32_t count = counts[i];
                counts[i] = place;
                place += count;
            }
        }
    }
}

static void scatter_parts(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = begin; i < end; i++) {
        dim_t line = i / job->parts, first = i % job->parts * job->span;
        job->loops->scatter(line_of(job, job->to, line), job->counts + i * digit_values(job),
                            line_of(job, job->from, line), first,
                            MINIMUM(first + job->span, job->sort->length), &job->digit,
                            job->value_size);
    }
}

// Scattering has left the places of a line's last part at the end of each digit's keys.
static void fill_parts(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = begin; i < end; i++) {
        dim_t line = i / job->parts, at = i % job->parts * job->span;
        dim_t last = MINIMUM(at + job->span, job->sort->length);
        const uint32_t *ends = job->counts + ((line + 1) * job->parts - 1) * digit_values(job);
        for (uint32_t value = 0; at < last; value++) {
            if (ends[value] <= at) continue;
            job->loops->fill(line_of(job, job->to, line).keys, at, MINIMUM(ends[value], last),
                             &job->digit, value);
            at = ends[value];
        }
    }
}

// With `fills`, the digit tells the key, so the keys are written in order rather than scattered.
static void run_pass(Job *job, Pairs to, bool fills) {
    dim_t lines = job->sort->lines, count = lines * job->parts, grain = grain_for(4 * job->span);
    parallel_for(count, grain, count_parts, job);
    dim_t ranges = lines * job->ranges, each = job->parts * digit_values(job) / job->ranges;
    if (job->ranges > 1) parallel_for(ranges, grain_for(each), total_ranges, job);
    parallel_for(ranges, grain_for(each), place_ranges, job);
    job->to = (Pairs){fills ? NULL : to.keys, to.values};
    parallel_for(count, grain, scatter_parts, job);
    job->from = job->to = to;
    if (fills) parallel_for(count, grain, fill_parts, job);
}

// How many passes beat the quicksort. It takes two rounds over wide keys that lie close together.
static int most_passes(const Job *job) {
    return job->key_size == 8 && job->sort->length >= 1 << 14 ? 3 : 1;
}

bool radix_sort(Call *call, const Sort *sort, Array *values) {
    dim_t length = sort->length, total = length * sort->lines;
    if (call->error || length < LEAST_LENGTH || sort->count < length) return false;
    const Radixes *radixes = ISA_CHOSEN(Radixes, radixes);
    Job job = {sort, .key_size = type_size(sort->in->type),
               .value_size = type_size(sort->positions->type),
               .from = {start_of(sort->in), start_of(values)}};
    job.loops = job.key_size == 4 ? &radixes->narrow : &radixes->wide;
    Spread spread = survey(&job);
    int shift = spread.varying ? __builtin_ctzll(spread.varying) : 0;
    int bits = bits_of(((uint64_t)spread.high - (uint64_t)spread.low) >> shift);
    int affordable = bits_of((uint64_t)length) - 3; // so that there are far fewer counts than keys
    int passes = bits <= MINIMUM(affordable, ONLY_DIGIT_BITS)
                     ? 1
                     : DIVIDE_UP(bits, MINIMUM(affordable, DIGIT_BITS));
    // The quicksort notices lines that are in order already.
    if (passes > (spread.descents < sort->lines ? 1 : most_passes(&job))) return false;
    int width = DIVIDE_UP(bits, passes);
    job.digit = (Digit){sort->order, spread.low, shift, (1U << width) - 1};
    dim_t most_parts = MAXIMUM(length / MAXIMUM(2 * digit_values(&job), THREAD_WORK / 4), 1);
    job.span = DIVIDE_UP(length, MINIMUM(DIVIDE_UP(pool_free_threads(), sort->lines), most_parts));
    job.parts = DIVIDE_UP(length, job.span);
    job.ranges = job.parts > FEW_PARTS ? job.parts : 1;

    int mark = call_mark(call);
    if (job.ranges > 1)
        job.totals = call_scratch(call, (size_t)(sort->lines * job.ranges) * sizeof *job.totals);
    Shape spare = shape_column(passes > 1 ? total : 0);
    Array *counts =
        array_allocate(call, u32, shape_of(digit_values(&job), job.parts, sort->lines, 1));
    Array *keys[] = {sort->values, passes > 1 ? array_allocate(call, sort->in->type, spare) : NULL};
    Array *moved[] = {sort->positions,
                      passes > 1 ? array_allocate(call, sort->positions->type, spare) : NULL};
    for (int left = passes - 1; left >= 0 && !call->error; left--, job.digit.shift += width) {
        job.counts = (uint32_t *)start_of(counts);
        // Floats with one ordinal may differ, as the zeros do.
        run_pass(&job, (Pairs){start_of(keys[left % 2]), start_of(moved[left % 2])},
                 passes == 1 && !sort->order.magnitude);
    }
    call_unwind(call, mark);
    return true;
}
