# version1.af must open in every version of libaf: never rewrite it.
set_source_files_properties(../suite/array_file.c TARGET_DIRECTORY suite
    PROPERTIES COMPILE_DEFINITIONS FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/version1.af")
