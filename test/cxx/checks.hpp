// What the tests of the C++ API share.
#pragma once

#include <arrayfire.h>

#include <cstring>
#include <vector>

#include "../memory/expect.h"

template <typename Work> bool fails(af_err error, const char *words, Work work) {
    try {
        work();
    } catch (const af::exception &failure) {
        return failure.err() == error && std::strstr(failure.what(), words);
    }
    return false;
}

inline bool near(double actual, double expected) {
    return std::fabs(actual - expected) <= 1e-4 * (1 + std::fabs(expected));
}

inline std::vector<double> values(const af::array &a) {
    std::vector<double> all(static_cast<size_t>(a.elements()));
    a.as(f64).host(all.data());
    return all;
}

inline bool holds(const af::array &a, const std::vector<double> &expected) {
    const std::vector<double> actual = values(a);
    bool equal = actual.size() == expected.size();
    for (size_t i = 0; equal && i < actual.size(); i++) equal = near(actual[i], expected[i]);
    return equal;
}

inline bool same(const af::array &a, const af::array &b) {
    return a.dims() == b.dims() && a.type() == b.type() && holds(real(a), values(real(b))) &&
           holds(imag(a), values(imag(b)));
}

inline int run(std::initializer_list<void (*)()> tests) try {
    for (auto test : tests) test();
    return 0;
} catch (const std::exception &failure) {
    puts(failure.what());
    return 1;
}
