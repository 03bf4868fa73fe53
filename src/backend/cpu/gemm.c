// Matrix products. Complex ones, and real ones that are large on every side, go to OpenBLAS. The
// rest are cut up for the pool, because there OpenBLAS spends its time copying and waking threads.
#include "backend/cpu/pool.h"
#include "backend/cpu/scratch.h"
#include "backend/cpu/simd/products.h"
#include "backend/cpu/walk.h"
#include "backend/host/blas.h"
#include "backend/interface/backend.h"

enum {
    LARGE_SIDE = 512,
    LEAST_NARROW = 1 << 15, // elements; a smaller matrix is read from the cache in any order
    PART_WORK = 1 << 20,    // the multiplications that a part of the sums is worth
    MOST_PARTS = 64,
    PARTIAL_ELEMENTS = 1 << 16, // in all the parts' results together
};

static Shape batch_at(const Gemm *gemm, dim_t batch) {
    return shape_of(0, 0, batch % gemm->batches[0], batch / gemm->batches[0]);
}

static BlasMatrix blas_matrix(const Gemm *gemm, const Layout *layout, af_mat_prop op, Shape at) {
    return (BlasMatrix){layout_address(layout, at, type_size(gemm->type)),
                        (int)layout->strides.n[1],
                        op == AF_MAT_TRANS ? CblasTrans : blas_adjoint(gemm->type, op)};
}

static void blas_gemm(const Gemm *g, Shape at) {
    blas_multiply(g->type, (int)g->m, (int)g->n, (int)g->k, g->alpha,
                  blas_matrix(g, &g->a, g->op_a, at), blas_matrix(g, &g->b, g->op_b, at), g->beta,
                  blas_matrix(g, &g->c, AF_MAT_NONE, at));
}

// A task is a block of the result, for one part of the sums and one batch.
typedef struct {
    const Gemm *gemm;
    const Multiplier *multiplier;
    void (*narrow)(const Product *product, void *packed); // or null
    int size, a_size, panel_bytes;
    bool swapped;  // a few rows of results are computed as their transpose
    Product whole; // without its addresses
    Shape tasks;
    dim_t rows, columns, terms; // of a task
    char *partial;              // where there are several parts, the result of each
} Job;

static Operand operand_of(const Layout *layout, bool transposed) {
    dim_t pitch = layout->strides.n[1];
    return (Operand){NULL, transposed ? pitch : 1, transposed ? 1 : pitch};
}

static void run_task(const void *context, dim_t task, void *packed) {
    const Job *job = context;
    const Gemm *gemm = job->gemm;
    Shape at = walk_locate(job->tasks, task), batch = batch_at(gemm, at.n[3]);
    dim_t i = at.n[0] * job->rows, j = at.n[1] * job->columns, k = at.n[2] * job->terms;
    Product p = job->whole;
    p.a.data = layout_address(job->swapped ? &gemm->b : &gemm->a, batch, job->a_size);
    p.b.data = layout_address(job->swapped ? &gemm->a : &gemm->b, batch, job->size);
    p.c = layout_address(&gemm->c, batch, job->size);
    if (job->partial) {
        p.c = job->partial + at.n[2] * p.m * p.n * job->size;
        p.beta = 0;
    }
    p.a.data += (i * p.a.down + k * p.a.over) * job->a_size;
    p.b.data += (k * p.b.down + j * p.b.over) * job->size;
    p.c += (i * p.c_down + j * p.c_pitch) * job->size;
    p.m = MINIMUM(job->rows, p.m - i);
    p.n = MINIMUM(job->columns, p.n - j);
    p.k = MINIMUM(job->terms, p.k - k);
    (job->narrow ? job->narrow : job->multiplier->matrix)(&p, packed);
}

static Product transposed(Product p) {
    return (Product){p.n,
                     p.m,
                     p.k,
                     p.alpha,
                     p.beta,
                     {NULL, p.b.over, p.b.down},
                     {NULL, p.a.over, p.a.down},
                     .c_down = p.c_pitch,
                     .c_pitch = p.c_down};
}

// Whether reading `a` in order matters more than keeping a block of the result in registers.
static bool is_narrow(const Product *p) {
    if (p->n == 1) return true;
    if (p->m <= p->n || p->m * p->k < LEAST_NARROW) return false;
    // A dot product ends in a sum across a vector, and a sum of columns in a pass over the result.
    return p->a.over == 1 ? p->n <= 8 && p->k >= 32 * p->n : p->n <= 16 && p->m >= 64 && p->k >= 32;
}

