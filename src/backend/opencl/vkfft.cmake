# VkFFT is one very large header that only prints kernels, so optimising it would gain nothing.
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT)
if(VKFFT_INCLUDE_DIR)
    target_include_directories(af_opencl SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
    set_source_files_properties(fft.c PROPERTIES COMPILE_DEFINITIONS HAVE_VKFFT COMPILE_OPTIONS "-O0;-fno-sanitize=all")
else()
    message(STATUS "libaf: leaving out the OpenCL backend's FFT, which needs VkFFT")
endif()
