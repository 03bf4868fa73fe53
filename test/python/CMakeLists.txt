# Python cannot load libraries that are built with a sanitizer.
if(AF_SANITIZE)
    return()
elseif(NOT AF_TEST_PYTHON)
    message(STATUS "libaf: leaving out the Python tests, which need AF_TEST_PYTHON")
    return()
endif()

foreach(backend ${backends})
    if(NOT backend STREQUAL cuda)
        af_test(kmeans.${backend} COMMAND ${AF_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/kmeans.py
            ENVIRONMENT AF_BACKEND=${backend} AF_PATH=${PROJECT_BINARY_DIR})
    endif()
endforeach()
