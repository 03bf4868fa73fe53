// Wrapped memory and DLPack tensors.
#include "support/memory.h"

SUITE(exchange);

static const float twelve[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

// Memory that the test owns, which counts the times that it is given back.
typedef struct {
    void *data;
    int releases;
} Owned;

static Owned own_twelve(void) {
    Owned owned = {0};
    OK(afx_buffer_alloc(&owned.data, sizeof twelve, AFX_ACCESS_READ_WRITE, twelve));
    return owned;
}

static void count_release(void *owned) { ((Owned *)owned)->releases++; }

static void free_on_release(void *data) { OK(af_free_device_v2(data)); }

static af_array wrapped(Owned *owned, dim_t offset, Dims dims, const dim_t *strides) {
    return CALL(afx_wrap_array, owned->data, offset, 2, dims.n, strides, f32, count_release, owned);
}

static float element(const void *data, int position) {
    float value;
    OK(afx_buffer_download(&value, data, 4LL * position, 4, NULL));
    return value;
}

static void assign_first(af_array *array, double value) {
    const af_seq first[] = {{0, 0, 1}, {0, 0, 1}};
    OK(af_assign_seq(array, *array, 2, first, filled(f32, DIMS(1), value)));
}

Test(exchange, any_strides_pick_the_owners_elements) {
    Owned owned = own_twelve();
    const struct {
        dim_t offset, *strides;
        Number values[6];
    } cases[] = {{0, NULL, {0, 1, 2, 3, 4, 5}},
                 {1, (dim_t[]){3, 1}, {1, 4, 2, 5, 3, 6}},
                 {11, (dim_t[]){-1, -4}, {11, 10, 7, 6, 3, 2}},
                 {7, (dim_t[]){1, 0}, {7, 8, 7, 8, 7, 8}}};
    for (int i = 0; i < LENGTH(cases); i++) {
        af_array array = wrapped(&owned, cases[i].offset, DIMS(2, 3), cases[i].strides);
        EXPECT_ARRAY(array, f32, DIMS(2, 3), cases[i].values, 0);
        drop(array);
        cr_expect_eq(owned.releases, i + 1);
    }
    OK(af_free_device_v2(owned.data));
}

Test(exchange, writes_show_on_both_sides_and_results_do_not_change) {
    Owned owned = own_twelve();
    af_array array = wrapped(&owned, 2, DIMS(3), NULL);
    af_array doubled = CALL(af_add, array, array, false);
    OK(afx_buffer_upload(owned.data, 12, &(float){-3}, 4, NULL));
    assign_first(&array, -2);
    EXPECT_VECTOR(array, f32, -2, -3, 4);
    EXPECT_VECTOR(doubled, f32, 4, 6, 8);
    cr_expect_eq(element(owned.data, 2), -2);
    drop(array);
    OK(af_free_device_v2(owned.data));
}

Test(exchange, each_wrapping_is_given_back_once_after_its_last_handle) {
    Owned owned = own_twelve(), again = owned;
    af_array array = wrapped(&owned, 0, DIMS(4), NULL), twin = CALL(af_retain_array, array);
    af_array other = wrapped(&again, 0, DIMS(4), NULL);
    void *pointer;
    OK(af_get_device_ptr(&pointer, other));
    cr_expect_eq(pointer, owned.data);
    drop(other);
    drop(array);
    cr_expect(again.releases == 1 && owned.releases == 0);
    drop(twin);
    cr_expect(again.releases == 1 && owned.releases == 1);

    drop(wrapped(&owned, 0, DIMS(0), NULL));
    cr_expect_eq(owned.releases, 2);
    const dim_t length = 12;
    drop(CALL(afx_wrap_array, owned.data, 0, 1, &length, NULL, f32, free_on_release, owned.data));
    cr_expect_eq(live_buffers(), 0);
}

Test(exchange, a_failed_wrapping_leaves_the_memory_alone) {
    Owned owned = own_twelve();
    af_array array = NULL;
    const dim_t four = 4, negative = -1, huge = INT64_MAX / 2;
#define WRAP(out, data, dims, strides, type)                                                       \
    afx_wrap_array(out, data, 0, 1, dims, strides, type, count_release, &owned)
    FAILS(AF_ERR_ARG, WRAP(NULL, owned.data, &four, NULL, f32), "out");
    FAILS(AF_ERR_ARG, WRAP(&array, NULL, &four, NULL, f32), "data");
    FAILS(AF_ERR_SIZE, WRAP(&array, owned.data, &four, &huge, f32), "reach too far");
    cr_expect(WRAP(&array, owned.data, &negative, NULL, f32));
    cr_expect(WRAP(&array, owned.data, &four, NULL, (af_dtype)99));
    if (active_backend() == AF_BACKEND_OPENCL) {
        FAILS(AF_ERR_ARG, WRAP(&array, owned.data, &four, &negative, f32), "3 elements before");
    } else {
        FAILS(AF_ERR_ARG, WRAP(&array, (char *)owned.data + 1, &four, NULL, f32), "not aligned");
    }
    cr_expect(!array && owned.releases == 0);
    OK(af_free_device_v2(owned.data));
}

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>

static DLManagedTensor *exported(af_array array) {
    DLManagedTensor *tensor;
    OK(afx_to_dlpack(&tensor, array));
    return tensor;
}

Test(exchange, a_tensor_and_its_array_share_memory_and_end_in_either_order) {
    for (int array_first = 0; array_first <= 1; array_first++) {
        af_array array = make(f32, DIMS(2, 3), NUMBERS(1, 2, 3, 4, 5, 6));
        void *before;
        OK(af_get_raw_ptr(&before, array));
        DLManagedTensor *tensor = exported(array);
        const DLTensor *facts = &tensor->dl_tensor;
        cr_expect(facts->data == before && facts->byte_offset == 0 && facts->ndim == 2);
        cr_expect(facts->shape[0] == 2 && facts->shape[1] == 3);
        cr_expect(facts->strides[0] == 1 && facts->strides[1] == 2);
        cr_expect(facts->dtype.code == kDLFloat && facts->dtype.bits == 32);
        assign_first(&array, 9);
        OK(af_unlock_array(array));
        if (array_first) drop(array);
        cr_expect_eq(element(facts->data, 0), 9);
        tensor->deleter(tensor);
        if (!array_first) {
            EXPECT_ARRAY(array, f32, DIMS(2, 3), NUMBERS(9, 2, 3, 4, 5, 6), 0);
            drop(array);
        }
        cr_expect_eq(live_buffers(), 0);
    }
}

Test(exchange, writing_to_a_tensor_changes_no_other_array) {
    af_array array = VECTOR(f32, 1, 2), earlier = CALL(af_add, array, array, false);
    DLManagedTensor *tensor = exported(array);
    af_array later = CALL(af_add, array, array, false);
    OK(afx_buffer_upload(tensor->dl_tensor.data, 0, &(float){7}, 4, NULL));
    EXPECT_VECTOR(array, f32, 7, 2);
    EXPECT_VECTOR(earlier, f32, 2, 4);
    EXPECT_VECTOR(later, f32, 2, 4);
    tensor->deleter(tensor);
}

Test(exchange, every_type_and_an_empty_array_make_a_round_trip) {
    EACH_TYPE (type) {
        af_array array = VECTOR(type, 1, 0, 1);
        af_array back = CALL(afx_from_dlpack, exported(array));
        drop(array);
        EXPECT_VECTOR(back, type, 1, 0, 1);
    }
    af_array empty = CALL(af_create_handle, 2, DIMS(3, 0).n, s16);
    EXPECT_ARRAY(CALL(afx_from_dlpack, exported(empty)), s16, DIMS(3, 0), NULL, 0);
}

Test(exchange, a_tensor_without_strides_is_row_major) {
    DLManagedTensor *tensor = exported(VECTOR(f32, 0, 1, 2, 3, 4, 5, 6));
    tensor->dl_tensor.ndim = 2;
    tensor->dl_tensor.shape = (int64_t[]){2, 3};
    tensor->dl_tensor.strides = NULL;
    tensor->dl_tensor.byte_offset = 4;
    EXPECT_ARRAY(CALL(afx_from_dlpack, tensor), f32, DIMS(2, 3), NUMBERS(1, 4, 2, 5, 3, 6), 0);
}

Test(exchange, a_tensor_that_is_refused_is_still_the_callers) {
    DLManagedTensor *tensor = exported(VECTOR(f32, 1, 2));
    const DLTensor good = tensor->dl_tensor;
    af_array array = NULL;
#define REFUSED(member, value, code, words)                                                        \
    tensor->dl_tensor.member = value;                                                              \
    FAILS(code, afx_from_dlpack(&array, tensor), words);                                           \
    tensor->dl_tensor = good
    REFUSED(ndim, 5, AF_ERR_SIZE, "5 dimensions");
    REFUSED(shape, NULL, AF_ERR_ARG, "shape is null");
    REFUSED(data, NULL, AF_ERR_ARG, "data");
    REFUSED(dtype.code, kDLBfloat, AF_ERR_TYPE, "type code 4");
    REFUSED(dtype.lanes, 4, AF_ERR_TYPE, "4 lanes");
    REFUSED(device.device_type, kDLMetal, AF_ERR_NOT_SUPPORTED, "device type 8");
    REFUSED(device.device_type, active_backend() == AF_BACKEND_CPU ? kDLCUDA : kDLCPU,
            AF_ERR_ARR_BKND_MISMATCH, "but the active backend is");
    FAILS(AF_ERR_ARG, afx_from_dlpack(&array, NULL), "tensor");
    FAILS(AF_ERR_ARG, afx_to_dlpack(NULL, filled(f32, DIMS(1), 0)), "tensor");
    cr_expect_null(array);
    tensor->deleter(tensor);
}

// From the protocol's description, since an older header lacks it.
typedef struct Versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct Versioned *self);
    uint64_t flags;
    DLTensor facts;
} Versioned;

