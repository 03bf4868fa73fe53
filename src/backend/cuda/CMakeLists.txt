find_package(CUDAToolkit 12 QUIET)
af_require(CUDA "the CUDA toolkit, version 12 or later" CUDAToolkit_FOUND CUDA_nvrtc_LIBRARY CUDA_cuda_driver_LIBRARY)

af_objects(af_cuda *.c)
target_include_directories(af_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

# The driver is linked, so that this library fails to load where there is none: one binding takes
# the first library that loads. The run path must lead to the toolkit, and never to its stub driver.
af_library(afcuda af_base af_common af_gpu af_cuda ${host_libraries} ${CUDA_cuda_driver_LIBRARY} ${CUDA_nvrtc_LIBRARY} m)
get_filename_component(toolkit_libraries ${CUDA_nvrtc_LIBRARY} DIRECTORY)
set_target_properties(afcuda PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;${toolkit_libraries}")

af_include_parts()
