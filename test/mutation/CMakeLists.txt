# A sanitizer's runtime must be the first library loaded, and the answer would be the same.
if(AF_SANITIZE)
    return()
elseif(NOT AF_TEST_PYTHON OR NOT TARGET afcpu)
    message(STATUS "libaf: leaving out the mutation test, which needs AF_TEST_PYTHON and the CPU backend")
    return()
endif()

add_library(mutants MODULE mutants.c)
target_include_directories(mutants PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(mutants PRIVATE -O0)
target_link_libraries(mutants PRIVATE PkgConfig::CRITERION ${CMAKE_DL_LIBS})

af_test(mutation COMMAND ${AF_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:mutants>
    $<TARGET_FILE:suite> $<$<TARGET_EXISTS:picture_tests>:$<TARGET_FILE:picture_tests>>
    $<$<TARGET_EXISTS:window_tests>:$<TARGET_FILE:window_tests>>
    ENVIRONMENT AF_BACKEND=cpu)
