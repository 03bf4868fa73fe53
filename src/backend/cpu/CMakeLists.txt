af_require(CPU "OpenBLAS and pkg-config" OPENBLAS_FOUND)

af_objects(af_cpu *.c expression/*.c fft/*.c kernels/*.c)
af_library(afcpu af_base af_common af_cpu ${host_libraries} m)

af_instantiate_kernels(kernel_sources)
foreach(isa ${AF_ISAS})
    af_objects(af_cpu_${isa} simd/*.c)
    target_sources(af_cpu_${isa} PRIVATE ${kernel_sources})
    target_compile_definitions(af_cpu_${isa} PRIVATE ISA=${isa})
    target_compile_options(af_cpu_${isa} PRIVATE ${${isa}_options})
    # Clang would carry a stencil's loads from turn to turn, and then fail to vectorise the loop.
    target_compile_options(af_cpu_${isa} PRIVATE
        "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -enable-load-in-loop-pre=false>")
    target_link_libraries(afcpu PRIVATE af_cpu_${isa})
endforeach()
# One variant also defines the tables that list them all.
list(GET AF_ISAS 0 first)
target_compile_definitions(af_cpu_${first} PRIVATE IS_FIRST_ISA)

af_include_parts()
