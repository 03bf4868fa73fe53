// Holdings: what the user holds, in groups by where it was made, and the memory that each keeps.
#pragma once

#include "backend/common/array/array.h"
#include "backend/common/diagnostics/origins.h"
#include "backend/common/diagnostics/records.h"
#include "backend/common/memory/report.h"

typedef struct {
    size_t count;
    size_t bytes;      // of buffers, each of which counts for one holder
    size_t host_bytes; // of libaf's records of arrays and handles
} Total;

// What a total is ranked by.
static inline size_t total_weight(Total total) { return MAXIMUM(total.bytes, total.host_bytes); }

typedef struct {
    const Origin *origin; // has no function while nothing is recorded
    Total total;
} Place;

// Those of one place that are alike.
typedef struct {
    Place *place;
    Shape dims;        // of arrays,
    const char *type;  // whose type is not null
    const char *state; // of arrays: "stored", "view", "pending" or "sparse"; or a buffer's kind
    Phrase scope;      // of buffers
    Total total;
    bool is_locked; // some buffer is, by the user
} Group;

typedef struct {
    MemoryCensus memory;
    Group **holders; // for each of its buffers; null for a workspace
    Records groups;  // by place, the largest first
    Records places;
} Holdings;

// Lasts until the call ends; null on failure. While no origins are recorded, the only handles that
// it finds are arrays'.
const Holdings *holdings_survey(Call *call);

// The JSON of afx_mem_snapshot.
Text holdings_snapshot(Call *call);

// For people, after the heading; nothing if nothing is held.
void holdings_describe(Call *call, Text *text, const char *heading);
