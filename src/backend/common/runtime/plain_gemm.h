// Matrix products with a plain kernel, for what a tuned library does not take or does not repay.
#pragma once

#include "backend/interface/backend.h"

// backend_gemm, but also in u32 and u64, which wrap.
void plain_gemm(Call *call, const Gemm *gemm);