enum { READ_ONLY = 1, IS_COPIED = 2 };

static Versioned *exported_as(af_array array, afx_export how) {
    struct DLManagedTensorVersioned *tensor = NULL;
    OK(afx_to_dlpack_versioned(&tensor, array, how));
    cr_assert(tensor);
    return (Versioned *)tensor;
}

static af_array imported(Versioned *tensor, bool copy) {
    return CALL(afx_from_dlpack_versioned, (struct DLManagedTensorVersioned *)tensor, copy);
}

Test(exchange, a_versioned_tensor_is_shared_or_copied_as_asked) {
    af_array array = VECTOR(f32, 1, 2);
    Versioned *shared = exported_as(array, AFX_EXPORT_SHARED);
    Versioned *copied = exported_as(array, AFX_EXPORT_COPY);
    Versioned *host = exported_as(array, AFX_EXPORT_HOST_COPY);
    cr_expect(shared->major == 1 && !shared->flags);
    cr_expect(copied->flags == IS_COPIED && host->flags == IS_COPIED);
    af_array twin = imported(shared, false);
    af_array own = imported(exported_as(array, AFX_EXPORT_SHARED), true);
    assign_first(&twin, 7);
    EXPECT_VECTOR(array, f32, 7, 2);
    EXPECT_VECTOR(own, f32, 1, 2);
    EXPECT_VECTOR(imported(copied, false), f32, 1, 2);
    cr_expect(host->facts.device.device_type == kDLCPU && ((float *)host->facts.data)[1] == 2);
    host->major = 2;
    FAILS(AF_ERR_NOT_SUPPORTED,
          afx_from_dlpack_versioned(&own, (struct DLManagedTensorVersioned *)host, true),
          "DLPack 2");
    host->deleter(host);
}

