// How each reducer starts and combines values of TYPE, on every backend. The includer defines
// REDUCER as SUM, PRODUCT, MIN, MAX, ARGMIN or ARGMAX.
#ifndef KERNELS_REDUCERS_H
#define KERNELS_REDUCERS_H

#include "backend/kernels/support/types.h"

// Not JOIN, which could not then be used again in what these expand to.
#define PASTE_REDUCER(a, b) a##b
#define FOR_REDUCER(a, b) PASTE_REDUCER(a, b)

#define REDUCER_CODE_SUM 1
#define REDUCER_CODE_PRODUCT 2
#define REDUCER_CODE_MIN 3
#define REDUCER_CODE_MAX 4
#define REDUCER_CODE_ARGMIN 5
#define REDUCER_CODE_ARGMAX 6
#define REDUCER_IS(name) (FOR_REDUCER(REDUCER_CODE_, REDUCER) == REDUCER_CODE_##name)
#define REDUCER_HAS_POSITIONS (REDUCER_IS(ARGMIN) || REDUCER_IS(ARGMAX))

// The starting value, or its real part.
#define IDENTITY_SUM 0
#define IDENTITY_PRODUCT 1
#define IDENTITY_MIN GREATEST
#define IDENTITY_MAX LEAST
#define IDENTITY_ARGMIN GREATEST
#define IDENTITY_ARGMAX LEAST
#define IDENTITY FOR_REDUCER(IDENTITY_, REDUCER)

// A running total `a` after the value `b`, both of `type`. A NaN loses every comparison, so it
// never becomes the running extreme.
#define COMBINE_SUM(type, a, b) JOIN(ADD_, type)(a, b)
#define COMBINE_PRODUCT(type, a, b) JOIN(MULTIPLY_, type)(a, b)
#define COMBINE_MIN(type, a, b) ((b) < (a) ? (b) : (a))
#define COMBINE_MAX(type, a, b) ((b) > (a) ? (b) : (a))
#define COMBINE_ARGMIN COMBINE_MIN
#define COMBINE_ARGMAX COMBINE_MAX
#define COMBINE FOR_REDUCER(COMBINE_, REDUCER)

// Whether `b`, at position `q`, replaces the running extreme `a` at `p`. The starting position
// loses every tie; where it survives, the result is 0.
#define WINS_ARGMIN(a, p, b, q) (((b) < (a)) | (((b) == (a)) & ((q) > (p))))
#define WINS_ARGMAX(a, p, b, q) (((b) > (a)) | (((b) == (a)) & ((q) < (p))))
#define WINS FOR_REDUCER(WINS_, REDUCER)
#define NO_POSITION_ARGMIN 0U
#define NO_POSITION_ARGMAX 0xFFFFFFFFU
#define NO_POSITION FOR_REDUCER(NO_POSITION_, REDUCER)

#endif
