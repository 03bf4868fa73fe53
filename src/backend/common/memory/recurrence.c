// It is a loop if the pool has grown at this very request before, and the requests since then are
// the same mix as between two earlier growths: varying sizes recur, but never so.
#include "backend/common/memory/recurrence.h"

#include "base/macros.h"

static bool same_mix(Checksum a, Checksum b) {
    return b.count && a.sum * b.count == b.sum * a.count;
}

bool recurrence_note_growth(Recurrence *self, size_t bytes, size_t used) {
    uint64_t point = scrambled(bytes) + used;
    unsigned known = MINIMUM(self->growth_count, REMEMBERED_GROWTHS), found = 0;
    while (found < known && self->growths[found].point != point) found++;
    if (found == known) {
        self->growths[self->growth_count++ % REMEMBERED_GROWTHS] = (Growth){point, self->requests};
        return false;
    }
    Growth *growth = &self->growths[found];
    Checksum lap = {self->requests.count - growth->at.count, self->requests.sum - growth->at.sum};
    bool recurs = lap.count && (same_mix(lap, growth->lap) || same_mix(lap, self->loop));
    // Growth may skip a lap.
    if (recurs && (!same_mix(lap, self->loop) || lap.count < self->loop.count)) self->loop = lap;
    *growth = (Growth){point, self->requests, lap};
    return recurs;
}
