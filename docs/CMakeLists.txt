# The target `reference` writes the API reference to reference/index.html in the build folder.
find_program(DOXYGEN_EXECUTABLE doxygen)
if(NOT DOXYGEN_EXECUTABLE)
    return()
endif()

# Functions that are not implemented have nothing to describe.
file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/api/functions/*.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lists})
set(unwritten "")
foreach(list ${lists})
    file(STRINGS ${list} lines REGEX "^(UNWRITTEN|GRAPHICS)\\(")
    list(TRANSFORM lines REPLACE "^[A-Z]+\\(([A-Za-z0-9_]+).*" "\\1")
    list(APPEND unwritten ${lines})
endforeach()
list(JOIN unwritten " " unwritten)

configure_file(Doxyfile.in Doxyfile @ONLY)
configure_file(Doxyfile.comments.in Doxyfile.comments @ONLY)
add_custom_target(reference COMMAND ${DOXYGEN_EXECUTABLE} Doxyfile)
