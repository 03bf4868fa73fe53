/**
 * @file
 * Random numbers.
 */
#ifndef AF_RANDOM_H
#define AF_RANDOM_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A generator, its seed and its position in the stream. */
typedef void *af_random_engine;

AFAPI af_err af_create_random_engine(af_random_engine *engine, af_random_engine_type rtype,
                                     unsigned long long seed);
AFAPI af_err af_get_default_random_engine(af_random_engine *engine);
AFAPI af_err af_get_seed(unsigned long long *seed);
AFAPI af_err af_randn(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);
AFAPI af_err af_random_engine_get_seed(unsigned long long *seed, af_random_engine engine);
AFAPI af_err af_random_engine_get_type(af_random_engine_type *rtype, af_random_engine engine);
AFAPI af_err af_random_engine_set_seed(af_random_engine *engine, unsigned long long seed);
AFAPI af_err af_random_engine_set_type(af_random_engine *engine, af_random_engine_type rtype);
AFAPI af_err af_random_normal(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                              af_random_engine engine);
AFAPI af_err af_random_uniform(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                               af_random_engine engine);
/**
 * Uniform random numbers from this thread's default engine: 0 to 1 for floating-point types, every
 * value otherwise.
 */
AFAPI af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

AFAPI af_err af_release_random_engine(af_random_engine engine);
AFAPI af_err af_retain_random_engine(af_random_engine *out, af_random_engine engine);
AFAPI af_err af_set_default_random_engine_type(af_random_engine_type rtype);
AFAPI af_err af_set_seed(unsigned long long seed);

#ifdef __cplusplus
}
#endif

#endif
