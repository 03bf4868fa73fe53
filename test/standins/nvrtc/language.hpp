// As much of CUDA C++ as the kernels use, for the host's compiler. It follows image.h and includes
// nothing, since it is parsed for every kernel.

#define __device__
#define __host__
#define __global__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __shared__ static __attribute__((section("standin_shared")))
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define EXPORTED extern "C" __attribute__((visibility("default")))
typedef __SIZE_TYPE__ size_t;

EXPORTED StandinThread standin_thread;
StandinThread standin_thread;
#define threadIdx standin_thread.thread
#define blockIdx standin_thread.block
#define blockDim standin_thread.block_extents
#define gridDim standin_thread.grid_extents
#define __syncthreads() standin_thread.barrier()

extern "C" int printf(const char *, ...);
extern "C" void *memcpy(void *, const void *, size_t);

#define ONE(name)                                                                                  \
    extern "C" double name(double);                                                                \
    extern "C" float name##f(float);                                                               \
    float name(float) __asm__(#name "f");
#define TWO(name)                                                                                  \
    extern "C" double name(double, double);                                                        \
    extern "C" float name##f(float, float);                                                        \
    float name(float, float) __asm__(#name "f");
// clang-format off
ONE(fabs) ONE(floor) ONE(ceil) ONE(trunc) ONE(round) ONE(rint) ONE(sqrt) ONE(cbrt) ONE(exp)
ONE(exp2) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) ONE(sin) ONE(cos) ONE(tan) ONE(asin)
ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh) ONE(erf)
ONE(erfc) ONE(tgamma) ONE(lgamma)
TWO(fmod) TWO(remainder) TWO(pow) TWO(copysign) TWO(hypot) TWO(atan2) TWO(fmin) TWO(fmax)
#undef ONE
#undef TWO
extern "C" double fma(double, double, double);
// clang-format on
extern "C" float fmaf(float, float, float);
#define isnan __builtin_isnan
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#define signbit __builtin_signbit

// The builtin would call the compiler's library, which a kernel is not linked with.
inline int __popcll(unsigned long long a) {
    int count = 0;
    for (; a; a &= a - 1) count++;
    return count;
}
inline int __popc(unsigned a) { return __popcll(a); }
inline int __clz(unsigned a) { return a ? __builtin_clz(a) : 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
template <class A, class B> auto min(A a, B b) { return b < a ? +b : +a; }
template <class A, class B> auto max(A a, B b) { return b > a ? +b : +a; }

// Only one thread runs at a time.
template <class A, class B> A atomicExch(A *place, B value) {
    A old = *place;
    *place = value;
    return old;
}
template <class A, class B> A atomicAdd(A *place, B b) { return atomicExch(place, *place + b); }
template <class A, class B> A atomicOr(A *place, B b) { return atomicExch(place, *place | b); }
template <class A, class B> A atomicXor(A *place, B b) { return atomicExch(place, *place ^ b); }
template <class A, class B> A atomicMin(A *at, B b) { return atomicExch(at, min(*at, (A)b)); }
template <class A, class B> A atomicMax(A *at, B b) { return atomicExch(at, max(*at, (A)b)); }
template <class A, class B, class C> A atomicCAS(A *place, B expected, C value) {
    return atomicExch(place, *place == (A)expected ? (A)value : *place);
}

template <auto kernel, class = decltype(kernel)> struct StandinCall;
template <auto kernel, class... Parameter> struct StandinCall<kernel, void (*)(Parameter...)> {
    static constexpr unsigned sizes[] = {sizeof(Parameter)..., 0};
    template <int... i> static void with(void **values) { kernel(*(Parameter *)values[i]...); }
    static constexpr auto call = with<__integer_pack(sizeof...(Parameter))...>;
};

// The linker defines these, around the section.
extern "C" __attribute__((visibility("hidden"))) char __start_standin_shared[],
    __stop_standin_shared[];
__attribute__((used)) __shared__ char standin_shared_exists;

#define STANDIN_KERNEL(name, most_threads, has_barriers)                                           \
    EXPORTED const StandinKernel standin_kernel_##name = {                                         \
        StandinCall<name>::call, StandinCall<name>::sizes, most_threads, has_barriers,             \
        __start_standin_shared,  __stop_standin_shared};
