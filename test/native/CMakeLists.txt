# Native code: from inside, against the interpreter's loops, and as a user meets it.
if(NOT TARGET af_cpu_native)
    return()
endif()

set(objects $<TARGET_OBJECTS:af_cpu_native>
    "$<FILTER:$<TARGET_OBJECTS:af_base>,INCLUDE,/(environment|shard|lock|message|output|pointer_map|text|type)\\.c>")
foreach(isa ${AF_ISAS})
    list(APPEND objects "$<FILTER:$<TARGET_OBJECTS:af_cpu_${isa}>,INCLUDE,/simd/loops\\.c>")
endforeach()

find_package(zydis CONFIG)
add_executable(native_code cache.c no_profiler.c results.c routines.c ${objects})
target_include_directories(native_code PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_options(native_code PRIVATE -O1)
target_link_libraries(native_code PRIVATE
    PkgConfig::CRITERION Zydis::Zydis Threads::Threads m $<$<BOOL:${HAVE_LIBMVEC}>:mvec>)
af_test(native.code COMMAND native_code)

add_executable(native_setting setting.c)
target_link_libraries(native_setting PRIVATE ArrayFire::af PkgConfig::CRITERION)
af_test(native.setting COMMAND native_setting ENVIRONMENT AF_BACKEND=cpu)

add_executable(native_bits bits.c)
target_link_libraries(native_bits PRIVATE test_support)
af_test(native.bits COMMAND native_bits ENVIRONMENT AF_BACKEND=cpu)

foreach(mode always off)
    af_test(native.suite.${mode} COMMAND suite --filter "@(elementwise|expressions|fusion|random_*)/*"
        ENVIRONMENT AF_BACKEND=cpu AF_CPU_NATIVE=${mode})
endforeach()
