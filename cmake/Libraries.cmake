# How the libraries' code is compiled and linked.

find_package(Threads REQUIRED)

# No contraction: a result must not depend on which operations were fused, or on the processor.
# Dropping errno and trap semantics changes no value, and lets maths functions vectorise.
add_library(af_settings INTERFACE)
target_include_directories(af_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(af_settings INTERFACE
    -fvisibility=hidden -fno-semantic-interposition -fno-plt
    -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd
    -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    # A loop that may be vectorised does not have to be.
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>
    $<$<BOOL:${AF_WARNINGS_AS_ERRORS}>:-Werror>)

# af_objects(target pattern...): an object library of the matching files.
function(af_objects target)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${target} OBJECT ${sources})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(${target} PRIVATE af_settings)
endfunction()

# af_library(name dependency...): one of the shared libraries. None is ever unloaded, because
# its threads, its drivers and other threads' handles may outlive a dlclose.
function(af_library name)
    add_library(${name} SHARED)
    add_library(ArrayFire::${name} ALIAS ${name})
    target_link_libraries(${name} PRIVATE ${ARGN} Threads::Threads ${CMAKE_DL_LIBS})
    target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--as-needed
        LINKER:--exclude-libs,ALL)
    if(NOT AF_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
    target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${name} PROPERTIES VERSION 3.10.0 SOVERSION 3)
    # Dependencies outside the system's folders stay in reach once installed. CUDA's stub driver
    # must not.
    if(NOT name STREQUAL afcuda)
        set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    endif()
    if(afblas IN_LIST ARGN)
        set_target_properties(${name} PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
    if(NOT name STREQUAL af)
        add_dependencies(af ${name})
    endif()
endfunction()

# af_check_private(result SOURCES ... LIBRARIES ... NEEDS ... [INCLUDES ...] [OPTIONS ...]): whether
# the archives can be hidden in a shared library, with our sources in place of some of their members.
function(af_check_private result)
    cmake_parse_arguments(PARSE_ARGV 1 check "" "" "SOURCES;LIBRARIES;NEEDS;INCLUDES;OPTIONS")
    if(${result} OR NOT AF_PRIVATE_LIBRARIES OR check_LIBRARIES MATCHES NOTFOUND)
        return()
    endif()
    list(TRANSFORM check_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    list(TRANSFORM check_NEEDS PREPEND LINKER:--require-defined=)
    set(includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${check_INCLUDES})
    try_compile(${result} ${CMAKE_CURRENT_BINARY_DIR}/check SOURCES ${check_SOURCES}
        CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${includes}"
        COMPILE_DEFINITIONS -D_GNU_SOURCE -fPIC -fvisibility=hidden
        LINK_OPTIONS -shared LINKER:--no-undefined LINKER:--exclude-libs,ALL ${check_NEEDS} ${check_OPTIONS}
        LINK_LIBRARIES ${check_LIBRARIES} Threads::Threads m)
endfunction()

# Ends a backend's CMakeLists.txt with one line, unless all the conditions hold.
macro(af_require title needs)
    foreach(condition ${ARGN})
        if(NOT ${condition})
            message(STATUS "libaf: leaving out the ${title} backend, which needs ${needs}")
            return()
        endif()
    endforeach()
endmacro()

# The revision has a file of its own, so that a new commit recompiles nothing else.
function(af_write_revision source)
    execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    string(JOIN + revision ${PROJECT_VERSION} ${commit})
    set(${source} ${PROJECT_BINARY_DIR}/generated/revision.c)
    file(CONFIGURE OUTPUT ${${source}} CONTENT "const char libaf_revision[] = \"${revision}\";\n")
    set(${source} ${${source}} PARENT_SCOPE)
endfunction()

# Includes this folder's *.cmake files, each of which adds one part's dependencies.
macro(af_include_parts)
    file(GLOB parts CONFIGURE_DEPENDS *.cmake)
    foreach(part ${parts})
        include(${part})
    endforeach()
endmacro()
