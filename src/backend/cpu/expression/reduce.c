// Reductions. Lines are cut by shape alone, so results do not depend on the number of threads.
#include <string.h>

#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/expression/stored_rows.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

enum {
    STRIP = 4096,            // the most totals that one task keeps, for all the results
    TASK_ELEMENTS = 1 << 16, // about what one task reads
    LEAST_PART = 256,        // keeps the partial totals small beside the input
    WIDE_ROW = 1024,         // shorter rows are folded several abreast, into copies of the totals
    FIRST_LOOK = 1024,       // the elements that a test of all or any tries before it is cut up
    LONG_ROW = 8 * BLOCK,    // from here on, a row is folded as it is computed
};

// A task takes a strip of the inner dimension, a part of the length, and a group of the outer
// dimension. Groups exceed 1 only where there is one strip and one part.
typedef struct {
    Plan plan;
    const Reduction *reduction;
    int count; // of results
    const Fold *folds[MAX_SIBLINGS];
    int sizes[MAX_SIBLINGS];
    dim_t strip, part, group;
    dim_t abreast; // so many rows are taken for one
    StoredRows stored;
    Shape tasks;
    Totals partial[MAX_SIBLINGS]; // inner x parts x outer, where there are several parts
    // Of a test of all or any: the value that decides it, and whether a task has found one.
    int decisive;
    atomic_bool decided;
} Job;

static void finish(const Job *job, int r, dim_t index, Totals totals, dim_t count) {
    const Reduced *result = &job->reduction->results[r];
    uint32_t *positions = result->positions ? (uint32_t *)result->positions->memory + index : NULL;
    job->folds[r]->finish((char *)result->values->memory + index * job->sizes[r], positions, totals,
                          count);
}

// Folds the elements at the linear positions from `position` to `end` into the totals, of which the
// first stands for the result at `base`.
static void read_rows(const Job *job, Machine *machine, const Totals *totals, dim_t base,
                      dim_t position, dim_t end) {
    dim_t inner = job->reduction->inner, length = job->reduction->length;
    bool along = inner == 1;
    Shape dims = along ? shape_of(length, job->reduction->outer, 1, 1)
                       : shape_of(inner, length, job->reduction->outer, 1);
    Shape at = walk_locate(dims, position);
    // A computed tile takes whole rows where it can.
    dim_t most = end - position, row = dims.n[0];
    if (row <= job->plan.tile / 4) most = job->plan.tile / row * row;
    while (position < end) {
        dim_t count = machine_read(machine, position, MINIMUM(end, position + most));
        for (dim_t done = 0; done < count;) {
            Rectangle part = walk_next(dims, &at, count - done);
            const dim_t *n = part.at.n;
            for (int r = 0; r < job->count; r++) {
                const Fold *fold = job->folds[r];
                Totals these =
                    totals_at(fold, totals[r], (along ? n[1] : n[0] + n[2] * inner) - base);
                const char *in = machine_result(machine, r) + done * job->sizes[r];
                if (along)
                    fold_rows(fold, job->sizes[r], these, in, part.width, part.rows, part.width,
                              n[0]);
                else fold->across(these, in, part.width, part.rows, part.width, n[1]);
            }
            done += part.width * part.rows;
        }
        position += count;
    }
}

// Folds a run of elements into the totals at `index`: through a block of lanes, and then a tree.
static void fold_along(const Job *job, Machine *machine, const Totals *totals, dim_t index,
                       dim_t position, dim_t end) {
    alignas(64) af_cdouble blocks[MAX_SIBLINGS][BLOCK];
    void *lanes[MAX_SIBLINGS];
    for (int r = 0; r < job->count; r++)
        job->folds[r]->start((Totals){lanes[r] = blocks[r]}, BLOCK);
    while (position < end) position += machine_fold(machine, position, end, lanes);
    for (int r = 0; r < job->count; r++)
        job->folds[r]->merge_block(totals_at(job->folds[r], totals[r], index).values, lanes[r]);
}

