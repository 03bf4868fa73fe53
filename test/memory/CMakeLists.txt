# The memory manager from inside, from many threads, starved of memory, and beside the user's own
# C++, OpenCL and CUDA.
set(src ${PROJECT_SOURCE_DIR}/src)
set(common ${src}/backend/common)

add_executable(memory_placement placement.c ${common}/memory/placement.c)
target_include_directories(memory_placement PRIVATE ${src})
target_link_libraries(memory_placement PRIVATE PkgConfig::CRITERION m)
target_compile_options(memory_placement PRIVATE -O1)
af_test(memory.placement COMMAND memory_placement)

# ThreadSanitizer excludes the other sanitizers, and Criterion. Only the manager's own files are
# built for it, over a backend that is little more than malloc.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
set(CMAKE_REQUIRED_QUIET ON)
if(NOT AF_SANITIZE)
    check_c_source_compiles("int main(void) { return 0; }" HAS_THREAD_SANITIZER)
endif()
if(HAS_THREAD_SANITIZER)
    set(sources "")
    foreach(name environment freeing host_memory lock message output pointer_map text)
        list(APPEND sources ${src}/base/${name}.c)
    endforeach()
    foreach(name runtime/call memory/custom_manager memory/memory memory/report memory/trace
            memory/placement memory/pointers)
        list(APPEND sources ${common}/${name}.c)
    endforeach()
    add_executable(memory_threads threads.c plain_backend.c ${sources})
    target_include_directories(memory_threads PRIVATE ${src} ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(memory_threads PRIVATE -O1 -g1 -fsanitize=thread)
    target_link_options(memory_threads PRIVATE -fsanitize=thread)
    af_test(memory.threads COMMAND memory_threads ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
elseif(NOT AF_SANITIZE)
    message(STATUS "libaf: leaving out the memory manager's race test, which needs ThreadSanitizer")
endif()

if(NOT TARGET afcpu)
    return()
endif()

# These replace malloc and fopen, which a sanitizer does too.
if(NOT AF_SANITIZE)
    add_executable(memory_starved starved.c)
    target_link_libraries(memory_starved PRIVATE ArrayFire::af)
    af_test(memory.starved COMMAND memory_starved ENVIRONMENT AF_BACKEND=cpu AF_NUM_THREADS=1)
    add_executable(memory_aliasing ../suite/random_aliasing.c ../misuse/faults.c)
    target_compile_definitions(memory_aliasing PRIVATE HOST_FAULTS)
    target_link_libraries(memory_aliasing PRIVATE test_support)
    set_target_properties(memory_aliasing PROPERTIES ENABLE_EXPORTS ON)
    af_test(memory.aliasing COMMAND memory_aliasing ENVIRONMENT AF_BACKEND=cpu)
    add_executable(memory_container container.c)
    target_link_libraries(memory_container PRIVATE ArrayFire::af)
    af_test(memory.container COMMAND memory_container ENVIRONMENT AF_BACKEND=cpu AF_MEM_LIMIT=50%)
endif()

add_executable(memory_holder holder.c)
target_link_libraries(memory_holder PRIVATE ArrayFire::af)
find_program(PYTHON python3)
if(PYTHON AND NOT AF_SANITIZE)
    af_test(memory.settings COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/settings.py $<TARGET_FILE:memory_holder>
        ENVIRONMENT AF_BACKEND=cpu)
endif()

if(TARGET afopencl)
    find_package(OpenCL)
    add_executable(memory_opencl opencl.c opencl_manager.c)
    target_link_libraries(memory_opencl PRIVATE test_support OpenCL::OpenCL)
    af_test(memory.opencl COMMAND memory_opencl ENVIRONMENT AF_BACKEND=opencl)
endif()

if(emulated)
    add_executable(memory_cuda cuda.c)
    target_link_libraries(memory_cuda PRIVATE test_support standin_cuda)
    af_test(memory.cuda.emulated COMMAND memory_cuda ENVIRONMENT ${emulated})
endif()

add_subdirectory(cxx)
