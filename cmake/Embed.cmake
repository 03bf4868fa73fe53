# Script: writes the FILES under ROOT to OUTPUT as the tables of backend/gpu/embedded.h.

set(table "")
set(kernels "")
foreach(file ${FILES})
    file(READ ${ROOT}/${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND table "{\"${file}\", \"${escaped}\"},\n")
    if(file MATCHES "([a-z0-9_]+)\\.kernel\\.h$")
        string(APPEND kernels "const Kernel kernel_${CMAKE_MATCH_1} = {\"${file}\"};\n")
    endif()
endforeach()
file(WRITE ${OUTPUT} "#include \"backend/gpu/embedded.h\"\n"
    "const EmbeddedFile embedded_files[] = {\n${table}{0}};\n${kernels}")