// Folds a run of elements into as many totals, from `index` on.
static void fold_across(const Job *job, Machine *machine, const Totals *totals, dim_t index,
                        dim_t position, dim_t end) {
    for (dim_t count; position < end; position += count, index += count) {
        void *values[MAX_SIBLINGS];
        for (int r = 0; r < job->count; r++)
            values[r] = totals_at(job->folds[r], totals[r], index).values;
        count = machine_fold(machine, position, end, values);
    }
}

// The elements of a task: where they start, as inner, length and outer, and how many along each.
typedef struct {
    dim_t x, k, z;
    dim_t width, rows, group;
} Task;

// Takes the rows so many at a time for one, each of them into its own copy of the totals.
static void fold_stored_abreast(const Job *job, Totals totals, Task t) {
    const StoredRows *in = &job->stored;
    dim_t abreast = job->abreast, width = abreast * t.width;
    dim_t start = t.width * (t.k + job->reduction->length * t.z), rows = t.rows / abreast;
    // Counted from 1, no position looks like that of a total which has found nothing.
    stored_fold_across(in, totals, start, width, rows, width, 1);
    if (t.rows % abreast)
        stored_fold_across(in, totals, start + rows * width, t.rows % abreast * t.width, 1, 0,
                           rows + 1);
    for (dim_t copy = 0; copy < abreast && job->reduction->results[0].positions; copy++) {
        uint32_t *positions = totals.positions + copy * t.width;
        for (dim_t x = 0; x < t.width; x++) {
            if (positions[x] && positions[x] != UINT32_MAX)
                positions[x] = (uint32_t)(t.k + (positions[x] - 1) * abreast + copy);
        }
    }
}

static void fold_stored(const Job *job, Totals totals, Task t) {
    const StoredRows *in = &job->stored;
    if (job->reduction->inner == 1) {
        stored_fold_along(in, totals, t.k + in->pitch * t.z, t.rows, t.group, t.k);
    } else if (job->abreast > 1) {
        fold_stored_abreast(job, totals, t);
    } else {
        for (dim_t g = 0; g < t.group; g++) {
            dim_t start = t.x + in->pitch * (t.k + job->reduction->length * (t.z + g));
            stored_fold_across(in, totals_at(in->fold, totals, g * t.width), start, t.width, t.rows,
                               in->pitch, t.k);
        }
    }
}

static void fold_computed(const Job *job, Machine *machine, const Totals *totals, Task t) {
    dim_t inner = job->reduction->inner, length = job->reduction->length;
    dim_t position = t.x + inner * (t.k + length * t.z);
    if (job->plan.mode == PLAN_ALONG) {
        for (dim_t g = 0; g < t.group; g++, position += length)
            fold_along(job, machine, totals, g, position, position + t.rows);
    } else if (job->plan.mode == PLAN_ACROSS) {
        for (dim_t g = 0; g < t.group; g++) {
            for (dim_t y = 0, rows; y < t.rows; y += rows, position += rows * inner) {
                rows = MINIMUM(job->abreast, t.rows - y);
                fold_across(job, machine, totals, g * inner, position, position + rows * t.width);
            }
        }
    } else {
        dim_t runs = t.width == inner ? 1 : t.rows, run = t.width * t.rows * t.group / runs;
        for (; runs > 0; runs--, position += inner)
            read_rows(job, machine, totals, t.x + inner * t.z, position, position + run);
    }
}

// Merges the copies of `width` totals into the first, as a tree.
static void merge_copies(const Fold *fold, Totals totals, dim_t width, dim_t copies) {
    for (dim_t left; copies > 1; copies = left) {
        left = DIVIDE_UP(copies, 2);
        fold->merge(totals, totals_at(fold, totals, left * width), (copies - left) * width);
    }
}

// Totals are made elsewhere, since those of two tasks may share a cache line here.
static void keep_part(const Job *job, int r, dim_t index, Totals totals, dim_t count) {
    Totals kept = totals_at(job->folds[r], job->partial[r], index);
    memcpy(kept.values, totals.values, (size_t)(count * job->folds[r]->total_size));
    if (kept.positions) memcpy(kept.positions, totals.positions, (size_t)count * sizeof(uint32_t));
}

