# Python cannot load libraries that are built with a sanitizer.
if(AF_SANITIZE)
    return()
elseif(NOT AF_TEST_PYTHON)
    message(STATUS "libaf: leaving out the Python tests, which need AF_TEST_PYTHON")
    return()
endif()

# af_python_test(name script backend [argument...])
function(af_python_test name script backend)
    af_test(${name} COMMAND ${AF_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py ${ARGN}
        ENVIRONMENT AF_BACKEND=${backend} AF_PATH=${PROJECT_BINARY_DIR}
            PYTHONPATH=${PROJECT_SOURCE_DIR}/src/python)
endfunction()

foreach(backend ${backends})
    if(NOT backend STREQUAL cuda)
        af_python_test(kmeans.${backend} kmeans ${backend})
        af_python_test(binding.${backend} classic_binding ${backend})
    endif()
endforeach()

if(TARGET afcpu)
    af_python_test(exchange.numpy exchange cpu)
    af_python_test(files.numpy files cpu)
    af_python_test(exchange.rehearsal gpu_exchange cpu cupy)
    af_python_test(memory.python memory cpu)
    af_python_test(functions.numpy functions cpu)
    af_python_test(snippets snippets cpu ${CMAKE_C_COMPILER})
    af_test(afinfo COMMAND ${AF_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/afinfo.py $<TARGET_FILE:afinfo>)
endif()
