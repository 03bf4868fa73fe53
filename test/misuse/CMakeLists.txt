pkg_check_modules(FFI QUIET IMPORTED_TARGET GLOBAL libffi)
if(NOT FFI_FOUND OR NOT TARGET afcpu)
    message(STATUS "libaf: leaving out the misuse tests and the sweeps, which need libffi and the CPU backend")
    return()
endif()

# The sweeps use this too.
add_library(any_function OBJECT signature.c harness.c)
target_include_directories(any_function PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/test)
target_compile_options(any_function PUBLIC -O1)
target_compile_definitions(any_function PUBLIC HAS_WINDOWS=$<TARGET_EXISTS:afwindow>)
target_link_libraries(any_function PUBLIC ArrayFire::af PkgConfig::FFI)

add_executable(misuse main.c trial.c faults.c)
target_link_libraries(misuse PRIVATE any_function ${CMAKE_DL_LIBS})
set_target_properties(misuse PROPERTIES ENABLE_EXPORTS ON)

# Arguments are checked once, above the backends, so one backend will do.
af_test(misuse COMMAND misuse ENVIRONMENT AF_BACKEND=cpu AF_MEM_LIMIT=256M)