static void run_tasks(void *context, dim_t begin, dim_t end) {
    Job *job = context;
    const Reduction *reduction = job->reduction;
    dim_t inner = reduction->inner, parts = job->tasks.n[1];
    Machine machine;
    alignas(64) char arena[ARENA_BYTES];
    if (!job->stored.memory) machine_start(&machine, &job->plan, arena);
    alignas(64) af_cdouble values[STRIP];
    uint32_t positions[STRIP];
    for (dim_t task = begin; task < end; task++) {
        Shape at = walk_locate(job->tasks, task);
        Task t = {at.n[0] * job->strip, at.n[1] * job->part, at.n[2] * job->group};
        t.width = MINIMUM(job->strip, inner - t.x);
        t.rows = MINIMUM(job->part, reduction->length - t.k);
        t.group = MINIMUM(job->group, reduction->outer - t.z);
        Totals totals[MAX_SIBLINGS];
        for (int r = 0; r < job->count; r++) {
            totals[r] = (Totals){values + (ptrdiff_t)r * (STRIP / job->count), positions};
            job->folds[r]->start(totals[r], t.width * t.group * job->abreast);
        }
        if (!atomic_load_explicit(&job->decided, memory_order_relaxed)) {
            if (job->stored.memory) fold_stored(job, totals[0], t);
            else fold_computed(job, &machine, totals, t);
        }
        if (job->decisive >= 0 && *(uint8_t *)totals[0].values == job->decisive)
            atomic_store_explicit(&job->decided, true, memory_order_relaxed);
        for (int r = 0; r < job->count; r++) {
            merge_copies(job->folds[r], totals[r], t.width, job->abreast);
            if (parts == 1) finish(job, r, t.x + inner * t.z, totals[r], t.width * t.group);
            else keep_part(job, r, t.x + inner * (at.n[1] + parts * t.z), totals[r], t.width);
        }
    }
}

// The range counts results.
static void merge_parts(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    dim_t inner = job->reduction->inner, parts = job->tasks.n[1];
    for (dim_t width; begin < end; begin += width) {
        dim_t x = begin % inner;
        width = MINIMUM(MINIMUM(inner - x, end - begin), STRIP);
        for (int r = 0; r < job->count; r++) {
            const Fold *fold = job->folds[r];
            Totals totals = totals_at(fold, job->partial[r], (begin - x) * parts + x);
            for (dim_t part = 1; part < parts; part++)
                fold->merge(totals, totals_at(fold, totals, inner * part), width);
            finish(job, r, begin, totals, width);
        }
    }
}

// The value that settles the one total of a comparison's least or greatest result, or -1.
static int decisive_value(const Program *program, const Reduction *reduction) {
    Reducer reducer = reduction->results[0].reducer;
    const Instruction *last = &program->code[program->results[0]];
    if (last->op == OP_TO_U8) last = &program->code[last->operands[0]];
    if (program->result_count > 1 || reduction->inner * reduction->outer > 1 ||
        !gives_truth(last->op)) {
        return -1;
    }
    return reducer == REDUCE_MAX ? 1 : reducer == REDUCE_MIN ? 0 : -1;
}

// Rows that follow one another can be taken for one, which is long enough for vectors. It has whole
// blocks where it can.
static dim_t rows_abreast(const Job *job) {
    enum { FEWEST_ROWS = 8 };
    dim_t inner = job->reduction->inner;
    if (inner == 1 || job->stored.pitch != inner) return 1;
    if (job->reduction->results[0].positions && !job->stored.memory) return 1;
    dim_t rows = MINIMUM(MINIMUM(WIDE_ROW, STRIP / job->count) / inner, job->part / FEWEST_ROWS);
    dim_t unit = BLOCK / MINIMUM(inner & -inner, BLOCK);
    if (rows > unit) rows -= rows % unit;
    return rows * inner >= (job->stored.memory ? BLOCK : LONG_ROW) ? MAXIMUM(rows, 1) : 1;
}

