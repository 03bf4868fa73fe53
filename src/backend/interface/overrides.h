// What a backend may do faster than the plain kernels, and than the operations composed of them.
//
// An override gives true once it has done the work or failed the call. It gives false, having
// changed nothing, to decline; a null one declines every case. Results are contiguous, and may
// differ from the plain ones by rounding alone.
#pragma once

#include "backend/interface/convolution.h"
#include "backend/interface/sort.h"
#include "backend/interface/sparse.h"

struct HistogramParameters;

typedef struct {
    // Any launch of a kernel from backend/kernels.
    bool (*launch)(Call *call, const Launch *launch);

    bool (*convolve)(Call *call, const Convolution *convolution);
    bool (*convolve_layer)(Call *call, const Layer *layer);

    // `count` elements of each column's sorted order, from the one of rank `first`. `in` is
    // contiguous, and u8 or s8.
    bool (*sort_bytes)(Call *call, Array **out, Array *in, dim_t first, dim_t count,
                       bool ascending);

    // A sort that has positions. Unless `values` is null, they move with the keys instead, and
    // sort->positions is of their type. They are contiguous, and of 4 or 8 bytes an element.
    bool (*sort_pairs)(Call *call, const Sort *sort, Array *values);

    // The total of each run of equal keys along `dim`, and a column of the runs' keys. The arrays
    // are contiguous; `in` and the reducer are such as a Scan takes.
    bool (*reduce_runs)(Call *call, Array **out, Array **run_keys, Reducer reducer, Array *keys,
                        Array *in, int dim);

    // `in` with each slice of `values` along `dim` reduced into the slice that the list names. The
    // list is contiguous s32, u32 or s64. `values` is contiguous, of the picked shape or else one
    // element. The arrays are not empty, and they and the reducer are such as a Scan takes,
    // or integers of any width.
    bool (*scatter_reduce)(Call *call, Array **out, Reducer reducer, Array *in, int dim,
                           Array *list, Array *values);

    // Turns a COO matrix into CSC, with each column's entries in the order that they had.
    bool (*group_by_columns)(Call *call, Sparse *matrix);

    // The product of a COO or CSC matrix and a dense one, in f64 or c64, as the columns of *parts
    // whose sum it is. The dense matrix and each part are contiguous, and held row by row; the
    // dense one's rows are counted by dimension 3.
    bool (*scatter_product)(Call *call, Array **parts, Sparse matrix, Array *dense);

    // The summed-area tables of unsigned integers of up to 32 bits, or of s32. `in` has a stride of
    // 1 along dimension 0.
    bool (*summed_areas)(Call *call, Array **out, Array *in);

    // The canny_blur and non_maximum_suppression kernels, one after the other. The greatest of each
    // column of *peaks is that of an image of *out.
    bool (*thin_edges)(Call *call, Array **out, Array **peaks, Array *in, bool fast);

    // The histograms of images that are each one column, given what the histogram kernel would be.
    bool (*count_bins)(Call *call, Array **out, Array *in, const struct HistogramParameters *plain);

    // Fills `parents` as kernels/image/union_find.h describes. The mask is b8 and contiguous.
    bool (*union_find)(Call *call, Array *parents, Array *mask, bool diagonal);

    // The positions of the set flags, which are b8, contiguous, and fewer than 2^32.
    bool (*where)(Call *call, Array **out, Array *flags);

    // backend_philox_for_normal and the normal kernel, one after the other. `part` is real.
    bool (*philox_normal)(Call *call, Array *out, af_dtype part, uint64_t seed, uint64_t counter);
} Overrides;

extern const Overrides backend_overrides;

// Set from AF_NO_OVERRIDES when the backend starts.
extern bool overrides_are_off;

// Whether the override of that name has taken the work. The arguments are evaluated only if there
// is one to ask, so preparing them costs another backend nothing. That may fail the call.
#define OVERRIDDEN(call, name, ...)                                                                \
    (backend_overrides.name && !overrides_are_off && !(call)->error &&                             \
     backend_overrides.name(call, __VA_ARGS__))
