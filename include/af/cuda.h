/**
 * @file
 * Sharing streams and devices with CUDA code.
 */
#include <af/cxx.h>

#ifndef AF_CUDA_H
#define AF_CUDA_H

#include <af/defines.h>

#if !defined(AF_DEFINE_CUDA_TYPES) && __has_include(<cublas_v2.h>)
#ifdef __cplusplus
extern "C++" {
#endif
#include <cublas_v2.h>
#ifdef __cplusplus
}
#endif
#elif !defined(CUBLAS_API_H_)
/** A CUDA stream, for programs built without the toolkit's headers. */
typedef struct CUstream_st *cudaStream_t;
/** Whether cuBLAS may use tensor cores, for programs built without the toolkit's headers. */
typedef enum { CUBLAS_DEFAULT_MATH = 0, CUBLAS_TENSOR_OP_MATH = 1 } cublasMath_t;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Sets how cuBLAS computes on the active device. */
AFAPI af_err afcu_cublasSetMathMode(cublasMath_t mode);

/** Gives CUDA's number for device `id`. */
AFAPI af_err afcu_get_native_id(int *nativeid, int id);

/** Gives the stream on which device `id` works, in the primary context. It stays libaf's. */
AFAPI af_err afcu_get_stream(cudaStream_t *stream, int id);

/** Makes active the device that has this number in CUDA. */
AFAPI af_err afcu_set_native_id(int nativeid);

#ifdef __cplusplus
}
#endif

#ifdef AF_CXX
extern "C++" {
namespace afcu {

inline cudaStream_t getStream(int id) { return af::af_detail::get(afcu_get_stream, id); }
inline int getNativeId(int id) { return af::af_detail::get(afcu_get_native_id, id); }
inline void setNativeId(int native_id) { af::af_detail::call(afcu_set_native_id, native_id); }

} // namespace afcu
}
#endif

#endif
