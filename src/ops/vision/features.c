// Tables of features.
#include "ops/vision/features.h"

#include "backend/kernels/vision/list_features.kernel.h"
#include "ops/core/index.h"
#include "ops/core/sort.h"
#include "ops/image/pixels.h"

Array *feature_table(Call *call, dim_t count) {
    return array_allocate(call, f32, shape_of(count, FEATURE_FIELDS, 1, 1));
}

Array *feature_field(Call *call, Array *table, int field) {
    return feature_count(table) ? slice(call, table, 1, field, 1, 1)
                                : array_allocate(call, f32, shape_column(0));
}

Array *features_at(Call *call, Array *positions, dim_t rows, dim_t margin, Array *scores,
                   dim_t pitch, bool x_is_row) {
    dim_t count = array_elements(positions);
    Array *table = feature_table(call, count);
    ListFeaturesParameters parameters = {count, rows, pitch, (int32_t)margin, x_is_row};
    LAUNCH(call, launch_of(&kernel_list_features, f32, shape_column(count), 16), parameters, table,
           positions, scores);
    return table;
}

Array *strongest_features(Call *call, Array *table, dim_t most, Array **chosen) {
    dim_t count = MINIMUM(feature_count(table), most);
    if (!count) return feature_table(call, 0);
    Array *order;
    sort_first(call, feature_field(call, table, FEATURE_SCORE), 0, count, false, &order);
    if (chosen) *chosen = order;
    return contiguous(call, take(call, table, 0, order));
}

Array *limited_features(Call *call, Array *table, dim_t most) {
    return feature_count(table) > most ? strongest_features(call, table, most, NULL) : table;
}

Described no_features(Call *call, af_dtype type, dim_t length) {
    return (Described){feature_table(call, 0),
                       array_allocate(call, type, shape_of(length, 0, 1, 1))};
}

void append_features(Call *call, Described *all, Described more, int mark, Array **kept) {
    Array *held[] = {join_two(call, 0, all->table, more.table),
                     join_two(call, 1, all->descriptors, more.descriptors), *kept};
    array_unwind(call, mark, held, COUNT_OF(held));
    *all = (Described){held[0], held[1]};
    *kept = held[2];
}

Array *detector_pixels(Call *call, Array *picture) {
    picture = boolean_bytes(call, picture, u8);
    return contiguous(call, picture->type == u8 ? picture : cast(call, picture, f32));
}

Array *box_window(Call *call, int side) {
    float weights[LONGEST_BOX];
    for (int i = 0; i < side; i++) weights[i] = 1 / (float)side;
    return upload(call, f32, shape_column(side), weights);
}
