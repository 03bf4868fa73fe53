// Writes reach what they should and nothing else: through views, to locked memory and to wrapped.
#include "support/memory.h"

SUITE(aliasing);

static af_array block(af_array a, af_seq rows, af_seq columns) {
    return CALL(af_index, a, 2, (af_seq[]){rows, columns});
}

static af_array column(af_array a, int number) {
    return block(a, af_span, (af_seq){number, number, 1});
}

static void multiply_into(af_array target, float value) {
    Dims dims = dims_of(target);
    OK(af_gemm(&target, AF_MAT_NONE, AF_MAT_NONE, &value, filled(f32, DIMS(dims.n[0]), 1),
               filled(f32, DIMS(1, dims.n[1]), 1), &(float){0}));
}

static af_array square(void) { return make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)); }

#define EXPECT_SQUARE(array, ...) EXPECT_ARRAY(array, f32, DIMS(2, 2), NUMBERS(__VA_ARGS__), 0)

// Views

Test(aliasing, a_write_through_a_view_reaches_its_family_and_no_earlier_result) {
    af_array a = square(), twin = CALL(af_retain_array, a);
    af_array row = block(a, (af_seq){0, 0, 1}, af_span), target = column(a, 0);
    af_array flat = CALL(af_flat, a), same = CALL(af_cast, a, f32), real = CALL(af_real, target);
    af_array turned = CALL(af_transpose, target, false), pending = CALL(af_add, row, row, false);
    af_array sparse = CALL(af_create_sparse_array, 2, 2, target, VECTOR(s32, 0, 1, 2),
                           VECTOR(s32, 0, 1), AF_STORAGE_CSR);
    multiply_into(target, 9);
    EXPECT_SQUARE(a, 9, 9, 3, 4);
    EXPECT_SQUARE(twin, 9, 9, 3, 4);
    EXPECT_ARRAY(row, f32, DIMS(1, 2), NUMBERS(9, 3), 0);
    EXPECT_VECTOR(flat, f32, 1, 2, 3, 4);
    EXPECT_SQUARE(same, 1, 2, 3, 4);
    EXPECT_VECTOR(real, f32, 1, 2);
    EXPECT_ARRAY(turned, f32, DIMS(1, 2), NUMBERS(1, 2), 0);
    EXPECT_ARRAY(pending, f32, DIMS(1, 2), NUMBERS(2, 6), 0);
    EXPECT_VECTOR(CALL(af_sparse_get_values, sparse), f32, 1, 2);
}

Test(aliasing, an_earlier_result_keeps_its_own_views) {
    af_array a = square(), flat = CALL(af_flat, a);
    af_array tail = CALL(af_index, flat, 1, &(af_seq){1, 3, 1}), head = column(a, 0);
    OK(af_approx1_v2(&head, VECTOR(f32, 7, 8), VECTOR(f32, 1, 0), AF_INTERP_NEAREST, 0));
    multiply_into(tail, 5);
    EXPECT_SQUARE(a, 8, 7, 3, 4);
    EXPECT_VECTOR(flat, f32, 1, 5, 5, 5);
}

Test(aliasing, a_result_that_is_its_argument_is_no_view) {
    af_array a = square(), same = CALL(af_cast, column(a, 1), f32);
    multiply_into(same, 9);
    EXPECT_VECTOR(same, f32, 9, 9);
    EXPECT_SQUARE(a, 1, 2, 3, 4);
}

Test(aliasing, elements_that_share_a_place_are_assigned_to_one_by_one) {
    af_array a = CALL(af_create_strided_array, (float[]){1, 2, 3}, 0, 2, DIMS(2, 2).n, DIMS(1, 1).n,
                      f32, afHost);
    OK(af_assign_seq(&a, a, 2, (af_seq[]){{1, 1, 1}, {0, 0, 1}}, VECTOR(f32, 9)));
    EXPECT_SQUARE(a, 1, 9, 2, 3);
}

// Locks

// Locks the array, and gives another that shows what its memory holds.
static af_array locked_memory(af_array a, void **address) {
    OK(af_lock_array(a) || af_get_raw_ptr(address, a));
    return CALL(afx_wrap_array, *address, 0, 4, dims_of(a).n, NULL, f32, NULL, NULL);
}

