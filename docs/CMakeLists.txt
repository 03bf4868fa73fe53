# The target `reference` writes the API reference to reference/index.html in the build folder.
find_program(DOXYGEN_EXECUTABLE doxygen)
if(NOT DOXYGEN_EXECUTABLE)
    return()
endif()

configure_file(Doxyfile.in Doxyfile @ONLY)
configure_file(Doxyfile.comments.in Doxyfile.comments @ONLY)
add_custom_target(reference COMMAND ${DOXYGEN_EXECUTABLE} Doxyfile)
