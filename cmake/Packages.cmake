# CPack: a .deb and a .tar.gz for each of the components in Install.cmake.

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT libaf CACHE STRING "Who maintains the packages")
set(CPACK_PACKAGE_DESCRIPTION "A library of arrays that programs and bindings for ArrayFire can use.")
set(CPACK_PACKAGE_FILE_NAME libaf-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# The archives share one top folder, so that they unpack into one prefix. A .deb must have none.
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/generated/EachGenerator.cmake)
file(WRITE ${CPACK_PROJECT_CONFIG_FILE} [[
string(COMPARE NOTEQUAL "${CPACK_GENERATOR}" DEB CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY)
]])

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The GPU backends need libafblas, which is in another of these packages.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_ENABLE_COMPONENT_DEPENDS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libaf)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONFLICTS "libarrayfire-unified3, libarrayfire-cpu3")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_CONFLICTS libarrayfire-dev)
set(CPACK_DEBIAN_OPENCL_PACKAGE_CONFLICTS libarrayfire-opencl3)
set(CPACK_DEBIAN_OPENCL_PACKAGE_RECOMMENDS opencl-icd)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS libaf-window)
set(CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS libsdl2-2.0-0)
# NVIDIA's driver and toolkit often come from no package at all. afinfo says which is missing.
set(CPACK_DEBIAN_CUDA_PACKAGE_SHLIBDEPS OFF)

include(CPack)
cpack_add_component(runtime DESCRIPTION "The loader, the CPU backend and afinfo.")
cpack_add_component(dev DESCRIPTION "The headers, the manual, and files for CMake and pkg-config." DEPENDS runtime)
cpack_add_component(opencl DESCRIPTION "The OpenCL backend." DEPENDS runtime)
cpack_add_component(cuda DESCRIPTION "The CUDA backend." DEPENDS runtime)
cpack_add_component(window DESCRIPTION "Windows and plots." DEPENDS runtime)
