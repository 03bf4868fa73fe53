// Appends instructions to a buffer, through Zydis.
#include "backend/cpu/native/x86/assembler.h"

#include <Zydis/Encoder.h>

static bool is_vector(const Argument *argument) {
    return argument->type == ZYDIS_OPERAND_TYPE_REGISTER && argument->base >= REGISTER(XMM0) &&
           argument->base <= REGISTER(ZMM31);
}

static bool takes_write_mask(ZydisMnemonic mnemonic) {
    switch (mnemonic) {
    case ZYDIS_MNEMONIC_VMOVQ:
    case ZYDIS_MNEMONIC_VMOVNTPS:
    case ZYDIS_MNEMONIC_VPMOVM2D:
    case ZYDIS_MNEMONIC_VPMOVM2Q:
    case ZYDIS_MNEMONIC_VPMOVD2M:
    case ZYDIS_MNEMONIC_VPMOVQ2M: return false;
    default: return true;
    }
}

static void add_operand(ZydisEncoderRequest *request, Argument argument) {
    ZydisEncoderOperand *operand = &request->operands[request->operand_count++];
    operand->type = argument.type;
    if (argument.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        operand->reg.value = argument.base;
    } else if (argument.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        operand->imm.s = argument.number;
    } else {
        operand->mem.base = argument.base;
        operand->mem.index = argument.index;
        operand->mem.scale = argument.scale;
        operand->mem.displacement = argument.number;
        operand->mem.size = argument.bytes;
    }
}

void assembler_encode(Assembler *assembler, ZydisMnemonic mnemonic, const Argument *arguments,
                      int count) {
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = mnemonic};
    bool on_vectors = count >= 2 && (is_vector(&arguments[0]) || is_vector(&arguments[1]));
    if (on_vectors) {
        request.allowed_encodings =
            assembler->avx512 ? ZYDIS_ENCODABLE_ENCODING_EVEX : ZYDIS_ENCODABLE_ENCODING_VEX;
    }
    for (int k = 0; k < count; k++) {
        if (k == 1 && on_vectors && assembler->avx512 && takes_write_mask(mnemonic))
            add_operand(&request, named(REGISTER(K0)));
        add_operand(&request, arguments[k]);
    }
    request.operands[3].reg.is4 = mnemonic == ZYDIS_MNEMONIC_VPBLENDVB ||
                                  mnemonic == ZYDIS_MNEMONIC_VBLENDVPS ||
                                  mnemonic == ZYDIS_MNEMONIC_VBLENDVPD;
    ZyanUSize length = (ZyanUSize)(assembler->capacity - assembler->size);
    ZyanStatus status =
        ZydisEncoderEncodeInstruction(&request, assembler->code + assembler->size, &length);
    if (ZYAN_SUCCESS(status)) assembler->size += (int)length;
    else assembler->failed = true;
}

void assemble_branch(Assembler *assembler, ZydisMnemonic mnemonic, int target) {
    assembler->count++;
    if (!assembler->code) return;
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = mnemonic,
                                   .branch_type = ZYDIS_BRANCH_TYPE_NEAR,
                                   .branch_width = ZYDIS_BRANCH_WIDTH_32};
    add_operand(&request, immediate(target));
    ZyanUSize length = (ZyanUSize)(assembler->capacity - assembler->size);
    ZyanStatus status = ZydisEncoderEncodeInstructionAbsolute(
        &request, assembler->code + assembler->size, &length, (ZyanU64)assembler->size);
    if (ZYAN_SUCCESS(status)) assembler->size += (int)length;
    else assembler->failed = true;
}

void assemble_nothing(Assembler *assembler, int bytes) {
    if (!assembler->code) return;
    ZydisEncoderNopFill(assembler->code + assembler->size, (ZyanUSize)bytes);
    assembler->size += bytes;
}
