// Products of small real matrices, where BLAS would spend its time preparing.
#pragma once

#include "backend/common/backend.h"
#include "backend/cpu/isa.h"

enum { SMALL_GEMM_SIDE = 96 }; // the most that m, n and k may be

typedef void SmallGemm(const Gemm *gemm, const void *a, const void *b, void *c);

typedef struct {
    SmallGemm *in_single, *in_double;
} SmallGemms;

ISA_DECLARE(SmallGemms, small_gemms);
