pkg_check_modules(FFI QUIET IMPORTED_TARGET libffi)
if(NOT FFI_FOUND OR NOT TARGET afcpu)
    message(STATUS "libaf: leaving out the misuse tests, which need libffi and the CPU backend")
    return()
endif()

add_executable(misuse main.c signature.c trial.c faults.c)
target_include_directories(misuse PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(misuse PRIVATE -O1)
target_link_libraries(misuse PRIVATE ArrayFire::af PkgConfig::FFI ${CMAKE_DL_LIBS})
set_target_properties(misuse PROPERTIES ENABLE_EXPORTS ON)

# Arguments are checked once, above the backends, so one backend will do.
af_test(misuse COMMAND misuse ENVIRONMENT AF_BACKEND=cpu AF_MEM_LIMIT=256M)
