// Template matching and nearest neighbours.
#include "api/c/image_arguments.h"
#include "ops/core/reduce.h"
#include "ops/image/matching.h"
#include "ops/image/pixels.h"

af_err af_match_template(af_array *out, af_array search_img, af_array template_img,
                         af_match_type m_type) {
    Call call = call_begin(__func__);
    CHECK(&call, (unsigned)m_type <= AF_ZNCC, AF_ERR_ARG,
          "m_type is %d; it must be an af_match_type other than AF_SHD", m_type);
    Array *image = arg_image(&call, search_img, "search_img", AF_ERR_ARG);
    Array *pattern = arg_typed(&call, template_img, "template_img", KIND_REAL);
    check_unbatched(&call, pattern, "template_img", AF_ERR_ARG);
    check_not_empty(&call, pattern, "template_img");
    check_same_type(&call, AF_ERR_ARG, image, "search_img", pattern, "template_img");
    if (call.error || !array_elements(image))
        return call_return(&call, out, cast(&call, image, real_result_type(image->type)));
    return call_return(&call, out, match_template(&call, image, pattern, m_type));
}

static af_err nearest(const char *name, af_array *idx, af_array *dist, af_array query,
                      af_array train, dim_t dist_dim, unsigned n_dist, af_match_type dist_type) {
    Call call = call_begin(name);
    CHECK(&call, dist_type == AF_SAD || dist_type == AF_SSD || dist_type == AF_SHD, AF_ERR_ARG,
          "dist_type is %d; it must be AF_SAD, AF_SSD or AF_SHD", dist_type);
    Kinds kinds = dist_type == AF_SHD ? KIND_INTEGER : KIND_REAL;
    Array *queries = arg_typed(&call, query, "query", kinds);
    Array *samples = arg_typed(&call, train, "train", kinds);
    check_same_type(&call, AF_ERR_DIFF_TYPE, queries, "query", samples, "train");
    check_unbatched(&call, queries, "query", AF_ERR_SIZE);
    check_unbatched(&call, samples, "train", AF_ERR_SIZE);
    check_not_empty(&call, queries, "query");
    check_not_empty(&call, samples, "train");
    CHECK(&call, dist_dim == 0 || dist_dim == 1, AF_ERR_SIZE, "dist_dim is %lld; it must be 0 or 1",
          dist_dim);
    CHECK(&call, queries->dims.n[dist_dim] == samples->dims.n[dist_dim], AF_ERR_SIZE,
          "query is %s and train is %s; they must be equal along dist_dim, which is %lld",
          shape_phrase(queries->dims).text, shape_phrase(samples->dims).text, dist_dim);
    CHECK(&call, n_dist > 0 && n_dist <= samples->dims.n[1 - dist_dim], AF_ERR_SIZE,
          "n_dist is %u; it must be from 1 to the number of samples in train, %lld", n_dist,
          samples->dims.n[1 - dist_dim]);
    if (call.error) return call_end(&call);
    if (dist_dim == 1) {
        queries = transpose(&call, queries);
        samples = transpose(&call, samples);
    }
    Array *positions;
    Array *distances = nearest_distances(&call, queries, samples, n_dist, dist_type, &positions);
    return CALL_RETURN_TWO(&call, idx, positions, dist, distances);
}

af_err af_nearest_neighbour(af_array *idx, af_array *dist, af_array query, af_array train,
                            dim_t dist_dim, unsigned n_dist, af_match_type dist_type) {
    return nearest(__func__, idx, dist, query, train, dist_dim, n_dist, dist_type);
}

af_err af_hamming_matcher(af_array *idx, af_array *dist, af_array query, af_array train,
                          dim_t dist_dim, unsigned n_dist) {
    return nearest(__func__, idx, dist, query, train, dist_dim, n_dist, AF_SHD);
}