Test(aliasing, locked_memory_is_not_reused_by_what_outlives_its_array) {
    enum { SIDE = 256, OVERWRITTEN = 0, ASSIGNED, THROUGH_A_VIEW, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        void *address;
        af_array a = filled(f32, DIMS(SIDE, SIDE), 1), memory = locked_memory(a, &address);
        af_array y = kind == OVERWRITTEN ? CALL(af_add, a, a, false) : CALL(af_flat, a);
        drop(a);
        if (kind == ASSIGNED) OK(af_assign_seq(&y, y, 1, &af_span, VECTOR(f32, 2)));
        if (kind == THROUGH_A_VIEW) multiply_into(column(y, 0), 2);
        cr_expect(values_of(y)[5] == 2 && values_of(memory)[5] == 1, "%d", kind);
        OK(af_free_device_v2(address));
    }
}

Test(aliasing, locked_memory_shows_every_write_to_its_array) {
    void *address;
    af_array a = square(), memory = locked_memory(a, &address), earlier[4];
    earlier[0] = CALL(af_add, a, a, false);
    OK(af_transpose_inplace(a, false));
    EXPECT_SQUARE(memory, 1, 3, 2, 4);
    earlier[1] = CALL(af_flat, a);
    OK(af_assign_seq(&a, a, 1, &(af_seq){3, 0, -1}, earlier[1]));
    EXPECT_SQUARE(memory, 4, 2, 3, 1);
    earlier[2] = column(a, 0);
    OK(af_write_array(a, &(float){8}, sizeof(float), afHost));
    EXPECT_SQUARE(memory, 8, 2, 3, 1);
    earlier[3] = CALL(af_cast, a, f32);
    multiply_into(a, 6);
    EXPECT_SQUARE(memory, 6, 6, 6, 6);
    EXPECT_SQUARE(earlier[0], 2, 4, 6, 8);
    EXPECT_VECTOR(earlier[1], f32, 1, 3, 2, 4);
    EXPECT_VECTOR(earlier[2], f32, 4, 2);
    EXPECT_SQUARE(earlier[3], 8, 2, 3, 1);
    OK(af_unlock_array(a));
}

// Wrapped memory

static void free_data(void *data) { OK(af_free_device_v2(data)); }

static void *owned;

