// The routine's own order is kept, except that a step goes ahead once it would free a register.
#include "backend/cpu/native/x86/schedule.h"

enum { END = -1 };

typedef struct {
    const Routine *routine;
    uint16_t *order;
    int count;
    bool is_done[MAX_INSTRUCTIONS];
    int16_t awaited[MAX_INSTRUCTIONS]; // uses still to come
    // A value's uses form a list. Operand k of step i is use i * MAX_OPERANDS + k.
    int16_t first_use[MAX_INSTRUCTIONS], next_use[MAX_INSTRUCTIONS * MAX_OPERANDS];
} Scheduler;

static bool is_load(const Scheduler *s, int i) { return s->routine->code[i].op == OP_LOAD; }

// Whether the value is there, or is one step from memory.
static bool is_at_hand(const Scheduler *s, int i) {
    const Instruction *instruction = &s->routine->code[i];
    for (int k = 0; k < instruction->arity && !s->is_done[i]; k++) {
        if (!is_load(s, instruction->operands[k])) return false;
    }
    return true;
}

static bool would_free(const Scheduler *s, int i) {
    const Instruction *instruction = &s->routine->code[i];
    bool frees = false;
    for (int k = 0; k < instruction->arity; k++) {
        int operand = instruction->operands[k], uses = 0;
        if (!is_at_hand(s, operand)) return false;
        for (int j = 0; j < instruction->arity; j++) uses += instruction->operands[j] == operand;
        frees = frees || (s->is_done[operand] && s->awaited[operand] == uses);
    }
    return frees;
}

static void issue(Scheduler *s, int i);

static void issue_users(Scheduler *s, int value) {
    for (int use = s->first_use[value]; use != END; use = s->next_use[use]) {
        int user = use / MAX_OPERANDS;
        if (!s->is_done[user] && would_free(s, user)) issue(s, user);
    }
}

static void append(Scheduler *s, int i) {
    const Instruction *instruction = &s->routine->code[i];
    if (s->is_done[i] || is_load(s, i)) return;
    for (int k = 0; k < instruction->arity; k++) {
        append(s, instruction->operands[k]);
        s->awaited[instruction->operands[k]]--;
    }
    s->is_done[i] = true;
    s->order[s->count++] = (uint16_t)i;
}

static void issue(Scheduler *s, int i) {
    const Instruction *instruction = &s->routine->code[i];
    append(s, i);
    for (int k = 0; k < instruction->arity; k++) {
        int operand = instruction->operands[k];
        if (s->is_done[operand] && s->awaited[operand] <= 2) issue_users(s, operand);
    }
    issue_users(s, i);
}

int schedule(const Routine *routine, const bool *is_used, uint16_t *order) {
    Scheduler s = {routine};
    s.order = order;
    for (int i = 0; i < routine->length; i++) s.first_use[i] = END;
    for (int i = routine->length - 1; i >= 0; i--) {
        for (int k = 0; k < routine->code[i].arity && is_used[i]; k++) {
            int operand = routine->code[i].operands[k], use = i * MAX_OPERANDS + k;
            s.next_use[use] = s.first_use[operand];
            s.first_use[operand] = (int16_t)use;
            s.awaited[operand]++;
        }
    }
    for (int i = 0; i < routine->length; i++) {
        if (is_used[i] && !s.is_done[i] && !is_load(&s, i)) issue(&s, i);
    }
    return s.count;
}
