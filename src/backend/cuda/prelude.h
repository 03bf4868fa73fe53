// Adapts the kernels to CUDA, as NVRTC compiles it. See kernels/support/prelude.h.

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef long long dim_t;

#define ALIGNED(bytes) __attribute__((aligned(bytes)))

typedef struct ALIGNED(8) {
    float real, imag;
} af_cfloat;

typedef struct ALIGNED(16) {
    double real, imag;
} af_cdouble;

#define INLINE static __device__ __forceinline__
// Without the 1, the assembler spills registers to fit more blocks on a multiprocessor.
#define ENTRY extern "C" __global__ __launch_bounds__(GROUP_SIZE, 1)
#define GLOBAL
#define SHARED __shared__
#define IN_SHARED // in the type of a pointer
#define BARRIER __syncthreads()
#define GLOBAL_BARRIER __syncthreads() // orders the group's use of global memory too
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#define ROLLED _Pragma("unroll 1")
#define LOCAL_ID threadIdx.x
#define GROUP_ID blockIdx.x
#define GLOBAL_ID ((uint64_t)blockIdx.x * GROUP_SIZE + threadIdx.x)
#define GLOBAL_SIZE ((uint64_t)gridDim.x * GROUP_SIZE)
#define FLOAT_MATH(name) name##f
#define log_gamma lgamma
#define log_gammaf lgammaf

// On 32-bit integers in global or shared memory. Each gives the old value, and orders nothing else.
#define ATOMIC_ADD(place, value) atomicAdd(place, value)
#define ATOMIC_MIN(place, value) atomicMin(place, value)
#define ATOMIC_MAX(place, value) atomicMax(place, value)
#define ATOMIC_OR(place, value) atomicOr(place, value)
#define ATOMIC_XOR(place, value) atomicXor(place, value)
#define ATOMIC_COMPARE_EXCHANGE(place, expected, value) atomicCAS(place, expected, value)
#define ATOMIC_READ(place) (*(volatile const uint32_t *)(place))
#define COUNT_BITS(word) __popc(word)
#define LEADING_ZEROS(word) __clz(word)

#ifdef __CUDA_ARCH__
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
#define HAS_HALF_CONVERSIONS

INLINE float half_to_float(uint16_t bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

INLINE uint16_t half_from_float(float value) {
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
#endif
