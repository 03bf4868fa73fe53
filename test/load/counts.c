// Results must have the same bits whatever AF_NUM_THREADS is, and whatever other threads do. The
// count is read once, so each gets a process of its own.
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "plain.h"

enum { PRODUCTS, EXPRESSIONS, REDUCTIONS, FACTORS, TRANSFORMS, KINDS };

static const char *const kind_names[KINDS] = {"products", "expressions", "reductions", "factors",
                                              "transforms"};

static af_array noise(dim_t rows, dim_t columns, af_dtype type) {
    return CALL(af_randn, 2, (dim_t[]){rows, columns}, type);
}

// Adds the array's bytes to an FNV hash, and releases it.
static void digest(uint64_t *hash, af_array array) {
    dim_t count;
    af_dtype type;
    size_t size;
    OK(af_get_elements(&count, array) || af_get_type(&type, array) || af_get_size_of(&size, type));
    uint8_t *bytes = malloc((size_t)count * size);
    EXPECT(bytes);
    OK(af_get_data_ptr(bytes, array) || af_release_array(array));
    for (size_t i = 0; i < (size_t)count * size; i++) *hash = (*hash ^ bytes[i]) * 0x100000001B3;
    free(bytes);
}

static void multiply(uint64_t *hash, af_dtype type) {
    const dim_t shapes[][3] = {{17, 19, 16},  {67, 300, 9},   {131, 70, 300},  {1, 19, 257},
                               {4101, 1, 35}, {1, 4101, 35},  {17, 13, 11000}, {66, 10, 16},
                               {33, 10, 513}, {1155, 5, 267}, {3, 1155, 267},  {530, 515, 520}};
    const void *alpha =
        type == f32 || type == c32 ? (void *)(float[]){1.3F, 0.7F} : (double[]){1.3, 0.7};
    for (size_t i = 0; i < 4 * sizeof shapes / sizeof *shapes; i++) {
        dim_t m = shapes[i / 4][0], n = shapes[i / 4][1], k = shapes[i / 4][2];
        af_mat_prop op_a = i % 2 ? AF_MAT_TRANS : AF_MAT_NONE;
        af_mat_prop op_b = i / 2 % 2 ? AF_MAT_TRANS : AF_MAT_NONE;
        af_array a = op_a ? noise(k, m, type) : noise(m, k, type);
        af_array b = op_b ? noise(n, k, type) : noise(k, n, type), c = noise(m, n, type);
        OK(af_gemm(&c, op_a, op_b, alpha, a, b, alpha));
        digest(hash, c);
        OK(af_release_array(a) || af_release_array(b));
    }
}

static void factor(uint64_t *hash, af_dtype type) {
    af_array a = noise(330, 330, type), tall = noise(2100, 70, type), b = noise(2100, 3, type);
    af_array square = CALL(af_matmul, a, a, AF_MAT_CTRANS, AF_MAT_NONE), three[3];
    af_array batch = CALL(af_randn, 3, (dim_t[]){45, 45, 9}, type);
    digest(hash, CALL(af_inverse, a, AF_MAT_NONE));
    digest(hash, CALL(af_inverse, batch, AF_MAT_NONE));
    digest(hash, CALL(af_solve, tall, b, AF_MAT_NONE));
    for (int upper = 0; upper < 2; upper++)
        digest(hash, CALL(af_cholesky, &(int){0}, square, upper));
    for (int svd = 0; svd < 2; svd++) {
        OK((svd ? af_svd : af_qr)(&three[0], &three[1], &three[2], a));
        for (int i = 0; i < 3; i++) digest(hash, three[i]);
    }
    // Only a large matrix has its reduction to tridiagonal form shared.
    OK(afx_eigh(&three[0], &three[1], type == f64 ? noise(740, 740, type) : square, AF_MAT_LOWER));
    for (int i = 0; i < 2; i++) digest(hash, three[i]);
    OK(afx_eig(&three[0], &three[1], type == f32 ? a : batch, AF_MAT_NONE));
    for (int i = 0; i < 2; i++) digest(hash, three[i]);
}

// Takes the pool, and one of OpenBLAS's buffers, again and again.
static void *disturb(void *unused) {
    af_array a = CALL(af_identity, 2, (dim_t[]){200, 200}, c32);
    for (;; usleep(500)) OK(af_release_array(CALL(af_inverse, a, AF_MAT_NONE)));
    return unused;
}

static void compute(uint64_t *hashes, af_dtype type) {
    multiply(&hashes[PRODUCTS], type);
    factor(&hashes[FACTORS], type);
    digest(&hashes[TRANSFORMS], CALL(af_fft, noise(3 << 15, 1, type), 1, 0));
    if (type == c32) return;
    const dim_t shapes[][2] = {{300001, 1}, {3, 70001}, {517, 611}, {9001, 33}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        af_array x = noise(shapes[i][0], shapes[i][1], type), y = noise(shapes[i][0], 1, type);
        set(&x, CALL(af_mul, x, y, true));
        set(&x, CALL(af_sub, y, x, true));
        set(&x, CALL(af_sin, x));
        for (int dim = 0; dim < 2; dim++) {
            digest(&hashes[REDUCTIONS], CALL(af_sum, x, dim));
            digest(&hashes[REDUCTIONS], CALL(af_accum, x, dim));
            dim_t dims[] = {shapes[i][0], shapes[i][1]};
            af_array places = CALL(af_randu, 1, &dims[dim], u8);
            dims[dim] = 20;
            digest(&hashes[REDUCTIONS],
                   CALL(afx_scatter, noise(dims[0], dims[1], type), places, x, dim, AF_BINARY_ADD));
        }
        digest(&hashes[EXPRESSIONS], x);
        OK(af_release_array(y));
    }
}

int main(void) {
    static const char *const counts[] = {"1", "2", "3", "7"}; // the third is disturbed
    enum { COUNTS = sizeof counts / sizeof *counts };
    uint64_t(*hashes)[KINDS] = mmap(NULL, COUNTS * sizeof *hashes, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(hashes != MAP_FAILED);
    int differences = 0;
    for (int i = 0; i < COUNTS; i++) {
        pid_t child = fork();
        if (child == 0) {
            setenv("AF_NUM_THREADS", counts[i], 1);
            pthread_t thread;
            if (i == 2) EXPECT(!pthread_create(&thread, NULL, disturb, NULL));
            compute(hashes[i], c32);
            compute(hashes[i], f32);
            compute(hashes[i], f64);
            _exit(0);
        }
        int status;
        EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
        for (int kind = 0; kind < KINDS; kind++) {
            if (hashes[i][kind] == hashes[0][kind]) continue;
            fprintf(stderr, "%s differ between 1 thread and %s\n", kind_names[kind], counts[i]);
            differences++;
        }
    }
    return differences != 0;
}
