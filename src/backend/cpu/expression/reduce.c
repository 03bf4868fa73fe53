// Reductions. Lines are cut by shape alone, so results do not depend on the number of threads.
#include <string.h>

#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

enum {
    STRIP = 4096,            // the most totals that one task keeps, for all the results
    TASK_ELEMENTS = 1 << 16, // about what one task reads
    LEAST_PART = 256,        // keeps the partial totals small beside the input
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
    const char *stored; // the input, where it lies in evenly spaced rows; else null
    dim_t pitch;        // from one of those rows to the next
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

static void fold_stored(const Job *job, Totals totals, Task t) {
    const Fold *fold = job->folds[0];
    int size = job->sizes[0];
    if (job->reduction->inner == 1) {
        const char *in = job->stored + (t.k + job->pitch * t.z) * size;
        fold_rows(fold, size, totals, in, t.rows, t.group, job->pitch, t.k);
        return;
    }
    for (dim_t g = 0; g < t.group; g++) {
        dim_t first = t.x + job->pitch * (t.k + job->reduction->length * (t.z + g));
        fold->across(totals_at(fold, totals, g * t.width), job->stored + first * size, t.width,
                     t.rows, job->pitch, t.k);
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
            for (dim_t y = 0; y < t.rows; y++, position += inner)
                fold_across(job, machine, totals, g * inner, position, position + t.width);
        }
    } else {
        dim_t runs = t.width == inner ? 1 : t.rows, run = t.width * t.rows * t.group / runs;
        for (; runs > 0; runs--, position += inner)
            read_rows(job, machine, totals, t.x + inner * t.z, position, position + run);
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
    if (!job->stored) machine_start(&machine, &job->plan, arena);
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
            job->folds[r]->start(totals[r], t.width * t.group);
        }
        if (!atomic_load_explicit(&job->decided, memory_order_relaxed)) {
            if (job->stored) fold_stored(job, totals[0], t);
            else fold_computed(job, &machine, totals, t);
        }
        if (job->decisive >= 0 && *(uint8_t *)totals[0].values == job->decisive)
            atomic_store_explicit(&job->decided, true, memory_order_relaxed);
        for (int r = 0; r < job->count; r++) {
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

// A stored array or a block of one is folded where it lies, many rows at a time.
static void find_rows(Job *job, const Program *program, dim_t row) {
    const Layout *input = &program->inputs[0];
    bool in_rows = program->length == 1 && job->count == 1 && program->code[0].op == OP_LOAD &&
                   !program->wrapped_inputs && input->strides.n[0] == 1 &&
                   (program->rank == 1 || (program->rank == 2 && program->dims.n[0] == row));
    job->stored = in_rows ? layout_address(input, (Shape){{0}}, job->sizes[0]) : NULL;
    job->pitch = in_rows && program->rank == 2 ? input->strides.n[1] : row;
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

static void cut_tasks(Job *job) {
    dim_t inner = job->reduction->inner, length = job->reduction->length, most = STRIP / job->count;
    job->strip = DIVIDE_UP(inner, DIVIDE_UP(inner, most));
    dim_t parts = DIVIDE_UP(length, MAXIMUM(TASK_ELEMENTS / job->strip, LEAST_PART));
    job->part = MINIMUM(length, ROUND_UP(DIVIDE_UP(length, parts), BLOCK));
    job->group = MAXIMUM(MINIMUM(TASK_ELEMENTS / (inner * length), most / inner), 1);
    parts = DIVIDE_UP(length, job->part);
    // A column's terms keep their order in a strip of any width.
    if (job->strip * job->part > 2 * (dim_t)TASK_ELEMENTS) {
        dim_t unit = ROUND_UP(MAXIMUM(TASK_ELEMENTS / job->part, LONG_ROW), BLOCK);
        job->strip = pool_piece(inner, job->strip, unit, parts * job->reduction->outer);
    }
    job->tasks = shape_of(DIVIDE_UP(inner, job->strip), parts,
                          DIVIDE_UP(job->reduction->outer, job->group), 1);
}

void backend_reduce(Call *call, const Program *program, const Reduction *reduction) {
    dim_t inner = reduction->inner, row = inner == 1 ? reduction->length : inner;
    bool locates = reduction->results[0].positions;
    Job job;
    job.reduction = reduction;
    job.count = program->result_count;
    job.decisive = decisive_value(program, reduction);
    atomic_init(&job.decided, false);
    cut_tasks(&job);
    dim_t parts = job.tasks.n[1];
    for (int r = 0; r < job.count; r++) {
        af_dtype type = program_result_type(program, r);
        job.folds[r] = fold_for(type, reduction->results[r].reducer);
        job.sizes[r] = type_size(type);
        if (parts == 1) continue;
        size_t count = (size_t)(inner * parts * reduction->outer);
        size_t bytes = ROUND_UP(count * (size_t)job.folds[r]->total_size, sizeof(uint32_t));
        Buffer *workspace = buffer_workspace(call, bytes + locates * count * sizeof(uint32_t));
        if (!workspace) return;
        job.partial[r] = (Totals){workspace->memory,
                                  locates ? (void *)((char *)workspace->memory + bytes) : NULL};
    }
    find_rows(&job, program, row);
    PlanMode mode = locates || row < LONG_ROW ? PLAN_READ : inner == 1 ? PLAN_ALONG : PLAN_ACROSS;
    if (!job.stored) plan_make(&job.plan, program, mode, reduction->results);
    dim_t cost = job.strip * job.part * job.group * DIVIDE_UP(program->length, 3);
    parallel_for(shape_elements(job.tasks), grain_for(cost), run_tasks, &job);
    if (parts > 1) {
        parallel_for(inner * reduction->outer, ROUND_UP(grain_for(parts * job.count), BLOCK / 2),
                     merge_parts, &job);
    }
    if (!job.stored) plan_end(&job.plan);
}
