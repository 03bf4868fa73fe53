if(NOT TARGET afcpu)
    return()
endif()

# Plain programs, because Criterion does not run under ThreadSanitizer.
find_package(Threads REQUIRED)
add_executable(threads_arrays threads.c)
target_link_libraries(threads_arrays PRIVATE ArrayFire::af Threads::Threads m)
af_test(threads.arrays COMMAND threads_arrays share ENVIRONMENT AF_BACKEND=cpu)
add_executable(threads_deferral deferral.c)
target_link_libraries(threads_deferral PRIVATE ArrayFire::af Threads::Threads)
af_test(threads.deferral COMMAND threads_deferral ENVIRONMENT AF_BACKEND=cpu)
if(AF_SANITIZE)
    return()
endif()

af_test(load.fork COMMAND threads_arrays fork ENVIRONMENT AF_BACKEND=cpu)
af_test(load.exit COMMAND threads_arrays exit ENVIRONMENT AF_BACKEND=cpu)

add_executable(load_unload unload.c)
target_include_directories(load_unload PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(load_unload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
af_test(load.dlclose COMMAND load_unload $<TARGET_FILE:af> ENVIRONMENT AF_BACKEND=cpu)

add_executable(load_counts counts.c)
target_link_libraries(load_counts PRIVATE ArrayFire::af Threads::Threads)
af_test(load.thread_counts COMMAND load_counts ENVIRONMENT AF_BACKEND=cpu)

# The baseline has OpenBLAS's kernels, as OpenCL's factorisations do.
if(AF_PRIVATE_LIBRARIES AND OPENBLAS_IS_PRIVATE AND FFTW_IS_PRIVATE)
    if(NOT AF_CPU_ISA)
        af_test(load.thread_counts.baseline COMMAND load_counts ENVIRONMENT AF_BACKEND=cpu AF_CPU_ISA=baseline)
    endif()
    add_executable(load_libraries libraries.c)
    target_link_libraries(load_libraries PRIVATE ArrayFire::af Threads::Threads ${CMAKE_DL_LIBS} m)
    set_target_properties(load_libraries PROPERTIES ENABLE_EXPORTS ON)
    foreach(name stack fork exit starved rivals)
        af_test(load.libraries.${name} COMMAND load_libraries ${name} ENVIRONMENT AF_BACKEND=cpu)
    endforeach()
else()
    message(STATUS "libaf: leaving out the tests of private copies of OpenBLAS and FFTW")
endif()

add_executable(load_scale scale.c)
target_link_libraries(load_scale PRIVATE ArrayFire::af Threads::Threads m)
af_test(load.chain COMMAND load_scale chain ENVIRONMENT AF_BACKEND=cpu)

# These take minutes, or 20 GiB: ./dev test -C Long -R ^long
foreach(name huge soak)
    add_test(NAME long.${name} COMMAND load_scale ${name} CONFIGURATIONS Long)
    set_tests_properties(long.${name} PROPERTIES ENVIRONMENT AF_BACKEND=cpu RUN_SERIAL ON TIMEOUT 3000)
endforeach()
