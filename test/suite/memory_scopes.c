// Scopes that own arrays.
#include <pthread.h>

#include "support/memory.h"

SUITE(scopes);

static afx_scope owning(afx_scope parent) {
    afx_scope scope;
    OK(afx_scope_begin(&scope, "step", parent) || afx_scope_own_arrays(scope));
    return scope;
}

static af_array number(double value) {
    af_array array;
    OK(af_constant(&array, value, 1, &(dim_t){1}, f32));
    return array;
}

static bool is_live(af_array array) { return af_get_type(&(af_dtype){0}, array) == AF_SUCCESS; }

Test(scopes, release_every_kind_of_new_handle_but_what_is_kept) {
    af_array before = number(2), sum, twin, view, early, values, keys;
    afx_scope scope = owning(NULL);
    OK(af_create_array(&values, (const float[]){3, 1}, 1, &(dim_t){2}, f32));
    OK(af_add(&sum, values, before, false) || af_retain_array(&twin, before));
    OK(af_index(&view, values, 1, &af_span) || af_retain_array(&keys, view));
    OK(af_release_array(early = number(1)));
    OK(afx_scope_keep(scope, sum) || afx_scope_keep(scope, before));
    FAILS(AF_ERR_INVALID_ARRAY, afx_scope_keep(scope, early), "released");
    OK(afx_scope_end(scope));
    cr_expect(!is_live(values) && !is_live(twin) && !is_live(view) && !is_live(keys));
    float host[2];
    OK(af_get_data_ptr(host, sum));
    cr_expect(host[0] == 5 && host[1] == 3);
    OK(af_release_array(sum) || af_release_array(before));
}

Test(scopes, own_nothing_unasked) {
    afx_scope scope;
    OK(afx_scope_begin(&scope, "plain", NULL));
    af_array array = number(1);
    OK(afx_scope_end(scope) || af_release_array(array));
}

Test(scopes, a_kept_array_goes_one_scope_out) {
    afx_scope outer = owning(NULL), middle = owning(NULL), inner = owning(middle);
    af_array once = number(1), twice = number(2), freed = number(3), left = number(4);
    OK(afx_scope_keep(inner, once) || afx_scope_keep(NULL, freed));
    OK(afx_scope_keep(inner, twice) || afx_scope_keep(middle, twice));
    OK(afx_scope_end(middle));
    cr_expect(!is_live(once) && !is_live(left) && is_live(twice));
    af_array later = number(5);
    OK(afx_scope_end(outer));
    cr_expect(!is_live(twice) && !is_live(later));
    OK(af_release_array(freed));
}

Test(scopes, may_end_out_of_order_and_outlast_many_arrays) {
    afx_scope first = owning(NULL), second = owning(NULL);
    af_array kept = number(1), owned = number(2);
    for (int i = 0; i < 5000; i++) OK(af_release_array(number(i)));
    OK(afx_scope_end(first) || afx_scope_keep(second, kept));
    cr_expect(is_live(owned));
    OK(afx_scope_end(second));
    cr_expect(!is_live(owned));
    OK(af_release_array(kept));
}

typedef struct {
    afx_scope others, own;
    af_array unowned, owned;
    af_err refusal;
} Visit;

static void *visit(void *context) {
    Visit *v = context;
    v->refusal = afx_scope_own_arrays(v->others);
    v->unowned = number(1);
    v->own = owning(NULL);
    v->owned = number(2);
    return NULL;
}

Test(scopes, own_one_threads_arrays_and_end_on_any) {
    Visit v = {owning(NULL)};
    pthread_t thread;
    cr_assert(!pthread_create(&thread, NULL, visit, &v) && !pthread_join(thread, NULL));
    cr_expect_eq(v.refusal, AF_ERR_ARG);
    OK(afx_scope_end(v.others));
    cr_expect(is_live(v.owned));
    OK(afx_scope_end(v.own));
    cr_expect(!is_live(v.owned));
    OK(af_release_array(v.unowned));
}
