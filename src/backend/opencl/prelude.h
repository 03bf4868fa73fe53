// Adapts the kernels to OpenCL C 1.2. See kernels/support/prelude.h.

#if HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// A result must not depend on which operations share a kernel.
#pragma OPENCL FP_CONTRACT OFF

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
typedef long dim_t;

#define ALIGNED(bytes) __attribute__((aligned(bytes)))

typedef struct {
    float real, imag;
} af_cfloat;

#if HAS_DOUBLE
typedef struct {
    double real, imag;
} af_cdouble;
#endif

#define INLINE static inline __attribute__((always_inline))
#define ENTRY __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define GLOBAL __global
#define SHARED __local
#define IN_SHARED __local // in the type of a pointer
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_FOUR // left to the driver, since it would slow PoCL's compiler for no gain
#define ROLLED _Pragma("unroll 1")
#define LOCAL_ID get_local_id(0)
#define GROUP_ID get_group_id(0)
#define GLOBAL_ID get_global_id(0)
#define GLOBAL_SIZE get_global_size(0)
#define FLOAT_MATH(name) name
#define log_gamma lgamma

// On 32-bit integers in global or shared memory. Each gives the old value, and orders nothing else.
#define ATOMIC_ADD(place, value) atomic_add(place, value)
#define ATOMIC_MIN(place, value) atomic_min(place, value)
#define ATOMIC_MAX(place, value) atomic_max(place, value)
#define ATOMIC_OR(place, value) atomic_or(place, value)
#define ATOMIC_XOR(place, value) atomic_xor(place, value)
#define ATOMIC_COMPARE_EXCHANGE(place, expected, value) atomic_cmpxchg(place, expected, value)
#define ATOMIC_READ(place) atomic_or(place, 0U)
#define COUNT_BITS(word) popcount(word)
#define LEADING_ZEROS(word) clz(word)
