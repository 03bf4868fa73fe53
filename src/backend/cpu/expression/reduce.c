// Reductions. The work is cut by shape alone, so results do not depend on the number of threads.
#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/simd/folds.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"

enum {
    STRIP = 4096,            // the most totals that one task keeps
    TASK_ELEMENTS = 1 << 16, // about what one task reads
    SHORT_ROW = 24,
    FEW_ROWS = 8,
    TURNED_BYTES = 8192,
    LEAST_PART = 256, // keeps the partial totals small beside the input
};

// A task takes a strip of the inner dimension, a part of the length, and a group of the outer
// dimension. Groups exceed 1 only where there is one strip and one part.
typedef struct {
    Plan plan;
    const Reduction *reduction;
    const Fold *fold;
    int size;
    dim_t strip, part, group;
    const char *stored; // the input, where it lies in evenly spaced rows; else null
    dim_t pitch;        // from one of those rows to the next
    Shape tasks;
    Totals partial; // inner x parts x outer, where there are several parts
} Job;

static Totals totals_at(const Job *job, Totals totals, dim_t index) {
    return (Totals){(char *)totals.values + index * job->fold->total_size,
                    totals.positions + index};
}

static void finish(const Job *job, dim_t index, Totals totals, dim_t count) {
    const Reduction *reduction = job->reduction;
    uint32_t *positions = reduction->results[0].positions
                              ? (uint32_t *)reduction->results[0].positions->memory + index
                              : NULL;
    job->fold->finish((char *)reduction->results[0].values->memory + index * job->size, positions,
                      totals, count);
}

// Folds each row into a total of its own. Short rows are turned first, so that a vector's lanes
// take one row each.
static void fold_rows(const Job *job, Totals totals, const char *in, dim_t width, dim_t rows,
                      dim_t pitch, dim_t first) {
    alignas(64) char turned[TURNED_BYTES];
    if (width > SHORT_ROW || rows < FEW_ROWS) {
        job->fold->along(totals, in, width, rows, pitch, first);
        return;
    }
    dim_t most = TURNED_BYTES / (width * job->size) / FEW_ROWS * FEW_ROWS;
    for (dim_t y = 0; y < rows; y += most) {
        dim_t count = MINIMUM(most, rows - y);
        mover_for(job->size)->transpose(turned, count, in + y * pitch * job->size, pitch, count,
                                        width);
        job->fold->across(totals_at(job, totals, y), turned, count, width, count, first);
    }
}

// Folds the elements at the linear positions from `position` to `end` into the totals, of which the
// first stands for the result at `base`.
static void consume(const Job *job, Machine *machine, Totals totals, dim_t base, dim_t position,
                    dim_t end) {
    dim_t inner = job->reduction->inner, length = job->reduction->length;
    bool along = inner == 1;
    Shape dims = along ? shape_of(length, job->reduction->outer, 1, 1)
                       : shape_of(inner, length, job->reduction->outer, 1);
    Shape at = walk_locate(dims, position);
    // A computed tile takes whole rows where it can.
    dim_t most = end - position, row = dims.n[0];
    if (row <= job->plan.tile / 4) most = job->plan.tile / row * row;
    while (position < end) {
        const void *tile;
        dim_t count = machine_read(machine, position, MINIMUM(end, position + most), &tile);
        for (dim_t done = 0; done < count;) {
            Rectangle part = walk_next(dims, &at, count - done);
            const dim_t *n = part.at.n;
            Totals these = totals_at(job, totals, (along ? n[1] : n[0] + n[2] * inner) - base);
            const char *in = (const char *)tile + done * job->size;
            if (along) fold_rows(job, these, in, part.width, part.rows, part.width, n[0]);
            else job->fold->across(these, in, part.width, part.rows, part.width, n[1]);
            done += part.width * part.rows;
        }
        position += count;
    }
}

