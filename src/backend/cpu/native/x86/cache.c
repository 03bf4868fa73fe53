// Decides when a routine is worth compiling, and keeps the code of those that were.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/cpu/native/x86/compile.h"
#include "base/environment.h"
#include "base/output.h"
#include "base/pointer_map.h"
#include "base/ring.h"
#include "base/shard.h"

enum { PAGE = 4096, CACHE_BYTES = 4 << 20, HEAT_SETS = 256, HEAT_WAYS = 4, FAVOURITES = 32 };

// Time is counted in steps: what native code saves on one instruction for one element.
enum {
    STEPS_TO_LOOK = 4096,     // to cut a program into routines and look them up
    STEPS_TO_DISPATCH = 128,  // saved on each instruction in a run, however short
    STEPS_TO_MAP = 2000000,   // for a routine of any length
    STEPS_TO_COMPILE = 50000, // for each instruction
};

// A routine without its unused room.
typedef struct {
    const void *data;
    size_t bytes;
} Part;

enum { PARTS = 4 };

struct NativeCode {
    Ring link;
    uint64_t hash;
    atomic_int holders; // the borrowers, and the cache
    NativeLoop *loop;   // null for a routine that is left to the interpreter
    void *pages;
    size_t page_bytes, key_bytes;
    char key[]; // the parts
};

// What native code would have saved so far on a routine that has none.
typedef struct {
    uint64_t hash;
    dim_t steps;
} Heat;

// Code that a shard has used again. It is one holder, however often the shard's thread borrows it.
typedef struct {
    NativeCode *code;
    int borrowed;
} Favourite;

// By hash. Only a shard's own thread touches its row, and the common shard has none.
static alignas(CACHE_DISTANCE) Favourite favourites[SHARDS][FAVOURITES];

static atomic_int mode = NATIVE_OFF;
static bool is_traced;

static Lock lock = LOCK_INITIALIZER;
static PointerMap codes; // by hash
static Ring by_last_use = RING_INITIALIZER(by_last_use);
static size_t cached_bytes;
static Heat heats[HEAT_SETS][HEAT_WAYS]; // each set from its latest to its earliest

void native_start(NativeMode wanted) {
    is_traced = environment_traces("kernel") || environment_traces("jit");
    mode = cpu_isa == ISA_BASELINE ? NATIVE_OFF : wanted;
}

bool native_may_pay(int length, dim_t elements) {
    NativeMode now = atomic_load_explicit(&mode, memory_order_relaxed);
    if (now != NATIVE_AUTO) return now == NATIVE_ALWAYS;
    return length > 1 && (elements >= STEPS_TO_LOOK || elements * length >= STEPS_TO_LOOK);
}

static void split(const Routine *routine, Part parts[PARTS]) {
    parts[0] = (Part){routine, offsetof(Routine, sink_count) + sizeof routine->sink_count};
    parts[1] = (Part){routine->code, (size_t)routine->length * sizeof(Instruction)};
    parts[2] = (Part){routine->sinks, (size_t)routine->sink_count * sizeof(Sink)};
    parts[3] = (Part){routine->fixed, (size_t)routine->slot_count};
}

// The multiplication is of the word alone, so that the next word need not wait for it.
static uint64_t mixed(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)word * 0x9E3779B97F4A7C15U;
    return (hash << 7 | hash >> 57) + ((uint64_t)product ^ (uint64_t)(product >> 64));
}

// Never 0.
static uint64_t hash_of(const Part parts[PARTS]) {
    uint64_t hash = 0, word;
    for (int p = 0; p < PARTS; p++) {
        const unsigned char *next = parts[p].data, *end = next + parts[p].bytes;
        for (; end - next >= 8; next += 8) {
            memcpy(&word, next, 8);
            hash = mixed(hash, word);
        }
        for (word = 0; next < end; next++) word = word << 8 | *next;
        hash = mixed(hash, word);
    }
    return mixed(0, hash) | (uint64_t)1 << 63;
}

// The first part has the sizes of the others.
static bool has_key(const NativeCode *code, const Part parts[PARTS]) {
    const char *key = code->key;
    for (int p = 0; p < PARTS; key += parts[p++].bytes) {
        if (memcmp(key, parts[p].data, parts[p].bytes) != 0) return false;
    }
    return true;
}

// Adds a run, and says whether the runs so far would have repaid compiling. They then count no
// more, so other threads leave the compiling to this one, and evicted code must earn its way back.
static bool warm(uint64_t hash, int length, dim_t elements) {
    Heat *set = heats[hash % HEAT_SETS];
    int way = 0;
    while (way < HEAT_WAYS - 1 && set[way].hash != hash) way++;
    dim_t cost = STEPS_TO_MAP + (dim_t)length * STEPS_TO_COMPILE;
    dim_t steps = (set[way].hash == hash ? set[way].steps : 0) +
                  length * (MINIMUM(elements, cost) + STEPS_TO_DISPATCH);
    memmove(set + 1, set, (size_t)way * sizeof *set);
    set[0] = (Heat){hash, steps < cost ? steps : 0};
    return steps >= cost;
}

