# The cache of FFT plans and the handling of cuFFT's failures, which the stand-in lets us observe.
if(emulated)
    add_executable(cufft_plans plans.c)
    target_link_libraries(cufft_plans PRIVATE test_support standin_cuda)
    af_test(cufft.emulated COMMAND cufft_plans ENVIRONMENT ${emulated})
endif()
