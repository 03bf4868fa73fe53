// Matrix products, cut up for the pool and the kernels in simd/. Only the parts of the sums bear on
// rounding, so the blocks of the result are free to follow the number of threads.
#include "backend/cpu/gemm.h"

#include "backend/cpu/scratch.h"
#include "backend/cpu/simd/products.h"
#include "backend/cpu/walk.h"
#include "backend/interface/backend.h"

enum {
    LARGE_SIDE = 512,
    MANY_COLUMNS = 96,      // that repay a block of a which fills the second-level cache
    LEAST_NARROW = 1 << 15, // elements; a smaller matrix is read from the cache in any order
    FEW_DOTS = 24,       // along each side of the result: copying a would take longer than they do,
    LONG_DOT = 96,       // if they are so long
    PART_WORK = 1 << 20, // the multiplications that a part of the sums is worth
    MOST_PARTS = 64,
    PARTIAL_ELEMENTS = 1 << 16, // in all the parts' results together
};

static Shape batch_at(const Gemm *gemm, dim_t batch) {
    return shape_of(0, 0, batch % gemm->batches[0], batch / gemm->batches[0]);
}

static Submatrix matrix_at(af_dtype type, const Layout *layout, Shape batch, af_mat_prop op,
                           dim_t rows, dim_t columns) {
    return (Submatrix){type, (int)(op ? columns : rows), (int)(op ? rows : columns),
                       (int)layout->strides.n[1], layout_address(layout, batch, type_size(type))};
}

// One operand of a product in f32 may be f16.
static Multiplication multiplication_at(const Gemm *g, dim_t batch) {
    Shape at = batch_at(g, batch);
    return (Multiplication){matrix_at(g->type, &g->c, at, AF_MAT_NONE, g->m, g->n),
                            matrix_at(g->half_a ? f16 : g->type, &g->a, at, g->op_a, g->m, g->k),
                            matrix_at(g->half_b ? f16 : g->type, &g->b, at, g->op_b, g->k, g->n),
                            g->op_a,
                            g->op_b,
                            g->alpha,
                            g->beta};
}

// A task is a block of the result, for one part of the sums and one batch.
typedef struct {
    const Gemm *batches; // or null
    const Multiplier *multiplier;
    void (*kernel)(const Product *product, void *packed);
    int size, a_size;
    int reals; // in an element
    bool narrow;
    bool swapped;  // a few rows of results are computed as their transpose
    Product whole; // of the first batch
    Shape tasks;
    dim_t rows, columns, terms; // of a task
    char *partial;              // where there are several parts, the result of each
} Job;

static const Multipliers *multipliers(void) { return ISA_CHOSEN(Multipliers, multipliers); }

static const Multiplier *multiplier_for(af_dtype type) {
    return type_is_double(type) ? &multipliers()->in_double : &multipliers()->in_single;
}

static Operand operand_of(Submatrix a, bool transposed) {
    return (Operand){a.at, transposed ? a.pitch : 1, transposed ? 1 : a.pitch};
}

static void run_task(const void *context, dim_t task, void *packed) {
    const Job *job = context;
    Shape at = task ? walk_locate(job->tasks, task) : (Shape){0};
    dim_t i = at.n[0] * job->rows, j = at.n[1] * job->columns, k = at.n[2] * job->terms;
    Product p = job->whole;
    if (at.n[3]) {
        const Gemm *gemm = job->batches;
        Shape batch = batch_at(gemm, at.n[3]);
        p.a.data = layout_address(job->swapped ? &gemm->b : &gemm->a, batch, job->a_size);
        p.b.data = layout_address(job->swapped ? &gemm->a : &gemm->b, batch, job->size);
        p.c = layout_address(&gemm->c, batch, job->size);
    }
    if (job->partial) {
        p.c = job->partial + at.n[2] * p.m * p.n * job->size;
        p.c_down = job->swapped ? p.n : 1;
        p.c_pitch = job->swapped ? 1 : p.m;
        p.beta = 0;
    }
    p.a.data += (i * p.a.down + k * p.a.over) * job->a_size;
    p.b.data += (k * p.b.down + j * p.b.over) * job->size;
    p.c += (i * p.c_down + j * p.c_pitch) * job->size;
    p.m = MINIMUM(job->rows, p.m - i);
    p.n = MINIMUM(job->columns, p.n - j);
    p.k = MINIMUM(job->terms, p.k - k);
    job->kernel(&p, packed);
}

