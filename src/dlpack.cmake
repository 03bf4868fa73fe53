# DLPack is one header, and optional.
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(DLPACK_INCLUDE_DIR)
    target_include_directories(af_common SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
    set_property(SOURCE api/c/dlpack.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_DLPACK)
else()
    message(STATUS "libaf: leaving out DLPack, which needs dlpack/dlpack.h")
endif()