// No page is writable and executable at once. A system that forbids the change will do so again.
static void install(NativeCode *code, const Image *image) {
    size_t bytes = ROUND_UP((size_t)image->size, PAGE);
    char *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED) return;
    memcpy(pages, image->bytes, (size_t)image->size);
    if (mprotect(pages, bytes, PROT_READ | PROT_EXEC) != 0) {
        if (errno != ENOMEM) mode = NATIVE_OFF;
        munmap(pages, bytes);
        return;
    }
    code->pages = pages;
    code->page_bytes = bytes;
    code->loop = (NativeLoop *)(pages + image->entry);
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void trace(const Routine *routine, const NativeCode *code, const Image *image, double time) {
    if (code->loop) {
        print_fully(
            stderr,
            "[kernel] compiled %d steps to %d %s instructions, unrolled %d times, in %.0f us\n",
            routine->length, image->instructions, cpu_isa == ISA_AVX512 ? "AVX-512" : "AVX2",
            image->strands, time);
    } else {
        print_fully(stderr, "[kernel] left %d steps to the interpreter: %s\n", routine->length,
                    image->bytes ? "executable memory was refused" : image->failure);
    }
}

static NativeCode *compile(const Routine *routine, const Part parts[PARTS], uint64_t hash) {
    PROFILE_BYTES(COMPILE_KERNEL, 0);
    size_t key_bytes = 0;
    for (int p = 0; p < PARTS; p++) key_bytes += parts[p].bytes;
    NativeCode *code = malloc(sizeof *code + key_bytes);
    if (!code) return NULL;
    *code = (NativeCode){.hash = hash, .holders = 1, .key_bytes = key_bytes};
    char *key = code->key;
    for (int p = 0; p < PARTS; p++) key = mempcpy(key, parts[p].data, parts[p].bytes);

    double start = microseconds();
    Image image = compile_routine(routine, cpu_isa == ISA_AVX512, mode == NATIVE_AUTO);
    if (image.bytes) install(code, &image);
    if (is_traced) trace(routine, code, &image, microseconds() - start);
    free(image.bytes);
    return code;
}

static size_t bytes_of(const NativeCode *code) {
    return sizeof *code + code->key_bytes + MAXIMUM(code->page_bytes, PAGE);
}

static void let_go(NativeCode *code) {
    if (!code || --code->holders) return;
    if (code->pages) munmap(code->pages, code->page_bytes);
    free(code);
}

static void evict(NativeCode *code) {
    pointer_map_remove(&codes, (void *)code->hash);
    ring_remove(&code->link);
    cached_bytes -= bytes_of(code);
    let_go(code);
}

static void remember(NativeCode *code) {
    lock_acquire(&lock);
    NativeCode *rival = pointer_map_get(&codes, (void *)code->hash);
    if (rival) evict(rival);
    while (cached_bytes + bytes_of(code) > CACHE_BYTES) evict((NativeCode *)by_last_use.next);
    if (pointer_map_put(&codes, (void *)code->hash, code)) {
        ring_append(&by_last_use, &code->link);
        cached_bytes += bytes_of(code);
        code->holders++;
    }
    lock_release(&lock);
}

static Favourite *favourite_for(uint64_t hash) {
    int shard = shard_mine();
    return shard == COMMON_SHARD ? NULL : &favourites[shard][hash % FAVOURITES];
}

NativeCode *native_borrow(const Routine *routine, dim_t elements) {
    NativeMode now = atomic_load_explicit(&mode, memory_order_relaxed);
    if (now == NATIVE_OFF) return NULL;
    Part parts[PARTS];
    split(routine, parts);
    uint64_t hash = hash_of(parts);
    Favourite *favourite = favourite_for(hash);
    NativeCode *code = favourite ? favourite->code : NULL;
    if (code && code->hash == hash && has_key(code, parts)) {
        favourite->borrowed += code->loop != NULL;
        return code->loop ? code : NULL;
    }

    lock_acquire(&lock);
    code = pointer_map_get(&codes, (void *)hash);
    if (code && has_key(code, parts)) {
        ring_remove(&code->link);
        ring_append(&by_last_use, &code->link);
        if (favourite && !favourite->borrowed) {
            code->holders++;
            let_go(favourite->code);
            favourite->code = code;
        }
        if (code->loop) code->holders++;
        else code = NULL;
        lock_release(&lock);
        return code;
    }
    bool is_due = now == NATIVE_ALWAYS || warm(hash, routine->length, elements);
    lock_release(&lock);

    code = is_due ? compile(routine, parts, hash) : NULL;
    if (!code) return NULL;
    remember(code);
    if (code->loop) return code;
    let_go(code);
    return NULL;
}

NativeLoop *native_loop(const NativeCode *code) { return code->loop; }

void native_give_back(NativeCode *code) {
    Favourite *favourite = code ? favourite_for(code->hash) : NULL;
    if (favourite && favourite->code == code && favourite->borrowed) favourite->borrowed--;
    else let_go(code);
}
