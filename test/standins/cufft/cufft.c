// The stand-in cuFFT, on FFTW. It takes only contiguous data and the caller's own work area, and
// like the real one it spoils the work area and the input of a complex-to-real transform, whose
// result is undefined unless that input is Hermitian.
#include "standin.h"

#include <cufft.h>
#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { MAX_PLANS = 1024 };

typedef struct {
    bool exists, allocates;
    int device, rank, lengths[3], batch;
    cufftType type;
    size_t real_count, complex_count; // in one transform
    CUstream stream;
    void *work_area, *in, *out;
    int direction;
} Plan;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Plan plans[MAX_PLANS];

static Plan *find(cufftHandle handle) {
    Plan *plan = handle >= 0 && handle < MAX_PLANS ? &plans[handle] : NULL;
    return plan && plan->exists && plan->device == standin_current_device() ? plan : NULL;
}

static bool reads_reals(cufftType type) { return type == CUFFT_R2C || type == CUFFT_D2Z; }
static bool writes_reals(cufftType type) { return type == CUFFT_C2R || type == CUFFT_Z2D; }

static size_t complex_size(cufftType type) {
    return type == CUFFT_R2C || type == CUFFT_C2R || type == CUFFT_C2C ? 8 : 16;
}

static size_t bytes_of(const Plan *plan, bool reals) {
    size_t size = complex_size(plan->type);
    return (reals ? plan->real_count * size / 2 : plan->complex_count * size) * plan->batch;
}

cufftResult cufftCreate(cufftHandle *handle) {
    STANDIN_ENTER();
    if (standin_current_device() < 0) return CUFFT_SETUP_FAILED;
    pthread_mutex_lock(&mutex);
    for (*handle = 0; *handle < MAX_PLANS && plans[*handle].exists;) ++*handle;
    if (*handle < MAX_PLANS) plans[*handle] = (Plan){true, true, standin_current_device()};
    pthread_mutex_unlock(&mutex);
    return *handle < MAX_PLANS ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle handle) {
    STANDIN_ENTER();
    pthread_mutex_lock(&mutex);
    Plan *plan = find(handle);
    if (plan) plan->exists = false;
    pthread_mutex_unlock(&mutex);
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

#define SET(field, value)                                                                          \
    (find(handle) ? (find(handle)->field = (value), CUFFT_SUCCESS) : CUFFT_INVALID_PLAN)

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
    STANDIN_ENTER();
    return SET(allocates, allocates);
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    STANDIN_ENTER();
    return SET(stream, stream);
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *work_area) {
    STANDIN_ENTER();
    return SET(work_area, work_area);
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *lengths,
                                long long *in_embed, long long in_stride, long long in_distance,
                                long long *out_embed, long long out_stride, long long out_distance,
                                cufftType type, long long batch, size_t *work_bytes) {
    STANDIN_ENTER();
    Plan *plan = find(handle);
    if (!plan || plan->rank) return CUFFT_INVALID_PLAN;
    if (in_embed || out_embed || plan->allocates) return CUFFT_NOT_IMPLEMENTED;
    if (rank < 1 || rank > 3 || batch < 1) return CUFFT_INVALID_SIZE;
    plan->real_count = 1;
    for (int d = 0; d < rank; d++) {
        if (lengths[d] < 1) return CUFFT_INVALID_SIZE;
        plan->real_count *= plan->lengths[d] = (int)lengths[d];
    }
    size_t last = lengths[rank - 1];
    bool real = reads_reals(type) || writes_reals(type);
    plan->complex_count = real ? plan->real_count / last * (last / 2 + 1) : plan->real_count;
    plan->rank = rank;
    plan->type = type;
    plan->batch = (int)batch;
    *work_bytes = bytes_of(plan, false);
    return CUFFT_SUCCESS;
}

static double part_of_input(const Plan *p, size_t i) {
    return p->type == CUFFT_C2R ? ((const float *)p->in)[i] : ((const double *)p->in)[i];
}

