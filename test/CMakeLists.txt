if(PKG_CONFIG_FOUND)
    pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
endif()
if(NOT CRITERION_FOUND)
    message(STATUS "libaf: leaving out the tests, which need Criterion")
    return()
endif()

set(AF_TEST_PYTHON "" CACHE FILEPATH "A Python with tools/requirements-test.txt installed")
set(AF_TEST_INTEL_OPENCL "" CACHE FILEPATH "libintelocl.so, from tools/requirements-intel.txt")
set(AF_TEST_CACHE ${PROJECT_BINARY_DIR}/cache CACHE PATH "Where the tests keep compiled kernels")

# PoCL otherwise compiles each kernel a second time, for its group size. Criterion takes a
# sanitizer's report for a pass unless the process aborts.
set(test_environment
    AF_JIT_KERNEL_CACHE_DIRECTORY=${AF_TEST_CACHE}/libaf POCL_CACHE_DIR=${AF_TEST_CACHE}/pocl
    POCL_WORK_GROUP_SPECIALIZATION=0
    # No test opens a window on the desktop.
    DISPLAY= WAYLAND_DISPLAY= SDL_VIDEODRIVER= AF_WINDOW_FRAMES=
    LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/windows/leaks.txt
    # The leak checker misjudges the bounds of a loaded library's thread-local block, and crashes.
    ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1:intercept_tls_get_addr=0
    UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1)

# af_test(name COMMAND ... [ENVIRONMENT ...]). The exit status 77 means skipped.
function(af_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${test_environment};${test_ENVIRONMENT}" SKIP_RETURN_CODE 77 TIMEOUT 3000)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(test_support PUBLIC -O1)
target_link_libraries(test_support PUBLIC ArrayFire::af PkgConfig::CRITERION m)

# One suite, run on each backend.
file(GLOB sources CONFIGURE_DEPENDS suite/*.c)
add_executable(suite ${sources})
target_link_libraries(suite PRIVATE test_support)

set(backends "")
foreach(backend cpu opencl cuda)
    if(TARGET af${backend})
        list(APPEND backends ${backend})
        af_test(suite.${backend} COMMAND suite ENVIRONMENT AF_BACKEND=${backend})
    endif()
endforeach()
if(TARGET afcpu AND NOT AF_SANITIZE AND NOT AF_CPU_ISA)
    af_test(suite.cpu.baseline COMMAND suite ENVIRONMENT AF_BACKEND=cpu AF_CPU_ISA=baseline AF_NUM_THREADS=3)
    af_test(suite.cpu.plain COMMAND suite ENVIRONMENT AF_BACKEND=cpu AF_NO_OVERRIDES=1)
    # Without AVX-512, suite.cpu is this test.
    if(AF_NATIVE_ISA STREQUAL avx512)
        af_test(suite.cpu.avx2 COMMAND suite ENVIRONMENT AF_BACKEND=cpu AF_CPU_ISA=avx2)
    endif()
endif()

# Sets `emulated`, unless the stand-ins cannot be built.
add_subdirectory(standins)
if(emulated)
    af_test(suite.cuda.emulated COMMAND suite ENVIRONMENT ${emulated} AF_TEST_REQUIRE_GPU=1)
endif()

# Tests that are not about one backend's results each have a folder.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/standins/CMakeLists.txt$")
foreach(file ${folders})
    get_filename_component(folder ${file} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
