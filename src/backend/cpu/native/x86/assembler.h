// Appends instructions to a buffer, through Zydis.
#pragma once

#include <Zydis/Mnemonic.h>
#include <Zydis/Register.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

#define REGISTER(name) ZYDIS_REGISTER_##name

typedef struct {
    uint8_t *code; // null to count instructions only
    int size, capacity, count;
    bool avx512, failed;
} Assembler;

// One word, to be passed in a register.
typedef struct {
    unsigned base : 9, index : 9; // registers
    unsigned type : 3;            // a ZydisOperandType
    unsigned scale : 4, bytes : 7;
    int32_t number; // a displacement or an immediate
} Argument;

_Static_assert(ZYDIS_REGISTER_REQUIRED_BITS <= 9, "an argument can name every register");

static inline Argument named(ZydisRegister name) {
    return (Argument){.type = ZYDIS_OPERAND_TYPE_REGISTER, .base = name};
}

// The smallest form of a vector register that holds so many bytes.
static inline Argument vector(int number, int bytes) {
    return named((bytes <= 16   ? REGISTER(XMM0)
                  : bytes == 32 ? REGISTER(YMM0)
                                : REGISTER(ZMM0)) +
                 number);
}

static inline Argument memory(ZydisRegister base, int displacement, int bytes) {
    return (Argument){
        .type = ZYDIS_OPERAND_TYPE_MEMORY, .base = base, .number = displacement, .bytes = bytes};
}

static inline Argument immediate(int number) {
    return (Argument){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .number = number};
}

// An instruction on vectors has the encoding of the assembler's instruction set, and no write mask.
void assembler_encode(Assembler *assembler, ZydisMnemonic mnemonic, const Argument *arguments,
                      int count);

static inline void assemble(Assembler *assembler, ZydisMnemonic mnemonic, const Argument *arguments,
                            int count) {
    assembler->count++;
    if (assembler->code) assembler_encode(assembler, mnemonic, arguments, count);
}

#define ASSEMBLE(assembler, mnemonic, ...)                                                         \
    assemble(assembler, mnemonic, (const Argument[]){__VA_ARGS__},                                 \
             COUNT_OF(((const Argument[]){__VA_ARGS__})))

// A jump or a call to a position in the code. Its length does not depend on the target, so it can
// be assembled again in place once that is known.
void assemble_branch(Assembler *assembler, ZydisMnemonic mnemonic, int target);

// Fills so many bytes, or up to a multiple of so many, with instructions that do nothing.
void assemble_nothing(Assembler *assembler, int bytes);

static inline void assemble_alignment(Assembler *assembler, int bytes) {
    assemble_nothing(assembler, ROUND_UP(assembler->size, bytes) - assembler->size);
}

// An assembler that writes over the instruction at the position.
static inline Assembler assembler_at(const Assembler *assembler, int position) {
    Assembler other = *assembler;
    other.size = position;
    return other;
}
