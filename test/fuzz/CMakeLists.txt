# Each harness feeds one input to a parser of our own. The tests replay the inputs that are kept.
# With AF_FUZZ the harnesses are libFuzzer programs instead: see docs/images.md.
option(AF_FUZZ "Build the fuzzers; needs Clang and AF_SANITIZE" OFF)
if(NOT TARGET afcpu)
    return()
endif()

if(AF_FUZZ)
    file(GLOB parsers ${PROJECT_SOURCE_DIR}/src/ops/picture/*.c ${PROJECT_SOURCE_DIR}/src/ops/core/array_*.c
        ${PROJECT_SOURCE_DIR}/src/ops/core/npy.c)
    set_property(SOURCE ${parsers} TARGET_DIRECTORY af_common APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

foreach(name pictures arrays npy)
    add_executable(fuzz_${name} ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE ArrayFire::afcpu)
    if(AF_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.c)
    endif()
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
    af_test(fuzz.${name} COMMAND fuzz_${name} ${inputs} ENVIRONMENT AF_BACKEND=cpu)
endforeach()