static Product transposed(Product p) {
    return (Product){p.n,
                     p.m,
                     p.k,
                     p.alpha,
                     p.beta,
                     {p.b.data, p.b.over, p.b.down},
                     {p.a.data, p.a.over, p.a.down},
                     p.c,
                     .c_down = p.c_pitch,
                     .c_pitch = p.c_down};
}

// Whether reading `a` in order matters more than keeping a block of the result in registers.
static bool is_narrow(const Product *p) {
    if (p->n == 1) return true;
    if (p->a.over == 1 && p->b.down == 1 && MAXIMUM(p->m, p->n) <= FEW_DOTS)
        return p->k >= LONG_DOT;
    if (p->m <= p->n || p->m * p->k < LEAST_NARROW) return false;
    // A dot product ends in a sum across a vector, and a sum of columns in a pass over the result.
    return p->a.over == 1 ? p->n <= 8 && p->k >= 32 * p->n : p->n <= 16 && p->m >= 64 && p->k >= 32;
}

static void describe(Job *job, const Multiplication *product) {
    af_dtype type = product->c.type;
    af_cdouble alpha = scalar_to_complex(type, product->alpha);
    af_cdouble beta = scalar_to_complex(type, product->beta);
    job->multiplier = multiplier_for(type);
    job->a_size = job->size = type_size(type);
    job->reals = type_is(type, KIND_COMPLEX) ? 2 : 1;
    job->kernel = job->multiplier->matrix[job->reals == 2];
    Product *p = &job->whole;
    *p = (Product){product->c.rows,
                   product->c.columns,
                   multiplication_terms(product),
                   alpha.real,
                   beta.imag != 0 ? 1 : beta.real,
                   operand_of(product->a, product->op_a),
                   operand_of(product->b, product->op_b),
                   product->c.at,
                   .c_down = 1,
                   .c_pitch = product->c.pitch,
                   .alpha_imag = alpha.imag,
                   .conjugate_a = product->op_a == AF_MAT_CTRANS,
                   .conjugate_b = product->op_b == AF_MAT_CTRANS};
    if (job->reals == 2) return;
    bool half = product->a.type == f16 || product->b.type == f16;
    Product other = transposed(*p);
    job->swapped = half ? product->b.type == f16 : p->m < p->n && is_narrow(&other);
    if (job->swapped) *p = other;
    if (half) job->a_size = type_size(f16);
    job->narrow = half || is_narrow(p);
    if (!job->narrow) return;
    const NarrowMultipliers *all = ISA_CHOSEN(NarrowMultipliers, narrow_multipliers);
    const NarrowMultiplier *narrow = half          ? &all->of_half
                                     : type == f32 ? &all->of_single
                                                   : &all->of_double;
    job->kernel = p->a.over == 1 && (p->a.down != 1 || p->m == 1) ? narrow->rows : narrow->columns;
}

// The length of each of at least `count` near-equal pieces, in whole units.
static dim_t piece_of(dim_t length, dim_t count, dim_t unit) {
    return ROUND_UP(DIVIDE_UP(length, count), unit);
}

static dim_t large_block_bytes(void) {
    return MAXIMUM(PRODUCT_LARGE_PANELS * multipliers()->panel_bytes, PRODUCT_BLOCK_BYTES);
}

// How many blocks to cut each of so many results into: enough for all threads, and two where
// the last round of tasks would otherwise leave a quarter of their time idle.
static dim_t blocks_wanted(dim_t results) {
    dim_t threads = pool_free_threads();
    if (results <= threads) return DIVIDE_UP(threads, results);
    return 4 * results <= 3 * ROUND_UP(results, threads) ? 2 : 1;
}

