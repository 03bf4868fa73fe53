/**
 * @file
 * The whole API, apart from the interoperation headers af/cuda.h and af/opencl.h.
 */
#ifndef AF_ARRAYFIRE_H
#define AF_ARRAYFIRE_H

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/buffer.h>
#include <af/complex.h>
#include <af/data.h>
#include <af/defines.h>
#include <af/device.h>
#include <af/event.h>
#include <af/exception.h>
#include <af/exchange.h>
#include <af/features.h>
#include <af/graphics.h>
#include <af/half.h>
#include <af/image.h>
#include <af/index.h>
#include <af/internal.h>
#include <af/kernel.h>
#include <af/lapack.h>
#include <af/memory.h>
#include <af/ml.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/signal.h>
#include <af/sparse.h>
#include <af/statistics.h>
#include <af/usage.h>
#include <af/util.h>
#include <af/vision.h>

#endif
