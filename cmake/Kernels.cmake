# Turns the per-element kernels into sources for the CPU, and the kernels' text into data for the GPUs.

file(GLOB AF_KERNEL_FILES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
    ${PROJECT_SOURCE_DIR}/src/backend/kernels/*/*.kernel.h)

# af_embed_kernels(source): a source file that holds every file that a GPU's compiler may include.
function(af_embed_kernels source)
    set(root ${PROJECT_SOURCE_DIR}/src)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${root}
        ${root}/backend/kernels/*/*.h ${root}/backend/gpu/kernels/*.h ${root}/backend/*/prelude.h)
    list(REMOVE_DUPLICATES files)
    list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
    set(output ${PROJECT_BINARY_DIR}/generated/embedded.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DOUTPUT=${output} -P ${script})
    set(${source} ${output} PARENT_SCOPE)
endfunction()

# af_instantiate_kernels(sources): a source file for each kernel, with a loop for each of its types.
# It is compiled once for each instruction set.
function(af_instantiate_kernels sources)
    foreach(file ${AF_KERNEL_FILES})
        get_filename_component(name ${file} NAME_WE)
        set(path ${PROJECT_SOURCE_DIR}/src/${file})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        file(STRINGS ${path} line REGEX "^// Types: ")
        string(REGEX MATCHALL "[a-z][0-9]+" types "${line}")
        if(NOT types)
            message(FATAL_ERROR "${file} has no line that starts with // Types:")
        endif()
        set(text "#include \"backend/cpu/launch.h\"\n#include \"${file}\"\n")
        set(entries "")
        foreach(type ${types})
            string(APPEND text "#define TYPE ${type}\n#include \"${file}\"\n"
                "#include \"backend/cpu/simd/kernel.inc\"\n#undef TYPE\n")
            string(APPEND entries "[${type}] = loop_${type}, ")
        endforeach()
        string(APPEND text "const KernelLoops ISA_NAME(${name}_loops) = {{${entries}}};\n"
            "#ifdef IS_BASELINE\nISA_DECLARE(KernelLoops, ${name}_loops);\n"
            "const Kernel kernel_${name} = {\"${name}\", {ISA_VARIANTS(${name}_loops)}};\n#endif\n")
        set(output ${PROJECT_BINARY_DIR}/generated/${name}.kernel.c)
        file(CONFIGURE OUTPUT ${output} CONTENT "${text}" @ONLY)
        list(APPEND outputs ${output})
    endforeach()
    set(${sources} ${outputs} PARENT_SCOPE)
endfunction()