// The parts of the sums depend on the shape alone.
static void divide(Job *job, dim_t batches) {
    const Product *p = &job->whole;
    // A result that is smaller than the kernel's registers costs as much as one that fills them.
    dim_t results = p->m * p->n, weight = job->narrow ? DIVIDE_UP(8, p->n) : DIVIDE_UP(64, results);
    // Rows that are read in order stream from memory only if their parts are long.
    dim_t least = job->narrow && p->a.over == 1 ? 16 * PRODUCT_DEPTH : PRODUCT_DEPTH;
    dim_t parts = MINIMUM(PARTIAL_ELEMENTS / results, p->k / least);
    parts = batches > 1 || !parts ? 1 : MINIMUM(parts, results * p->k * weight / PART_WORK);
    job->terms = piece_of(p->k, MINIMUM(MAXIMUM(parts, 1), MOST_PARTS), 16);
    parts = DIVIDE_UP(p->k, job->terms);

    dim_t wanted = blocks_wanted(parts * batches);
    dim_t panel = multipliers()->panel_bytes / job->size;
    dim_t bytes = job->narrow            ? PRODUCT_SUM_BYTES / MAXIMUM(p->n, 2)
                  : p->n >= MANY_COLUMNS ? large_block_bytes()
                                         : PRODUCT_BLOCK_BYTES;
    dim_t most = bytes / job->size / panel * panel, down = DIVIDE_UP(p->m, most), across = 1;
    if (!job->narrow && p->m >= LARGE_SIDE) {
        // Low blocks would read b too often, so whole rounds of tasks are made up by columns too.
        while (down * across % wanted && across < p->n / (2 * MANY_COLUMNS)) across++;
    }
    // Each block of columns copies its rows of a again, so rows are cut first unless they are few.
    if (down * across % wanted && (down > 1 || p->n < 8 * p->m)) {
        across = MINIMUM(across, MAXIMUM(wanted / down, 1));
        down = ROUND_UP(down, DIVIDE_UP(wanted, across));
    }
    job->rows = piece_of(p->m, down, panel);
    down = DIVIDE_UP(p->m, job->rows);
    across = MAXIMUM(across, MAXIMUM(DIVIDE_UP(wanted, down), p->n / (512 * PRODUCT_COLUMNS)));
    job->columns = job->narrow ? p->n : piece_of(p->n, across, PRODUCT_COLUMNS);
    job->tasks = shape_of(down, DIVIDE_UP(p->n, job->columns), parts, batches);
}

static size_t block_bytes(dim_t column_bytes, dim_t depth) {
    return (column_bytes + 2LL * multipliers()->panel_bytes) * MINIMUM(depth, PRODUCT_DEPTH);
}

static size_t packed_bytes(const Job *job) {
    const Product *p = &job->whole;
    if (!job->narrow) return block_bytes(job->rows * job->size, p->k * job->reals);
    if (p->a.over != 1 || p->b.down == 1) return 0;
    return MINIMUM(p->k, product_row_terms(p->n)) * p->n * job->size;
}

static size_t partial_bytes(const Job *job) {
    return job->tasks.n[2] > 1 ? job->tasks.n[2] * job->whole.m * job->whole.n * job->size : 0;
}

static dim_t task_cost(const Job *job) {
    const Product *p = &job->whole;
    dim_t work = MINIMUM(job->rows, p->m) * MINIMUM(job->columns, p->n) * MINIMUM(job->terms, p->k);
    return 16 + work * job->reals * job->reals / (job->narrow ? MINIMUM(2 * p->n, 6) : 6);
}

static void run(Job *job, char *scratch, size_t each_bytes, char *partial) {
    if (job->tasks.n[2] > 1) job->partial = partial;
    parallel_items(
        (Items){shape_elements(job->tasks), task_cost(job), run_task, job, scratch, each_bytes});
    if (!job->partial) return;
    Product p = job->swapped ? transposed(job->whole) : job->whole;
    p.a.data = partial;
    p.k = job->tasks.n[2];
    p.m *= job->reals;
    p.c_pitch *= job->reals;
    job->multiplier->total(&p);
}

