/**
 * @file
 * Random numbers.
 */
#include <af/cxx.h>

#ifndef AF_RANDOM_H
#define AF_RANDOM_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A generator, its seed and its position in the stream. */
typedef void *af_random_engine;

/** Makes an engine of the active backend, for af_release_random_engine(). */
AFAPI af_err af_create_random_engine(af_random_engine *engine, af_random_engine_type rtype,
                                     unsigned long long seed);

/**
 * Lends the engine that af_randu() uses: a thread has one for each device, which starts as Philox
 * with the seed 0. The handle lasts as long as the thread.
 */
AFAPI af_err af_get_default_random_engine(af_random_engine *engine);

/** Gives the seed of the default engine. */
AFAPI af_err af_get_seed(unsigned long long *seed);

/**
 * af_randu() for the standard normal distribution, in a floating-point type. The parts of a complex
 * number each have variance 1.
 */
AFAPI af_err af_randn(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

/** Gives the engine's seed. */
AFAPI af_err af_random_engine_get_seed(unsigned long long *seed, af_random_engine engine);

/** Gives the engine's generator. */
AFAPI af_err af_random_engine_get_type(af_random_engine_type *rtype, af_random_engine engine);

/** Restarts the engine's stream from a seed. The handle stays the same. */
AFAPI af_err af_random_engine_set_seed(af_random_engine *engine, unsigned long long seed);

/** Changes the engine's generator, and keeps its seed. The handle stays the same. */
AFAPI af_err af_random_engine_set_type(af_random_engine *engine, af_random_engine_type rtype);

/** af_randn() from the given engine. */
AFAPI af_err af_random_normal(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                              af_random_engine engine);

/** af_randu() from the given engine. Threads may share one; a failed call leaves it as it was. */
AFAPI af_err af_random_uniform(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                               af_random_engine engine);

/**
 * Uniform random numbers from this thread's default engine: 0 to 1 for floating-point types, every
 * value otherwise.
 */
AFAPI af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * Ends a handle; the engine goes with its last. Null and a lent handle are accepted and ignored.
 */
AFAPI af_err af_release_random_engine(af_random_engine engine);

/** A new handle to the same engine: draws and changes through one show through the other. */
AFAPI af_err af_retain_random_engine(af_random_engine *out, af_random_engine engine);

/** af_random_engine_set_type() for the default engine. */
AFAPI af_err af_set_default_random_engine_type(af_random_engine_type rtype);

/** af_random_engine_set_seed() for the default engine. */
AFAPI af_err af_set_seed(unsigned long long seed);

#ifdef __cplusplus
}
#endif

#endif