static void run_tasks(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    dim_t inner = job->reduction->inner, length = job->reduction->length, parts = job->tasks.n[1];
    Machine machine;
    machine_start(&machine, &job->plan);
    alignas(64) af_cdouble values[STRIP];
    uint32_t positions[STRIP];
    for (dim_t task = begin; task < end; task++) {
        Shape at = walk_locate(job->tasks, task);
        dim_t x = at.n[0] * job->strip, k = at.n[1] * job->part, outer = at.n[2] * job->group;
        dim_t width = MINIMUM(job->strip, inner - x), rows = MINIMUM(job->part, length - k);
        dim_t group = MINIMUM(job->group, job->reduction->outer - outer), base = x + inner * outer;
        Totals totals = {values, positions};
        if (parts > 1) totals = totals_at(job, job->partial, x + inner * (at.n[1] + parts * outer));

        job->fold->start(totals, width * group);
        if (!job->stored) {
            dim_t position = x + inner * (k + length * outer);
            dim_t runs = width == inner ? 1 : rows, run = width * rows * group / runs;
            for (; runs > 0; runs--, position += inner)
                consume(job, &machine, totals, base, position, position + run);
        } else if (inner == 1) {
            const char *in = job->stored + (k + job->pitch * outer) * job->size;
            fold_rows(job, totals, in, rows, group, job->pitch, k);
        } else {
            for (dim_t g = 0; g < group; g++) {
                const char *in =
                    job->stored + (x + job->pitch * (k + length * (outer + g))) * job->size;
                job->fold->across(totals_at(job, totals, g * inner), in, width, rows, job->pitch,
                                  k);
            }
        }
        if (parts == 1) finish(job, base, totals, width * group);
    }
}

static void merge_parts(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    dim_t inner = job->reduction->inner, parts = job->tasks.n[1];
    for (dim_t outer = begin; outer < end; outer++) {
        Totals totals = totals_at(job, job->partial, inner * parts * outer);
        for (dim_t part = 1; part < parts; part++) {
            job->fold->merge(totals, totals_at(job, totals, inner * part), inner);
        }
        finish(job, inner * outer, totals, inner);
    }
}

// A stored array or a block of one is folded where it lies, many rows at a time.
static void find_rows(Job *job, const Program *program, dim_t row) {
    const Layout *input = &program->inputs[0];
    bool in_rows = program->code[program->results[0]].op == OP_LOAD && input->strides.n[0] == 1 &&
                   (program->rank == 1 || (program->rank == 2 && program->dims.n[0] == row));
    job->stored = in_rows ? layout_address(input, (Shape){{0}}, job->size) : NULL;
    job->pitch = in_rows && program->rank == 2 ? input->strides.n[1] : row;
}

void backend_reduce(Call *call, const Program *program, const Reduction *reduction) {
    af_dtype type = program_result_type(program, 0);
    dim_t inner = reduction->inner, length = reduction->length, outer = reduction->outer;
    Job job;
    plan_make(&job.plan, program);
    job.reduction = reduction;
    job.fold = ISA_CHOSEN(Folds, folds)->folds[type][reduction->results[0].reducer];
    job.size = type_size(type);
    find_rows(&job, program, inner == 1 ? length : inner);
    dim_t strips = DIVIDE_UP(inner, STRIP);
    job.strip = DIVIDE_UP(inner, strips);
    dim_t parts = DIVIDE_UP(length, MAXIMUM(TASK_ELEMENTS / job.strip, LEAST_PART));
    job.part = MINIMUM(length, ROUND_UP(DIVIDE_UP(length, parts), BLOCK));
    parts = DIVIDE_UP(length, job.part);
    job.group = MAXIMUM(MINIMUM(TASK_ELEMENTS / (inner * length), STRIP / inner), 1);
    job.tasks = shape_of(DIVIDE_UP(inner, job.strip), parts, DIVIDE_UP(outer, job.group), 1);
    if (parts > 1) {
        size_t count = (size_t)(inner * parts * outer);
        size_t value_bytes = ROUND_UP(count * (size_t)job.fold->total_size, sizeof(uint32_t));
        Buffer *workspace = buffer_workspace(call, value_bytes + count * sizeof(uint32_t));
        if (!workspace) return;
        job.partial =
            (Totals){workspace->memory, (void *)((char *)workspace->memory + value_bytes)};
    }
    dim_t grain = grain_for(job.strip * job.part * job.group);
    parallel_for(shape_elements(job.tasks), grain, run_tasks, &job);
    if (parts > 1) parallel_for(outer, grain_for(inner * parts), merge_parts, &job);
}
