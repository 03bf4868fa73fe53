// Lists of four indices, for bindings that cannot lay out an af_index_t. They need no backend, so
// a list outlives a change of backend.
#include <arrayfire.h>

#include "base/host_memory.h"
#include "base/message.h"

af_err af_create_indexers(af_index_t **indexers) {
    if (!indexers) return message_set(AF_ERR_ARG, __func__, "indexers is null");
    af_index_t *list = host_memory_allocate(AF_MAX_DIMS * sizeof *list);
    if (!list) return message_set(AF_ERR_NO_MEM, __func__, "out of host memory");
    for (int d = 0; d < AF_MAX_DIMS; d++) list[d] = (af_index_t){.idx.seq = af_span, .isSeq = true};
    *indexers = list;
    return AF_SUCCESS;
}

af_err af_release_indexers(af_index_t *indexers) {
    if (!indexers || host_memory_free(indexers)) return AF_SUCCESS;
    return message_set(AF_ERR_ARG, __func__,
                       "%p is already released, or not from af_create_indexers", (void *)indexers);
}

// One binding passes dim as an int, which leaves the upper half of the register undefined.
static af_err set(const char *function, af_index_t *indexer, dim_t dim, af_index_t index) {
    int32_t place = (int32_t)dim;
    if (!indexer) return message_set(AF_ERR_ARG, function, "indexer is null");
    if (place < 0 || place >= AF_MAX_DIMS) {
        return message_set(AF_ERR_ARG, function, "dim is %d; it must be 0 to 3", place);
    }
    indexer[place] = index;
    return AF_SUCCESS;
}

af_err af_set_array_indexer(af_index_t *indexer, af_array idx, dim_t dim) {
    if (!idx) return message_set(AF_ERR_ARG, __func__, "idx is null; it must be an array");
    return set(__func__, indexer, dim, (af_index_t){.idx.arr = idx});
}

af_err af_set_seq_indexer(af_index_t *indexer, const af_seq *idx, dim_t dim, bool is_batch) {
    if (!idx) return message_set(AF_ERR_ARG, __func__, "idx is null");
    return set(__func__, indexer, dim, (af_index_t){{.seq = *idx}, true, is_batch});
}

af_err af_set_seq_param_indexer(af_index_t *indexer, double begin, double end, double step,
                                dim_t dim, bool is_batch) {
    return set(__func__, indexer, dim, (af_index_t){{.seq = {begin, end, step}}, true, is_batch});
}
