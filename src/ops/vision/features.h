// Tables of features: see kernels/vision/features.h. They are stored and contiguous.
#pragma once

#include "backend/common/array/array.h"
#include "backend/kernels/vision/features.h"

// Features with a column of `descriptors` for each.
typedef struct {
    Array *table, *descriptors;
} Described;

static inline dim_t feature_count(const Array *table) { return table->dims.n[0]; }

Array *feature_table(Call *call, dim_t count);

// A view of one field.
Array *feature_field(Call *call, Array *table, int field);

// The features at `positions` in a grid of so many rows, which starts `margin` rows and columns
// into the picture. `scores` has the same start, and its columns are `pitch` apart.
Array *features_at(Call *call, Array *positions, dim_t rows, dim_t margin, Array *scores,
                   dim_t pitch, bool x_is_row);

// Up to `most` features, by falling score and then in their order. Unless `chosen` is null, it
// receives the rows that they had.
Array *strongest_features(Call *call, Array *table, dim_t most, Array **chosen);

// The table as it is, unless it has more than `most`: then the strongest.
Array *limited_features(Call *call, Array *table, dim_t most);

// No features, with descriptors of that type and length.
Described no_features(Call *call, af_dtype type, dim_t length);

// Appends `more`, and unwinds to the mark all but the result and *kept.
void append_features(Call *call, Described *all, Described more, int mark, Array **kept);

// The picture as the detectors' kernels take it: contiguous, and u8 or f32.
Array *detector_pixels(Call *call, Array *picture);

static inline dim_t shorter_side(Shape dims) { return MINIMUM(dims.n[0], dims.n[1]); }

enum { LONGEST_BOX = 32 };

// A column of equal f32 weights that sum to 1.
Array *box_window(Call *call, int side);
