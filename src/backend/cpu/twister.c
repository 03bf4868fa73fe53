// The Mersenne twister, which is sequential: one thread, a vectorised run at a time.
#include "backend/common/twister.h"

#include <string.h>

void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words) {
    enum { RUN = 256 }; // no word of a run depends on another
    uint32_t *out = words->layout.buffer->memory, fresh[RUN];
    for (dim_t done = 0, total = array_elements(words); done < total; done += RUN) {
        size_t count = (size_t)MINIMUM(RUN, total - done);
        for (size_t i = 0; i < count; i++) {
            fresh[i] = twist(state[i], state[i + 1], state[i + TWISTER_PICK]);
            out[done + i] = fresh[i] ^ temper(state[i + TWISTER_PICK - 1]);
        }
        memmove(state, state + count, (TWISTER_WORDS - count) * sizeof *state);
        memcpy(state + TWISTER_WORDS - count, fresh, count * sizeof *state);
    }
}
