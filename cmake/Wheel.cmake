# What a Python wheel holds: the libraries, in each folder where a binding looks without being told.
# A wheel cannot hold links, so each file goes by its SONAME alone.

foreach(library af afblas afwindow afcpu afopencl afcuda)
    if(TARGET ${library})
        set_target_properties(${library} PROPERTIES VERSION 3)
        install(TARGETS ${library} LIBRARY DESTINATION arrayfire NAMELINK_SKIP)
    endif()
endforeach()

# The wrapper loads only backends, which find the one copy of libafblas and of libafwindow.
foreach(library afcpu afopencl afcuda)
    if(TARGET ${library})
        install(TARGETS ${library} LIBRARY DESTINATION arrayfire_wrapper/binaries NAMELINK_SKIP)
        set_property(TARGET ${library} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../arrayfire)
    endif()
endforeach()

# CUDA's libraries come from NVIDIA's wheels, which had a folder each before version 13, or else from
# a toolkit: the one that built this, or one in its usual place.
if(TARGET afcuda)
    find_package(CUDAToolkit QUIET)
    set(folders cu${CUDAToolkit_VERSION_MAJOR})
    if(CUDAToolkit_VERSION_MAJOR LESS 13)
        set(folders cuda_nvrtc cublas cufft cusolver)
    endif()
    list(TRANSFORM folders REPLACE "(.+)" "$ORIGIN/../nvidia/\\1/lib;$ORIGIN/../../nvidia/\\1/lib")
    get_target_property(toolkit afcuda INSTALL_RPATH)
    set_property(TARGET afcuda PROPERTY INSTALL_RPATH ${folders} ${toolkit}
        /usr/local/cuda-${CUDAToolkit_VERSION_MAJOR}/lib64 /usr/local/cuda/lib64)
endif()

af_install_notices(${SKBUILD_METADATA_DIR} Unspecified)

set_target_properties(afinfo PROPERTIES INSTALL_RPATH $ORIGIN/../arrayfire)
install(TARGETS afinfo DESTINATION libaf)
