/**
 * @file
 * The C++ API, which is all in headers. This file is empty in C, without exceptions, and where
 * the program defines AF_C_API_ONLY.
 *
 * A C++ function is a call of a C one, and the parts need each other across topics. So each header
 * includes this file ahead of its own guard, and whichever comes first brings the whole API in this
 * order.
 *
 * The classes are AFAPI, or -fvisibility=hidden would hide a program's own templates of them.
 */
#if defined(__cplusplus) && __cplusplus >= 201103L && defined(__cpp_exceptions) &&                 \
    !defined(AF_C_API_ONLY) && !defined(AF_CXX)
/** Defined where the C++ API is available. */
#define AF_CXX

// The program may have put the header inside extern "C".
extern "C++" {

#include <climits>
#include <cmath>
#include <complex>
#include <initializer_list>
#include <istream>
#include <limits>
#include <ostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sys/time.h> // programs count on it coming along
#include <time.h>

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/array.h>
#include <af/backend.h>
#include <af/blas.h>
#include <af/buffer.h>
#include <af/complex.h>
#include <af/data.h>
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
#include <af/lapack.h>
#include <af/ml.h>
#include <af/random.h>
#include <af/seq.h>
#include <af/signal.h>
#include <af/sparse.h>
#include <af/statistics.h>
#include <af/util.h>
#include <af/vision.h>

// clang-format off
#include <af/cpp/exception.hpp>
#include <af/cpp/complex.hpp>
#include <af/constants.h>
#include <af/traits.hpp>
#include <af/dim4.hpp>
#include <af/cpp/seq.hpp>
#include <af/cpp/number.hpp>
#include <af/cpp/members.hpp>
#include <af/cpp/array.hpp>
#include <af/cpp/calls.hpp>
#include <af/cpp/data.hpp>
#include <af/cpp/operators.hpp>
#include <af/cpp/index.hpp>
#include <af/gfor.h>

#include <af/cpp/additions.hpp>
#include <af/cpp/algorithm.hpp>
#include <af/cpp/arith.hpp>
#include <af/cpp/device.hpp>
#include <af/cpp/graphics.hpp>
#include <af/cpp/image.hpp>
#include <af/cpp/linear_algebra.hpp>
#include <af/cpp/random.hpp>
#include <af/cpp/signal.hpp>
#include <af/cpp/statistics.hpp>
#include <af/cpp/util.hpp>
#include <af/cpp/vision.hpp>
#include <af/memory.hpp>
#include <af/timing.h>

#include <af/compatible.h>
// clang-format on
}

#undef AF_BY_EXTENTS

#endif
