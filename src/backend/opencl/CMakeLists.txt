find_package(OpenCL QUIET)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
af_require(OpenCL "the OpenCL headers, an ICD loader and CLBlast" OpenCL_FOUND CLBLAST_INCLUDE_DIR CLBLAST_LIBRARY)

af_objects(af_opencl *.c)
target_link_libraries(af_opencl PRIVATE OpenCL::OpenCL)
target_include_directories(af_opencl SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
af_library(afopencl af_base af_common af_gpu af_opencl ${host_libraries} OpenCL::OpenCL ${CLBLAST_LIBRARY} m)

af_include_parts()