// The kernels take only a real beta.
static void apply_complex_beta(Submatrix c, Scalar factor, dim_t batches) {
    af_cdouble beta = scalar_to_complex(c.type, factor);
    for (dim_t j = 0; j < c.columns * batches && beta.imag != 0; j++) {
        af_cfloat *singles = (af_cfloat *)c.at + j * c.pitch;
        af_cdouble *doubles = (af_cdouble *)c.at + j * c.pitch;
        for (int i = 0; i < c.rows; i++) {
            af_cdouble z =
                c.type == c64 ? doubles[i] : (af_cdouble){singles[i].real, singles[i].imag};
            z = (af_cdouble){z.real * beta.real - z.imag * beta.imag,
                             z.real * beta.imag + z.imag * beta.real};
            if (c.type == c64) doubles[i] = z;
            else singles[i] = (af_cfloat){(float)z.real, (float)z.imag};
        }
    }
}

void backend_gemm(Call *call, const Gemm *gemm) {
    dim_t batches = gemm->batches[0] * gemm->batches[1];
    if (!cpu_blas_overrides() && MINIMUM(MINIMUM(gemm->m, gemm->n), gemm->k) >
                                     (type_is(gemm->type, KIND_COMPLEX) ? 32 : LARGE_SIDE)) {
        for (dim_t batch = 0; batch < batches && blas_secure(call); batch++) {
            Multiplication product = multiplication_at(gemm, batch);
            blas_multiply((Blas){0}, &product);
        }
        return;
    }
    Multiplication first = multiplication_at(gemm, 0);
    Job job = {gemm};
    describe(&job, &first);
    divide(&job, batches);
    int mark = call_mark(call);
    size_t each_bytes = ROUND_UP(packed_bytes(&job), SCRATCH_ALIGNMENT);
    size_t bytes = pool_shares(shape_elements(job.tasks), task_cost(&job)) * each_bytes;
    char *scratch = aligned_workspace(call, bytes + partial_bytes(&job));
    if (!scratch) return;
    apply_complex_beta(first.c, gemm->beta, batches);
    run(&job, scratch, each_bytes, scratch + bytes);
    call_unwind(call, mark);
}

// For the factorisations

// The results of the parts lie at the end of the first thread's.
static size_t scratch_bytes(af_dtype type, dim_t side) {
    dim_t size = type_size(type), reals = type_is(type, KIND_COMPLEX) ? 2 : 1;
    dim_t column_bytes = ROUND_UP(side * size, multipliers()->panel_bytes);
    size_t block = block_bytes(MINIMUM(column_bytes, large_block_bytes()), side * reals);
    size_t rows = MINIMUM(8 * side, product_row_terms(1)) * size;
    size_t partial = side >= 2 * PRODUCT_DEPTH ? PARTIAL_ELEMENTS * size : 0;
    return ROUND_UP(MAXIMUM(block, rows) + partial, SCRATCH_ALIGNMENT);
}

static void multiply(Blas blas, const Multiplication *product) {
    Job job = {0};
    describe(&job, product);
    divide(&job, 1);
    apply_complex_beta(product->c, product->beta, 1);
    run(&job, blas.scratch, blas.each_bytes, blas.scratch + blas.each_bytes - partial_bytes(&job));
}

static void substitute(Triangle triangle, Submatrix a, Submatrix b, void *scratch) {
    Substitution substitution = {triangle.by_rows ? b.rows : b.columns,
                                 a.rows,
                                 operand_of(a, !triangle.adjoint),
                                 operand_of(b, !triangle.by_rows),
                                 .backward = triangle.upper != triangle.adjoint,
                                 .unit = triangle.unit,
                                 .conjugate = triangle.adjoint != triangle.by_rows};
    multiplier_for(a.type)->substitute[type_is(a.type, KIND_COMPLEX)](&substitution, scratch);
}

const BlasOverrides *cpu_blas_overrides(void) {
    static const BlasOverrides overrides = {scratch_bytes, multiply, substitute};
    return cpu_isa == ISA_BASELINE ? NULL : &overrides;
}
