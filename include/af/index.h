/**
 * @file
 * Indexing and assignment.
 */
#include <af/cxx.h>

#ifndef AF_INDEX_H
#define AF_INDEX_H

#include <af/defines.h>
#include <af/seq.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Selects along one dimension, by a sequence or by an array of positions. */
typedef struct af_index_t {
    /** The selection. */
    union {
        af_array arr; /**< Positions, when `isSeq` is false. */
        af_seq seq;   /**< A sequence, when `isSeq` is true. */
    } idx;
    bool isSeq;   /**< Which member of `idx` is set. */
    bool isBatch; /**< Ignored. */
} af_index_t;

/**
 * af_assign_seq() with sequences or index arrays. Where an index repeats, one of its values is
 * kept.
 */
AFAPI af_err af_assign_gen(af_array *out, af_array lhs, dim_t ndims, const af_index_t *indices,
                           af_array rhs);

/**
 * `lhs` with the selected block replaced by `rhs`, converted to its type. `rhs` broadcasts to the
 * block; if either is a vector, they may instead have as many elements. Where nothing else shares
 * the data of `lhs`, it is changed in place. If `*out == lhs` on entry, that handle is updated;
 * otherwise `*out` is a new one.
 */
AFAPI af_err af_assign_seq(af_array *out, af_array lhs, unsigned int ndims, const af_seq *indices,
                           af_array rhs);

/**
 * Selects a block with one sequence a dimension. The result shares memory with `in` unless the
 * first step is not 1. A single sequence counts through all elements.
 */
AFAPI af_err af_index(af_array *out, af_array in, unsigned int ndims, const af_seq *index);

/**
 * af_index() with sequences or index arrays. An index outside the array is mirrored back into it,
 * or with AF_CHECK_INDICES=1 in the environment gives AF_ERR_SIZE.
 */
AFAPI af_err af_index_gen(af_array *out, af_array in, dim_t ndims, const af_index_t *indices);

/** Makes four indices for af_index_gen(), each selecting everything, for af_release_indexers(). */
AFAPI af_err af_create_indexers(af_index_t **indexers);

/**
 * Selects the positions in the vector `indices` along `dim`. One outside the array is treated as
 * in af_index_gen().
 */
AFAPI af_err af_lookup(af_array *out, af_array in, af_array indices, unsigned int dim);

/** Frees what af_create_indexers() made, but not the arrays in it. Null is accepted. */
AFAPI af_err af_release_indexers(af_index_t *indexers);

/** Makes index `dim` (0 to 3) an array of positions. The array is not retained. */
AFAPI af_err af_set_array_indexer(af_index_t *indexer, af_array idx, dim_t dim);

/** Makes index `dim` (0 to 3) a sequence. */
AFAPI af_err af_set_seq_indexer(af_index_t *indexer, const af_seq *idx, dim_t dim, bool is_batch);

/** af_set_seq_indexer() with the sequence as three numbers. */
AFAPI af_err af_set_seq_param_indexer(af_index_t *indexer, double begin, double end, double step,
                                      dim_t dim, bool is_batch);

/**
 * `in`, with slice k of `values` along `dim` combined by `op` into slice `indices`[k]. Every value
 * counts, however often its position repeats. `indices` is a vector as in af_lookup(). `values` is
 * converted to the type of `in`, and broadcasts to the shape that af_lookup() would give.
 * AF_BINARY_MIN and AF_BINARY_MAX take real types, and skip NaN in either array. The result has
 * the same bits in every run, on any number of threads.
 */
AFAPI af_err afx_scatter(af_array *out, af_array in, af_array indices, af_array values, int dim,
                         af_binary_op op);

#ifdef __cplusplus
}
#endif

#endif
