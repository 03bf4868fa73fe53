# What a Python wheel holds: the libraries, in each folder where a binding looks without being told.
# A wheel cannot hold links, so each file goes by its SONAME alone.

foreach(library af afcpu afopencl afcuda)
    if(TARGET ${library})
        set_target_properties(${library} PROPERTIES VERSION 3)
        install(TARGETS ${library} LIBRARY DESTINATION arrayfire NAMELINK_SKIP)
        # The wrapper never loads libaf itself.
        if(NOT library STREQUAL af)
            install(TARGETS ${library} LIBRARY DESTINATION arrayfire_wrapper/binaries NAMELINK_SKIP)
        endif()
    endif()
endforeach()

# It uses the machine's own Cairo, Pango and SDL.
if(TARGET afwindow)
    set_target_properties(afwindow PROPERTIES VERSION 3)
    install(TARGETS afwindow LIBRARY DESTINATION arrayfire NAMELINK_SKIP)
endif()

# The backends in both folders find the one copy of OpenBLAS.
if(TARGET afblas)
    set_target_properties(afblas PROPERTIES VERSION 3)
    install(TARGETS afblas LIBRARY DESTINATION arrayfire NAMELINK_SKIP)
    foreach(library afcpu afopencl afcuda)
        if(TARGET ${library})
            set_property(TARGET ${library} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../arrayfire)
        endif()
    endforeach()
endif()

set_target_properties(afinfo PROPERTIES INSTALL_RPATH $ORIGIN/../arrayfire)
install(TARGETS afinfo DESTINATION libaf)
