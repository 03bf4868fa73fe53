/**
 * @file
 * Complex elements.
 */
#ifndef AF_COMPLEX_H
#define AF_COMPLEX_H

/** An element of a c32 array. */
typedef struct af_cfloat {
    float real; /**< The real part. */
    float imag; /**< The imaginary part. */
} af_cfloat;

/** An element of a c64 array. */
typedef struct af_cdouble {
    double real; /**< The real part. */
    double imag; /**< The imaginary part. */
} af_cdouble;

#endif
