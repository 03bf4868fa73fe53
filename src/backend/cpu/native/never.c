// In place of x86/, on other processors and without Zydis: the interpreter does everything.
#include "backend/cpu/native/native.h"

void native_start(NativeMode wanted) {}

bool native_may_pay(int length, dim_t elements) { return false; }

bool native_supports(Operation op, af_dtype type) { return false; }

bool native_supports_sink(SinkKind kind, af_dtype type) { return false; }

NativeCode *native_borrow(const Routine *routine, dim_t elements) { return NULL; }

NativeLoop *native_loop(const NativeCode *code) { return NULL; }

void native_give_back(NativeCode *code) {}
