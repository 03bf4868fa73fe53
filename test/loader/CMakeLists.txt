if(NOT TARGET afcpu)
    return()
endif()

# It opens the libraries itself, as bindings do.
find_package(Threads REQUIRED)
add_executable(loader_tests loader.c)
target_include_directories(loader_tests PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(loader_tests PRIVATE LIBRARIES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
    HAS_OPENCL=$<TARGET_EXISTS:afopencl> HAS_CUDA=$<TARGET_EXISTS:afcuda>)
target_link_libraries(loader_tests PRIVATE PkgConfig::CRITERION Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(loader_tests af)
af_test(loader COMMAND loader_tests)
