# Native code from inside, against the interpreter's loops.
if(NOT TARGET af_cpu_native)
    return()
endif()

set(objects $<TARGET_OBJECTS:af_cpu_native>
    "$<FILTER:$<TARGET_OBJECTS:af_base>,INCLUDE,/(environment|lock|message|pointer_map|text|type)\\.c>")
foreach(isa ${AF_ISAS})
    list(APPEND objects "$<FILTER:$<TARGET_OBJECTS:af_cpu_${isa}>,INCLUDE,/simd/(loops|maths)\\.c>")
endforeach()

find_package(zydis CONFIG)
add_executable(native_code cache.c results.c routines.c ${objects})
target_include_directories(native_code PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_options(native_code PRIVATE -O1)
target_link_libraries(native_code PRIVATE
    PkgConfig::CRITERION Zydis::Zydis Threads::Threads m $<$<BOOL:${HAVE_LIBMVEC}>:mvec>)
af_test(native.code COMMAND native_code)