// The terms that have their mirror images in the half that is kept. NaN passes.
static bool is_hermitian(const Plan *p) {
    size_t last = p->lengths[p->rank - 1], kept = last / 2 + 1;
    size_t inner = p->rank > 1 ? p->lengths[p->rank - 2] : 1,
           outer = p->rank > 2 ? p->lengths[0] : 1;
    for (size_t line = 0; line < inner * outer * p->batch; line++) {
        size_t y = line % inner, z = line / inner % outer, transform = line / inner / outer;
        size_t mirror = (transform * outer + (outer - z) % outer) * inner + (inner - y) % inner;
        for (size_t x = 0; x < kept; x += last % 2 ? kept : last / 2) {
            size_t a = 2 * (line * kept + x), b = 2 * (mirror * kept + x);
            if (islessgreater(part_of_input(p, a), part_of_input(p, b)) ||
                islessgreater(part_of_input(p, a + 1), -part_of_input(p, b + 1))) {
                return false;
            }
        }
    }
    return true;
}

static void transform(void *arguments) {
    const Plan *p = arguments;
    int in_count = (int)(reads_reals(p->type) ? p->real_count : p->complex_count);
    int out_count = (int)(writes_reals(p->type) ? p->real_count : p->complex_count);
#define RUN(prefix, kind, ...)                                                                     \
    {                                                                                              \
        prefix##_plan plan =                                                                       \
            prefix##_plan_many_##kind(p->rank, p->lengths, p->batch, p->in, NULL, 1, in_count,     \
                                      p->out, NULL, 1, out_count, __VA_ARGS__);                    \
        prefix##_execute(plan);                                                                    \
        prefix##_destroy_plan(plan);                                                               \
    }
    bool is_defined = !writes_reals(p->type) || is_hermitian(p);
    pthread_mutex_lock(&mutex);
    switch (p->type) {
    case CUFFT_C2C: RUN(fftwf, dft, p->direction, FFTW_ESTIMATE) break;
    case CUFFT_Z2Z: RUN(fftw, dft, p->direction, FFTW_ESTIMATE) break;
    case CUFFT_R2C: RUN(fftwf, dft_r2c, FFTW_ESTIMATE) break;
    case CUFFT_D2Z: RUN(fftw, dft_r2c, FFTW_ESTIMATE) break;
    case CUFFT_C2R: RUN(fftwf, dft_c2r, FFTW_ESTIMATE) break;
    default: RUN(fftw, dft_c2r, FFTW_ESTIMATE)
    }
    pthread_mutex_unlock(&mutex);
    if (!is_defined) memset(p->out, 0xFF, bytes_of(p, true));
    memset(p->work_area, 0xFF, bytes_of(p, false));
    if (writes_reals(p->type)) memset(p->in, 0xFF, bytes_of(p, false));
}

static cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int direction) {
    const Plan *found = find(handle);
    if (!found || found->type != type) return CUFFT_INVALID_PLAN;
    Plan plan = *found;
    if (!standin_is_device_memory(plan.work_area, bytes_of(&plan, false)))
        return CUFFT_NO_WORKSPACE;
    if (in == out && (reads_reals(type) || writes_reals(type))) return CUFFT_NOT_IMPLEMENTED;
    if (((size_t)in | (size_t)out) % complex_size(type) ||
        !standin_is_device_memory(in, bytes_of(&plan, reads_reals(type))) ||
        !standin_is_device_memory(out, bytes_of(&plan, writes_reals(type)))) {
        return CUFFT_INVALID_VALUE;
    }
    plan.in = in;
    plan.out = out;
    plan.direction = direction;
    return standin_defer(plan.stream, transform, &plan, sizeof plan) ? CUFFT_EXEC_FAILED
                                                                     : CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_R2C, in, out, 0);
}

cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_D2Z, in, out, 0);
}

cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_C2R, in, out, 0);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out) {
    STANDIN_ENTER();
    return execute(handle, CUFFT_Z2D, in, out, 0);
}
