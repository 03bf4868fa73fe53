# libbacktrace, which comes with GCC, gives the reports their names and lines. Its header lies among
# GCC's own, which would confuse another compiler, so it is included by its path.
find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
get_filename_component(backtrace_folder ${BACKTRACE_LIBRARY} DIRECTORY)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${backtrace_folder}/include)
if(BACKTRACE_LIBRARY AND BACKTRACE_HEADER)
    set_source_files_properties(backend/common/diagnostics/site.c PROPERTIES
        COMPILE_DEFINITIONS BACKTRACE_HEADER="${BACKTRACE_HEADER}")
    target_link_libraries(af_common INTERFACE ${BACKTRACE_LIBRARY})
else()
    message(STATUS "libaf: leaving out files and lines in reports, which need libbacktrace")
endif()
