# The FFTW interface, from FFTW itself or from MKL.
option(AF_WITH_MKL_FFT "Take the FFTW interface from MKL, so that no GPL code is linked" OFF)

if(AF_WITH_MKL_FFT)
    find_path(MKL_FFTW_INCLUDE_DIR fftw3_mkl.h HINTS ENV MKLROOT PATH_SUFFIXES include/fftw fftw mkl/fftw)
    find_library(MKL_RT_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2 HINTS ENV MKLROOT PATH_SUFFIXES lib lib/intel64)
    if(NOT MKL_FFTW_INCLUDE_DIR OR NOT MKL_RT_LIBRARY)
        message(FATAL_ERROR "libaf: AF_WITH_MKL_FFT needs MKL's headers and libmkl_rt; set MKLROOT")
    endif()
    target_include_directories(af_cpu SYSTEM BEFORE PRIVATE ${MKL_FFTW_INCLUDE_DIR})
    target_compile_definitions(af_cpu PRIVATE HAVE_FFTW_INTERFACE)
    # Last in the list, because it also has a BLAS, which must not take the place of OpenBLAS.
    add_library(af_mkl INTERFACE IMPORTED)
    target_link_libraries(af_mkl INTERFACE ${MKL_RT_LIBRARY})
    cmake_language(DEFER CALL target_link_libraries afcpu PRIVATE af_mkl)
    return()
endif()

# 3.3.9 is the first that can run on our threads.
pkg_check_modules(FFTW QUIET IMPORTED_TARGET fftw3>=3.3.9 fftw3f>=3.3.9)
find_library(FFTW_THREADS_LIBRARY fftw3_threads HINTS ${FFTW_LIBRARY_DIRS})
find_library(FFTWF_THREADS_LIBRARY fftw3f_threads HINTS ${FFTW_LIBRARY_DIRS})
if(FFTW_FOUND AND FFTW_THREADS_LIBRARY AND FFTWF_THREADS_LIBRARY)
    target_compile_definitions(af_cpu PRIVATE HAVE_FFTW_INTERFACE HAVE_FFTW_THREADS)
    target_link_libraries(af_cpu PRIVATE PkgConfig::FFTW)
    target_link_libraries(afcpu PRIVATE ${FFTW_THREADS_LIBRARY} ${FFTWF_THREADS_LIBRARY} PkgConfig::FFTW)
else()
    message(STATUS "libaf: leaving out the CPU backend's FFT, which needs FFTW 3.3.9 with threads")
endif()
