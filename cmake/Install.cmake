# What `cmake --install` puts in a prefix. Every path is relative to another, so the prefix can move.

install(TARGETS af afinfo COMPONENT runtime)
foreach(library afcpu afblas)
    if(TARGET ${library})
        install(TARGETS ${library} COMPONENT runtime)
    endif()
endforeach()
foreach(part opencl cuda window)
    if(TARGET af${part})
        install(TARGETS af${part} COMPONENT ${part})
    endif()
endforeach()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libaf COMPONENT runtime)
af_install_notices(${CMAKE_INSTALL_DATAROOTDIR}/doc/libaf runtime)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set_target_properties(afinfo PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

# CMake users ask for a version of the API, not of libaf.
get_target_property(api_version af VERSION)
set(generated ${PROJECT_BINARY_DIR}/generated)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${generated}/ArrayFireConfigVersion.cmake
    VERSION ${api_version} COMPATIBILITY SameMajorVersion)
configure_file(cmake/ArrayFireConfig.cmake.in ${generated}/ArrayFireConfig.cmake @ONLY)
configure_file(cmake/libaf.pc.in ${generated}/libaf.pc @ONLY)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT dev)
install(FILES ${generated}/ArrayFireConfig.cmake ${generated}/ArrayFireConfigVersion.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ArrayFire COMPONENT dev)
install(FILES ${generated}/libaf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT dev)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libaf COMPONENT dev)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libaf COMPONENT dev
    FILES_MATCHING PATTERN *.md)
