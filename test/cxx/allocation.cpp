// The allocation helpers of af/memory.hpp.
#include <arrayfire.h>

#include <cstdint>
#include <cstring>
#include <utility>

#include "checks.hpp"

static size_t statistic(afx_statistic which) {
    size_t value = 0;
    EXPECT(afx_mem_statistic(&value, -1, which) == AF_SUCCESS);
    return value;
}

static void allocators_count_elements() {
    double *device = af::alloc<double>(1000);
    void *halves = af::alloc(1000, f16), *raw = af::allocV2(1);
    int *pinned = af::pinned<int>(1000);
    void *complex = af::pinned(1000, c64);
    EXPECT(statistic(AFX_MEM_LIVE) == 8192 + 2048 + 1024);
    EXPECT(statistic(AFX_MEM_PINNED) == 4096 + 16384);
    short *host = af::allocHost<short>(3);
    void *typed = af::allocHost(3, s16);
    std::memcpy(typed, std::memset(host, 1, 6), 6);
    EXPECT(fails(AF_ERR_ARG, "af_free_pinned", [=] { af::free(pinned); }));
    EXPECT(fails(AF_ERR_SIZE, "overflow", [] { af::alloc<double>(SIZE_MAX / 4); }));
    EXPECT(fails(AF_ERR_TYPE, "15", [] { af::allocHost(1, static_cast<af::dtype>(15)); }));
    af::free(device);
    af::free(halves);
    af::freeV2(raw);
    af::freePinned(pinned);
    af::freePinned(complex);
    af::freeHost(host);
    af::freeHost(typed);
    af::deviceGC();
    EXPECT(statistic(AFX_MEM_RESERVED) == 0 && statistic(AFX_MEM_PINNED) == 0);
}

static void a_scope_ends_itself() {
    EXPECT(fails(AF_ERR_NO_MEM, "outer/inner", [] {
        af::scope outer("outer");
        af::scope first("inner", outer);
        af::scope inner(std::move(first));
        const float values[] = {1, 2};
        EXPECT(outer.replicate(values, 2)[1] == 2);
        inner.alloc<float>(10);
        inner.sync();
        EXPECT(statistic(AFX_MEM_LIVE_BUFFERS) == 2);
        inner.alloc<char>(size_t{1} << 55);
    }));
    EXPECT(statistic(AFX_MEM_LIVE_BUFFERS) == 0);
}

static af::array doubled(const af::array &x) {
    af::scope step("step");
    step.own_arrays();
    af_array raw = nullptr;
    EXPECT(af_copy_array(&raw, x.get()) == AF_SUCCESS);
    return step.keep(x * 2);
}

static void a_scope_owns_arrays() {
    {
        af::array x = {1.0F, 2.0F}, kept, lost, replaced;
        {
            af::scope outer("outer");
            outer.own_arrays();
            kept = doubled(doubled(x));
            outer.keep(kept);
            lost = replaced = x + 1;
        }
        // The handle's slot goes to another array, which the stale one's end must leave alone.
        af::array later = x + 2;
        EXPECT(fails(AF_ERR_INVALID_ARRAY, "released", [&] { lost.eval(); }));
        replaced = x;
        { af::array ending = std::move(lost); }
        EXPECT(holds(kept, {4, 8}) && holds(later, {3, 4}) && holds(replaced, {1, 2}));
    }
    EXPECT(statistic(AFX_MEM_LIVE_BUFFERS) == 0);
}

int main() { return run({allocators_count_elements, a_scope_ends_itself, a_scope_owns_arrays}); }
