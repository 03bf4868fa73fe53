include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

af_write_revision(revision_source)
af_objects(af_base base/*.c)
target_sources(af_base PRIVATE ${revision_source})
af_objects(af_common api/c/*.c ops/*/*.c backend/common/*/*.c)

af_objects(af_unified unified/*.c)
af_library(af af_base af_unified)

if(AF_BUILD_OPENCL OR AF_BUILD_CUDA)
    af_embed_kernels(embedded_source)
    af_objects(af_gpu backend/gpu/*.c)
    target_sources(af_gpu PRIVATE ${embedded_source})
endif()

if(AF_BUILD_CPU OR AF_BUILD_OPENCL OR AF_BUILD_CUDA)
    add_subdirectory(backend/host)
endif()

foreach(backend cpu opencl cuda)
    string(TOUPPER ${backend} option)
    if(AF_BUILD_${option})
        add_subdirectory(backend/${backend})
    endif()
endforeach()

add_subdirectory(window)

af_include_parts()
