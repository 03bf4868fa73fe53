// Where each live handle and buffer was made, while AF_LEAK_REPORT is on.
#pragma once

#include "backend/common/diagnostics/site.h"
#include "backend/common/runtime/handle.h"

extern atomic_bool origins_are_recorded;

typedef struct {
    const char *function; // that the user called
    const Site *site;
    HandleTable *table; // null for a buffer
    size_t number;      // earlier origins have lower ones
} Origin;

// Stands in for the table of a kind of handle that another backend may end. The table has only a
// noun.
typedef struct {
    HandleTable table;
    bool (*is_live)(void *handle);
} SharedKind;

// `thing` is a handle of the table, or with a null table a Buffer. Its origin is known once the
// thread's call has ended.
void origin_note(const void *thing, HandleTable *table);
void origin_forget(const void *thing);

typedef struct {
    struct Note *at;
    size_t count;
} Notes;

// Takes what the thread has noted, which must go to origins_settle.
Notes origins_take_notes(void);
void origins_settle(Notes notes, const char *function, const Site *site);

// Null if it is not known.
const Origin *origin_of(const void *thing);

typedef struct {
    void *handle;
    const Origin *origin;
} MadeHandle;

// The live handles, by the number of their origin. The list lasts until the call ends.
MadeHandle *origins_of_handles(Call *call, size_t *count);
