// Lists of features on the host.
#pragma once

#include "support/support.h"

enum { X, Y, SCORE, ORIENTATION, SIZE, FIELDS };

typedef struct {
    int count;
    double (*at)[FIELDS];
} Features;

static af_err (*const feature_getters[FIELDS])(af_array *, af_features) = {
    af_get_features_xpos, af_get_features_ypos, af_get_features_score, af_get_features_orientation,
    af_get_features_size};

static inline Features room_for_features(dim_t count) {
    return (Features){0, scratch(sizeof(double[FIELDS]) * (size_t)(count + 1))};
}

// Releases the list.
static inline Features read_features(af_features list) {
    dim_t count;
    OK(af_get_features_num(&count, list));
    Features features = room_for_features(count);
    features.count = (int)count;
    for (int field = 0; field < FIELDS; field++) {
        af_array lent;
        OK(feature_getters[field](&lent, list));
        cr_assert(type_of(lent) == f32 && dims_of(lent).n[0] == count);
        const Number *values = values_of(lent);
        for (dim_t i = 0; i < count; i++) features.at[i][field] = (double)creall(values[i]);
    }
    OK(af_release_features(list));
    return features;
}

// Calls a function whose first argument receives a list, and reads that.
#define DETECT(function, ...)                                                                      \
    ({                                                                                             \
        af_features list_ = NULL;                                                                  \
        OK(function(&list_, __VA_ARGS__));                                                         \
        read_features(list_);                                                                      \
    })