// The owner's view of 0 to 8.
static af_array own_nine(void) {
    const float nine[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    OK(afx_buffer_alloc(&owned, sizeof nine, AFX_ACCESS_READ_WRITE, nine));
    return CALL(afx_wrap_array, owned, 0, 1, DIMS(9).n, NULL, f32, free_data, owned);
}

static af_array wrapped(dim_t offset, Dims dims, Dims strides) {
    return CALL(afx_wrap_array, owned, offset, 2, dims.n, strides.n, f32, NULL, NULL);
}

Test(aliasing, the_owner_sees_writes_whatever_the_strides) {
    af_array owner = own_nine(), rows = wrapped(0, DIMS(3, 3), DIMS(3, 1));
    OK(af_write_array(rows, (float[]){9, 8}, 2 * sizeof(float), afHost));
    EXPECT_VECTOR(owner, f32, 9, 1, 2, 8, 4, 5, 6, 7, 8);
    OK(af_assign_seq(&rows, rows, 1, &(af_seq){2, 3, 1}, VECTOR(f32, -1, -2)));
    EXPECT_VECTOR(owner, f32, 9, -2, 2, 8, 4, 5, -1, 7, 8);
    OK(af_write_array(rows, (float[]){1, 2, 3, 4, 5, 6, 7, 8, 9}, 9 * sizeof(float), afHost));
    EXPECT_VECTOR(owner, f32, 1, 4, 7, 2, 5, 8, 3, 6, 9);
    multiply_into(wrapped(8, DIMS(2, 2), DIMS(-1, -4)), 0.5F);
    EXPECT_VECTOR(owner, f32, 1, 4, 7, 0.5, 0.5, 8, 3, 0.5, 0.5);
}

Test(aliasing, a_source_is_read_before_the_memory_under_it_is_written) {
    af_array owner = own_nine(), even = wrapped(0, DIMS(4), DIMS(2));
    OK(af_assign_seq(&owner, owner, 1, &(af_seq){8, 0, -1}, owner));
    EXPECT_VECTOR(wrapped(0, DIMS(9), DIMS(1)), f32, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    OK(af_assign_gen(&owner, owner, 1, &(af_index_t){.idx.arr = even},
                     wrapped(5, DIMS(4), DIMS(1))));
    EXPECT_VECTOR(wrapped(0, DIMS(9), DIMS(1)), f32, 8, 7, 0, 5, 1, 3, 2, 1, 3);
    af_array c = wrapped(0, DIMS(2, 2), DIMS(1, 2)), a = wrapped(1, DIMS(2, 2), DIMS(1, 2));
    OK(af_gemm(&c, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, a, a, &(float){1}));
    EXPECT_SQUARE(c, 57, 7, 40, 6);
}

Test(aliasing, elements_that_share_a_place_take_the_last_write) {
    af_array owner = own_nine(), windows = wrapped(1, DIMS(2, 2), DIMS(1, 1));
    float third = active_backend() == AF_BACKEND_CPU ? 30 : 20;
    OK(af_write_array(windows, (float[]){10, 20, third, 40}, 4 * sizeof(float), afHost));
    EXPECT_VECTOR(owner, f32, 0, 10, third, 40, 4, 5, 6, 7, 8);
}

Test(aliasing, a_kernel_writes_to_wrapped_memory_of_any_strides) {
    if (active_backend() == AF_BACKEND_CPU) cr_skip_test("the CPU compiles no kernels");
    const char *source =
        active_backend() == AF_BACKEND_OPENCL
            ? "kernel void negate(global float *x) { x[get_global_id(0)] *= -1; }"
            : "extern \"C\" __global__ void negate(float *x) { x[threadIdx.x] *= -1; }";
    afx_program program;
    af_array owner = own_nine();
    const afx_argument output = {AFX_ARGUMENT_OUTPUT, wrapped(1, DIMS(3), DIMS(3))};
    OK(afx_program_compile(&program, source, NULL));
    OK(afx_program_launch(program, "negate", 1, DIMS(3).n, DIMS(3).n, 1, &output));
    OK(afx_program_release(program));
    EXPECT_VECTOR(owner, f32, 0, -1, 2, 3, -4, 5, 6, -7, 8);
}

Test(aliasing, wrapped_memory_stays_its_owners_when_another_device_uses_it) {
    int count;
    OK(af_get_device_count(&count));
    if (count < 2) cr_skip_test("there is one device");
    af_array owner = own_nine(), head = wrapped(0, DIMS(2), DIMS(1));
    OK(af_set_device(1));
    EXPECT_VECTOR(CALL(af_add, head, head, false), f32, 0, 2);
    multiply_into(head, 7);
    OK(af_assign_seq(&head, head, 1, &(af_seq){1, 1, 1}, VECTOR(f32, 9)));
    OK(af_set_device(0));
    EXPECT_VECTOR(owner, f32, 7, 9, 2, 3, 4, 5, 6, 7, 8);
}

// Failures

enum { CHOLESKY, LU, QR, FFT, TRANSPOSE, PRODUCT, IN_PLACE_KINDS };

static af_err change_in_place(int kind, af_array a, af_array other) {
    af_array vector = NULL;
    const af_cfloat one = {1, 0};
    af_err error = kind == CHOLESKY ? af_cholesky_inplace(&(int){0}, a, true)
                   : kind == LU     ? af_lu_inplace(&vector, a, false)
                   : kind == QR     ? af_qr_inplace(&vector, a)
                   : kind == FFT    ? af_fft2_inplace(a, 1)
                   : kind == TRANSPOSE
                       ? af_transpose_inplace(a, true)
                       : af_gemm(&a, AF_MAT_NONE, AF_MAT_NONE, &one, other, other, &one);
    OK(af_release_array(vector));
    return error;
}

// With more and more room, until the call succeeds.
Test(aliasing, a_call_in_place_that_runs_out_of_memory_changes_nothing) {
    enum { SIDE = 48, BYTES = SIDE * SIDE * 8 };
    const Dims dims = DIMS(SIDE, SIDE);
    Number *values = random_numbers(c32, count_of(dims), -1, 1);
    for (int i = 0; i < SIDE; i++) values[i * (SIDE + 1L)] = 4 * SIDE;
    bool has_lapack;
    OK(af_is_lapack_available(&has_lapack));
    for (int kind = has_lapack ? 0 : FFT; kind < IN_PLACE_KINDS; kind++) {
        for (int is_users = 0; is_users <= 1; is_users++) {
            af_array a = make(c32, dims, values), expected = make(c32, dims, values);
            af_array other = make(c32, dims, values);
            void *pointer = NULL, *after;
            OK(change_in_place(kind, expected, other));
            if (is_users) OK(af_get_device_ptr(&pointer, a));
            for (size_t room = 0;; room += room / 4 + BYTES / 2) {
                OK(af_device_gc() || afx_mem_set_limit(-1, statistic(AFX_MEM_RESERVED) + room));
                af_err error = change_in_place(kind, a, other);
                OK(afx_mem_set_limit(-1, 0));
                if (!error) break;
                cr_assert_eq(error, AF_ERR_NO_MEM);
                EXPECT_ARRAY(a, c32, dims, values, 0);
            }
            EXPECT_ARRAY(a, c32, dims, values_of(expected), 1e-4);
            OK(af_get_device_ptr(&after, a) || af_unlock_array(a));
            cr_expect(!is_users || after == pointer);
        }
    }
}
