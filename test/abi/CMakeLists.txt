add_executable(abi_test abi.c)
target_include_directories(abi_test PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(abi_test PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(abi_test af)

foreach(library af afcpu afopencl)
    if(TARGET ${library})
        af_test(abi.${library} COMMAND abi_test $<TARGET_FILE_DIR:af>/lib${library}.so.3)
    endif()
endforeach()
# It loads only where there is a driver.
if(emulated)
    af_test(abi.afcuda COMMAND abi_test $<TARGET_FILE_DIR:af>/libafcuda.so.3 ENVIRONMENT ${emulated})
endif()
