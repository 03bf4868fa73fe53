/**
 * @file
 * Mathematical constants.
 */
#include <af/cxx.h>

#if defined(AF_CXX) && !defined(AF_CONSTANTS_H)
#define AF_CONSTANTS_H

namespace af {

constexpr double NaN = std::numeric_limits<double>::quiet_NaN();
constexpr double Inf = std::numeric_limits<double>::infinity();
constexpr double Pi = 3.14159265358979323846;

} // namespace af

#endif
