# Doxygen fails on any warning, such as one about a declaration without a comment.
if(TARGET reference AND NOT AF_SANITIZE)
    af_test(reference COMMAND ${DOXYGEN_EXECUTABLE} ${PROJECT_BINARY_DIR}/docs/Doxyfile)
    af_test(reference.comments COMMAND ${DOXYGEN_EXECUTABLE} ${PROJECT_BINARY_DIR}/docs/Doxyfile.comments)
endif()
