/**
 * @file
 * Shapes.
 */
#include <af/cxx.h>

#ifndef AF_DIM4_HPP
#define AF_DIM4_HPP

namespace af {

/** Four extents. Its arithmetic works on each. */
class AFAPI dim4 {
  public:
    dim_t dims[AF_MAX_DIMS];

    dim4() : dims{0, 0, 0, 0} {}
    dim4(dim_t first, dim_t second = 1, dim_t third = 1, dim_t fourth = 1)
        : dims{first, second, third, fourth} {}

    /** The first `count` extents are given, and the others are 1. */
    template <typename Extent> // so that dim4(2, 0) is not ambiguous
    dim4(unsigned count, const Extent *extents) : dim4(1) {
        for (unsigned d = 0; d < count && d < AF_MAX_DIMS; d++) dims[d] = extents[d];
    }

    dim_t elements() const { return dims[0] * dims[1] * dims[2] * dims[3]; }

    /** As af_get_numdims(): 0 where there are no elements. */
    dim_t ndims() const {
        if (!dims[0] || !dims[1] || !dims[2] || !dims[3]) return 0;
        return dims[3] != 1 ? 4 : dims[2] != 1 ? 3 : dims[1] != 1 ? 2 : 1;
    }

    dim_t &operator[](unsigned dim) { return dims[dim]; }
    const dim_t &operator[](unsigned dim) const { return dims[dim]; }
    dim_t *get() { return dims; }
    const dim_t *get() const { return dims; }

    bool operator==(const dim4 &other) const {
        return dims[0] == other[0] && dims[1] == other[1] && dims[2] == other[2] &&
               dims[3] == other[3];
    }
    bool operator!=(const dim4 &other) const { return !(*this == other); }

    dim4 &operator+=(const dim4 &other) {
        for (unsigned d = 0; d < AF_MAX_DIMS; d++) dims[d] += other[d];
        return *this;
    }
    dim4 &operator-=(const dim4 &other) {
        for (unsigned d = 0; d < AF_MAX_DIMS; d++) dims[d] -= other[d];
        return *this;
    }
    dim4 &operator*=(const dim4 &other) {
        for (unsigned d = 0; d < AF_MAX_DIMS; d++) dims[d] *= other[d];
        return *this;
    }
};

inline dim4 operator+(const dim4 &a, const dim4 &b) { return dim4(a) += b; }
inline dim4 operator-(const dim4 &a, const dim4 &b) { return dim4(a) -= b; }
inline dim4 operator*(const dim4 &a, const dim4 &b) { return dim4(a) *= b; }

inline std::ostream &operator<<(std::ostream &stream, const dim4 &dims) {
    return stream << dims[0] << ' ' << dims[1] << ' ' << dims[2] << ' ' << dims[3];
}
inline std::istream &operator>>(std::istream &stream, dim4 &dims) {
    return stream >> dims[0] >> dims[1] >> dims[2] >> dims[3];
}

namespace af_detail {

inline unsigned rank_of(const dim4 &dims) { return static_cast<unsigned>(dims.ndims()); }

} // namespace af_detail
} // namespace af

#endif