static void describe(Job *job) {
    const Gemm *gemm = job->gemm;
    bool single = gemm->type == f32;
    const Multipliers *multipliers = ISA_CHOSEN(Multipliers, multipliers);
    job->multiplier = single ? &multipliers->in_single : &multipliers->in_double;
    job->size = type_size(gemm->type);
    job->panel_bytes = multipliers->panel_bytes;
    Product *p = &job->whole;
    *p = (Product){gemm->m,
                   gemm->n,
                   gemm->k,
                   single ? gemm->alpha.f32 : gemm->alpha.f64,
                   single ? gemm->beta.f32 : gemm->beta.f64,
                   operand_of(&gemm->a, gemm->op_a),
                   operand_of(&gemm->b, gemm->op_b),
                   .c_down = 1,
                   .c_pitch = gemm->m};
    bool half = gemm->half_a || gemm->half_b;
    Product other = transposed(*p);
    job->swapped = half ? gemm->half_b : p->m < p->n && is_narrow(&other);
    if (job->swapped) *p = other;
    job->a_size = half ? type_size(f16) : job->size;
    if (!half && !is_narrow(p)) return;
    const NarrowMultipliers *all = ISA_CHOSEN(NarrowMultipliers, narrow_multipliers);
    const NarrowMultiplier *narrow = half     ? &all->of_half
                                     : single ? &all->of_single
                                              : &all->of_double;
    job->narrow = p->a.over == 1 && (p->a.down != 1 || p->m == 1) ? narrow->rows : narrow->columns;
}

// The length of each of at least `count` near-equal pieces, in whole units.
static dim_t piece_of(dim_t length, dim_t count, dim_t unit) {
    return ROUND_UP(DIVIDE_UP(length, count), unit);
}

// Only the parts of the sums bear on rounding, and they depend on the shape alone.
static void divide(Job *job, dim_t batches) {
    const Product *p = &job->whole;
    dim_t results = p->m * p->n, weight = job->narrow ? DIVIDE_UP(8, p->n) : 1;
    dim_t parts = MINIMUM(PARTIAL_ELEMENTS / results, p->k / PRODUCT_DEPTH);
    parts = batches > 1 || !parts ? 1 : MINIMUM(parts, results * p->k * weight / PART_WORK);
    job->terms = piece_of(p->k, MINIMUM(MAXIMUM(parts, 1), MOST_PARTS), 16);
    parts = DIVIDE_UP(p->k, job->terms);

    dim_t threads = pool_threads(), wanted = DIVIDE_UP(threads, parts * batches);
    dim_t panel = job->panel_bytes / job->size;
    dim_t most = (job->narrow ? PRODUCT_SUM_BYTES / MAXIMUM(p->n, 2) : PRODUCT_BLOCK_BYTES) /
                 job->size / panel * panel;
    // Each block of columns copies its rows of a again, so rows are cut first unless they are few.
    dim_t down = MAXIMUM(DIVIDE_UP(p->m, most), p->n < 8 * p->m ? wanted : 1);
    job->rows = piece_of(p->m, down > 1 ? ROUND_UP(down, wanted) : 1, panel);
    down = DIVIDE_UP(p->m, job->rows);
    dim_t across = MAXIMUM(DIVIDE_UP(wanted, down), p->n / (512 * PRODUCT_COLUMNS));
    job->columns = job->narrow ? p->n : piece_of(p->n, across, PRODUCT_COLUMNS);
    job->tasks = shape_of(down, DIVIDE_UP(p->n, job->columns), parts, batches);
}

static size_t packed_bytes(const Job *job) {
    const Product *p = &job->whole;
    if (!job->narrow)
        return (job->rows * job->size + 2 * job->panel_bytes) * MINIMUM(p->k, PRODUCT_DEPTH);
    if (p->a.over != 1 || p->b.down == 1) return 0;
    return MINIMUM(p->k, product_row_terms(p->n)) * p->n * job->size;
}

void backend_gemm(Call *call, const Gemm *gemm) {
    dim_t batches = gemm->batches[0] * gemm->batches[1];
    if (type_is(gemm->type, KIND_COMPLEX) ||
        MINIMUM(MINIMUM(gemm->m, gemm->n), gemm->k) > LARGE_SIDE) {
        // OpenBLAS has threads of its own, so it is called from outside the pool.
        for (dim_t batch = 0; batch < batches; batch++) blas_gemm(gemm, batch_at(gemm, batch));
        return;
    }
    Job job = {gemm};
    describe(&job);
    divide(&job, batches);
    Product p = job.whole;
    int mark = call_mark(call);
    if (job.tasks.n[2] > 1) {
        const Buffer *partial = buffer_workspace(call, job.tasks.n[2] * p.m * p.n * job.size);
        if (!partial) return;
        job.partial = partial->memory;
    }
    dim_t work = MINIMUM(job.rows, p.m) * MINIMUM(job.columns, p.n) * MINIMUM(job.terms, p.k);
    dim_t cost = 16 + work / (job.narrow ? MINIMUM(2 * p.n, 6) : 6);
    parallel_with_scratch(call, shape_elements(job.tasks), cost, packed_bytes(&job), run_task,
                          &job);
    if (job.partial && !call->error) {
        if (job.swapped) p = transposed(p);
        p.a.data = job.partial;
        p.k = job.tasks.n[2];
        p.c = layout_address(&gemm->c, batch_at(gemm, 0), job.size);
        job.multiplier->total(&p);
    }
    call_unwind(call, mark);
}