static void count_deletion(Versioned *tensor) { ++*(int *)tensor->context; }

Test(exchange, a_copy_may_come_from_the_host_at_any_address) {
    char bytes[1 + sizeof twelve];
    memcpy(bytes + 1, twelve, sizeof twelve);
    int deletions = 0;
    Versioned tensor = {
        1,
        3,
        &deletions,
        count_deletion,
        READ_ONLY,
        {bytes, {kDLCPU}, 2, {kDLFloat, 32, 1}, (int64_t[]){2, 2}, (int64_t[]){-4, 1}, 1 + 32}};
    af_array array = imported(&tensor, true);
    cr_expect_eq(deletions, 1);
    memset(bytes, 0, sizeof bytes);
    EXPECT_ARRAY(array, f32, DIMS(2, 2), NUMBERS(8, 4, 9, 5), 0);
}

Test(exchange, no_write_reaches_read_only_memory) {
    enum { ASSIGN, WRITE, IN_PLACE, OUTPUT, POINTER, OLD_TENSOR, WAYS };
    af_array owner = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4));
    for (int way = 0; way < (at_full_size() ? WAYS : IN_PLACE); way++) {
        Versioned *tensor = exported_as(owner, AFX_EXPORT_SHARED);
        tensor->flags = READ_ONLY;
        af_array array = imported(tensor, false);
        Versioned *again = exported_as(array, AFX_EXPORT_SHARED);
        cr_expect(again->flags == READ_ONLY && again->facts.data == tensor->facts.data);
        again->deleter(again);
        void *pointer = NULL;
        DLManagedTensor *old = way == OLD_TENSOR ? exported(array) : NULL;
        if (way == ASSIGN) assign_first(&array, 9);
        if (way == WRITE) OK(af_write_array(array, &(float){9}, 4, afHost));
        if (way == IN_PLACE) OK(af_transpose_inplace(array, false));
        if (way == OUTPUT)
            OK(af_gemm(&array, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, owner, owner, &(float){2}));
        if (way == POINTER) OK(af_get_device_ptr(&pointer, array));
        if (old) pointer = old->dl_tensor.data;
        if (pointer) OK(afx_buffer_upload(pointer, 0, &(float){9}, 4, NULL));
        OK(af_unlock_array(array));
        if (old) old->deleter(old);
        EXPECT_ARRAY(array, f32, DIMS(2, 2),
                     way == IN_PLACE ? NUMBERS(1, 3, 2, 4)
                     : way == OUTPUT ? NUMBERS(9, 14, 21, 30)
                                     : NUMBERS(9, 2, 3, 4),
                     0);
        EXPECT_ARRAY(owner, f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4), 0);
    }
}
#endif
