// The name of this build, which CMake writes into a source file of its own.
#pragma once

extern const char libaf_revision[];
