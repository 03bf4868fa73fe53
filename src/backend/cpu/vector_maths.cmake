# A library of maths functions on vectors, for simd/library_loops.inc. libmvec has all that it calls
# from glibc 2.35 on x86-64, and from 2.40 on aarch64, where SLEEF has them under the same names.
include(CheckLibraryExists)
set(library "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    check_library_exists(mvec _ZGVdN8v_erff "" HAVE_LIBMVEC)
    if(HAVE_LIBMVEC)
        set(library mvec)
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    check_library_exists(mvec _ZGVnN4vv_powf "" HAVE_NEON_LIBMVEC)
    find_library(SLEEF_LIBRARY sleefgnuabi)
    if(HAVE_NEON_LIBMVEC)
        set(library mvec)
    elseif(SLEEF_LIBRARY)
        set(library ${SLEEF_LIBRARY})
    endif()
endif()
if(NOT library)
    message(STATUS "libaf: leaving out vector forms of pow, asin and the rarer maths functions, which "
        "need glibc 2.35 on x86-64, and glibc 2.40 or SLEEF on aarch64")
    return()
endif()

target_link_libraries(afcpu PRIVATE ${library})
set_property(SOURCE simd/loops.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_VECTOR_MATHS)

# The compiler vectorises the kernels' own calls of exp, log, sin and cos; see simd/vector_maths.h.
if(HAVE_LIBMVEC)
    foreach(isa ${AF_ISAS})
        target_compile_definitions(af_cpu_${isa} PRIVATE HAVE_LIBMVEC)
        target_compile_options(af_cpu_${isa} PRIVATE
            $<$<AND:$<C_COMPILER_ID:Clang>,$<VERSION_GREATER_EQUAL:$<C_COMPILER_VERSION>,12>>:-fveclib=libmvec>)
    endforeach()
endif()
