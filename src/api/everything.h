// Every public declaration, without needing the CUDA or OpenCL toolkit.
#pragma once

#define AF_DEFINE_CUDA_TYPES
#define AF_DEFINE_OPENCL_TYPES

#include <af/cuda.h>
#include <af/opencl.h>
#include <arrayfire.h>
