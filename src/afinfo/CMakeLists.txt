file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(afinfo ${sources})
target_link_libraries(afinfo PRIVATE af af_settings ${CMAKE_DL_LIBS})