static void cut_tasks(Job *job) {
    dim_t inner = job->reduction->inner, length = job->reduction->length, most = STRIP / job->count;
    job->strip = DIVIDE_UP(inner, DIVIDE_UP(inner, most));
    // A few long tasks would not share out evenly.
    bool is_small = inner * length * job->reduction->outer < (dim_t)16 * TASK_ELEMENTS;
    dim_t least = is_small ? LEAST_PART / 4 : LEAST_PART;
    dim_t parts = DIVIDE_UP(length, MAXIMUM(TASK_ELEMENTS / job->strip, least));
    job->part = MINIMUM(length, ROUND_UP(DIVIDE_UP(length, parts), BLOCK));
    job->group = MAXIMUM(MINIMUM(TASK_ELEMENTS / (inner * length), most / inner), 1);
    parts = DIVIDE_UP(length, job->part);
    job->abreast = rows_abreast(job);
    if (job->abreast > 1) job->group = 1;
    // A column's terms keep their order in a strip of any width.
    if (job->abreast == 1 && job->strip * job->part > 2 * (dim_t)TASK_ELEMENTS) {
        dim_t unit = ROUND_UP(MAXIMUM(TASK_ELEMENTS / job->part, LONG_ROW), BLOCK);
        job->strip = pool_piece(inner, job->strip, unit, parts * job->reduction->outer);
    }
    job->tasks = shape_of(DIVIDE_UP(inner, job->strip), parts,
                          DIVIDE_UP(job->reduction->outer, job->group), 1);
}

// Whether the first elements decide a test of all or any. If so, its result has been written.
static bool is_decided_early(Job *job) {
    if (job->decisive < 0 || job->tasks.n[1] == 1) return false;
    dim_t part = job->part, parts = job->tasks.n[1];
    job->part = FIRST_LOOK, job->tasks.n[1] = 1;
    run_tasks(job, 0, 1);
    job->part = part, job->tasks.n[1] = parts;
    return job->decided;
}

static void run_job(Call *call, Job *job, int steps) {
    dim_t results = job->reduction->inner * job->reduction->outer, parts = job->tasks.n[1];
    bool locates = job->reduction->results[0].positions;
    for (int r = 0; r < job->count && parts > 1; r++) {
        size_t count = (size_t)(results * parts);
        size_t bytes = ROUND_UP(count * (size_t)job->folds[r]->total_size, sizeof(uint32_t));
        Buffer *workspace = buffer_workspace(call, bytes + locates * count * sizeof(uint32_t));
        if (!workspace) return;
        job->partial[r] = (Totals){workspace->memory,
                                   locates ? (void *)((char *)workspace->memory + bytes) : NULL};
    }
    dim_t cost = job->strip * job->part * job->group * DIVIDE_UP(steps, 3);
    parallel_for(shape_elements(job->tasks), grain_for(cost), run_tasks, job);
    if (parts > 1)
        parallel_for(results, ROUND_UP(grain_for(parts * job->count), BLOCK / 2), merge_parts, job);
}

void backend_reduce(Call *call, const Program *program, const Reduction *reduction) {
    dim_t inner = reduction->inner, row = inner == 1 ? reduction->length : inner;
    Job job;
    job.reduction = reduction;
    job.count = program->result_count;
    job.decisive = decisive_value(program, reduction);
    atomic_init(&job.decided, false);
    for (int r = 0; r < job.count; r++) {
        af_dtype type = program_result_type(program, r);
        job.folds[r] = fold_for(type, reduction->results[r].reducer);
        job.sizes[r] = type_size(type);
    }
    job.stored = stored_rows(program, reduction->results[0].reducer, row);
    cut_tasks(&job);
    PlanMode mode = inner == 1 ? PLAN_ALONG : PLAN_ACROSS;
    if (reduction->results[0].positions || row * job.abreast < LONG_ROW) mode = PLAN_READ;
    if (!job.stored.memory) plan_make(&job.plan, program, mode, reduction->results);
    if (!is_decided_early(&job)) run_job(call, &job, program->length);
    if (!job.stored.memory) plan_end(&job.plan);
}
