// Lists of features: five arrays, which the list lends.
//
// Python's binding releases what it is lent, and may hold several loans of one array at once. So a
// list keeps a handle of its own to each array, and lends twins of that, which it ends if the
// borrower has not.
#include "api/c/features.h"

#include "backend/common/runtime/counted.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/vision/features.h"

enum { LOANS = 8 }; // of one array, after which the last is lent again

typedef struct {
    Counted counted;
    dim_t count;
    af_array own[FEATURE_FIELDS];
    _Atomic(af_array) lent[FEATURE_FIELDS][LOANS];
} List;

// A list's handles end with it, so they are neither a scope's nor leaks of their own.
static af_array unscoped(af_array handle) {
    handle_leave_uncounted(&array_handles, handle);
    return handle;
}

static void finish_list(void *object) {
    List *list = object;
    Call call = call_begin_passive("af_release_features");
    for (int field = 0; field < FEATURE_FIELDS; field++) {
        for (int loan = 0; loan < LOANS; loan++) {
            af_array lent = atomic_load(&list->lent[field][loan]);
            if (array_handle_is_live(lent))
                handle_destroy(&call, &array_handles, lent, "a lent array");
        }
        handle_destroy(&call, &array_handles, list->own[field], "an array");
    }
    call_end(&call);
}

static HandleTable lists =
    COUNTED_HANDLES(HANDLE_FEATURES, "a list of features", .slot_bits = 28, .generation_bits = 28);

// Without its arrays. Held until the call ends; null on failure.
static List *new_list(Call *call, dim_t count) {
    List *list = counted_make(call, sizeof *list, finish_list);
    if (list) list->count = count;
    return list;
}

af_err call_return_features(Call *call, af_features *out, Array *table, af_array *described,
                            Array *descriptors) {
    List *list = new_list(call, feature_count(table));
    for (int field = 0; list && field < FEATURE_FIELDS; field++) {
        Array *values = copy(call, feature_field(call, table, field));
        list->own[field] = unscoped(handle_create(call, &array_handles, values));
    }
    af_features handle = handle_create(call, &lists, list);
    af_array other = descriptors ? handle_create(call, &array_handles, descriptors) : NULL;
    if (call->error) {
        handle_destroy(call, &lists, handle, "the features");
        return call_end(call);
    }
    *out = handle;
    if (descriptors) *described = other;
    return call_end(call);
}

af_err af_create_features(af_features *feat, dim_t num) {
    Call call = call_begin(__func__);
    arg_pointer(&call, feat, "feat");
    CHECK(&call, num >= 0, AF_ERR_ARG, "num is %lld; it must be 0 or more", num);
    List *list = new_list(&call, num);
    for (int field = 0; list && field < FEATURE_FIELDS; field++) {
        Array *zeros = constant(&call, f32, shape_column(num), 0);
        list->own[field] = unscoped(handle_create(&call, &array_handles, zeros));
    }
    af_features handle = handle_create(&call, &lists, list);
    return CALL_RETURN_VALUE(&call, feat, handle);
}

af_err af_retain_features(af_features *out, af_features feat) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    af_features handle = handle_create(&call, &lists, handle_object(&call, &lists, feat, "feat"));
    return CALL_RETURN_VALUE(&call, out, handle);
}

af_err af_release_features(af_features feat) {
    Call call = call_begin_passive(__func__);
    handle_destroy(&call, &lists, feat, "feat");
    return call_end(&call);
}

af_err af_get_features_num(dim_t *num, af_features feat) {
    Call call = call_begin(__func__);
    const List *list = handle_object(&call, &lists, feat, "feat");
    return CALL_RETURN_VALUE(&call, num, list->count);
}

static af_array loan_of(Call *call, List *list, int field) {
    af_array lent = NULL;
    for (int loan = 0; loan < LOANS; loan++) {
        lent = atomic_load(&list->lent[field][loan]);
        if (array_handle_is_live(lent)) continue;
        af_array twin =
            unscoped(handle_twin(call, &array_handles, list->own[field], "the list's array"));
        if (!twin || atomic_compare_exchange_strong(&list->lent[field][loan], &lent, twin))
            return twin;
        handle_destroy(call, &array_handles, twin, "a twin"); // another thread has the place
    }
    return lent;
}

static af_err lend(const char *name, af_array *out, af_features feat, int field) {
    Call call = call_begin(name);
    arg_pointer(&call, out, "the output pointer");
    List *list = handle_object(&call, &lists, feat, "feat");
    af_array lent = list ? loan_of(&call, list, field) : NULL;
    return CALL_RETURN_VALUE(&call, out, lent);
}

af_err af_get_features_xpos(af_array *out, af_features feat) {
    return lend(__func__, out, feat, FEATURE_X);
}

af_err af_get_features_ypos(af_array *out, af_features feat) {
    return lend(__func__, out, feat, FEATURE_Y);
}

af_err af_get_features_score(af_array *score, af_features feat) {
    return lend(__func__, score, feat, FEATURE_SCORE);
}

af_err af_get_features_orientation(af_array *orientation, af_features feat) {
    return lend(__func__, orientation, feat, FEATURE_ORIENTATION);
}

af_err af_get_features_size(af_array *size, af_features feat) {
    return lend(__func__, size, feat, FEATURE_SIZE);
}
