# The libraries for picture files. Each is optional; BMP and PNM need none.
option(AF_WITH_IMAGEIO "Read and write PNG, JPEG and TIFF where their libraries are found" ON)

# libtiff 4.5 is the first that reports errors for one file rather than for the whole process.
foreach(codec "PNG;libpng" "JPEG;libjpeg" "TIFF;libtiff-4>=4.5")
    list(POP_FRONT codec format)
    if(AF_WITH_IMAGEIO AND PKG_CONFIG_FOUND)
        pkg_check_modules(AF_${format} QUIET IMPORTED_TARGET GLOBAL ${codec})
    endif()
    if(NOT TARGET PkgConfig::AF_${format})
        message(STATUS "libaf: leaving out ${format} files, which need ${codec}")
        continue()
    endif()
    string(TOLOWER ${format} file)
    set_property(SOURCE ops/picture/${file}.c ops/picture/formats.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${format})
    set_property(SOURCE ops/picture/${file}.c APPEND PROPERTY INCLUDE_DIRECTORIES ${AF_${format}_INCLUDE_DIRS})
    target_link_libraries(af_common INTERFACE PkgConfig::AF_${format})
endforeach()
