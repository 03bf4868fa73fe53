// Finding the user's frames on the stack, and their names. An address is looked up once.
#include "backend/common/diagnostics/site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#ifdef BACKTRACE_HEADER
#include BACKTRACE_HEADER
#endif

#include "backend/common/diagnostics/records.h"
#include "base/lock.h"
#include "base/pointer_map.h"

enum { MOST_ADDRESSES = 48, MOST_INLINED = 24 };

typedef enum {
    CODE_USERS,
    CODE_LIBAF,
    CODE_FOREIGN_CALL, // an interpreter's way into C
    CODE_RUNTIME,      // what starts a program or a thread
} Code;

// What is at one address: the functions that are inlined there, and then the one that holds them.
typedef struct {
    Code code;
    int count;
    const Frame *outermost; // even if it is not the user's
    const Frame *users[MOST_INLINED];
} Address;

static Lock lock = LOCK_INITIALIZER;
static Records strings, frames, sites;
static PointerMap addresses;

static const char *string_intern(const char *string) {
    return string ? intern(&strings, string, strlen(string) + 1, strlen(string) + 1) : NULL;
}

static const Frame *frame_intern_locked(Frame frame) {
    Frame key = {string_intern(frame.function), string_intern(frame.file),
                 string_intern(frame.module), frame.position};
    return key.file || key.module ? intern(&frames, &key, sizeof key, sizeof key) : NULL;
}

const Frame *frame_intern(Frame frame) {
    lock_acquire(&lock);
    const Frame *interned = frame_intern_locked(frame);
    lock_release(&lock);
    return interned;
}

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0) starts++;
    return *starts;
}

#define STARTS_WITH(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

// Whether a function belongs to the namespace af or std, or to the Rust binding.
static bool is_wrapper(const char *symbol, const char *file) {
    if (file && (strstr(file, "include/af/") || strstr(file, "include/c++/"))) return true;
    if (!symbol || !STARTS_WITH(symbol, "_Z")) return false;
    symbol += 2 + strspn(symbol + 2, "ZNKRO");
    return STARTS_WITH(symbol, "2af", "St", "Sa", "9__gnu_cxx", "9arrayfire");
}

typedef struct {
    Address *address;
    const char *module;
    uintptr_t offset;
    const char *symbol; // from the table of symbols
    char *(*demangle)(const char *name, char *buffer, size_t *length, int *status);
} Lookup;

// The name as it was written, without what the optimiser adds to its copies. From malloc.
static char *readable(const Lookup *lookup, const char *symbol) {
    char *name = symbol ? strdup(symbol) : NULL;
    for (char *dot = name; dot && (dot = strchr(dot, '.')); dot++) {
        if (STARTS_WITH(dot, ".constprop.", ".isra.", ".part.", ".cold")) *dot = '\0';
    }
    bool is_mangled = name && lookup->demangle && STARTS_WITH(name, "_Z");
    char *demangled = is_mangled ? lookup->demangle(name, NULL, NULL, &(int){0}) : NULL;
    if (demangled) free(name);
    return demangled ? demangled : name;
}

static int add_frame(void *context, uintptr_t pc, const char *file, int line, const char *symbol) {
    Lookup *lookup = context;
    Address *address = lookup->address;
    if (!symbol) symbol = lookup->symbol;
    char *name = readable(lookup, symbol);
    address->outermost =
        frame_intern_locked(file && line ? (Frame){name, file, NULL, (uintptr_t)line}
                                         : (Frame){name, NULL, lookup->module, lookup->offset});
    free(name);
    if (address->outermost && !is_wrapper(symbol, file) && address->count < MOST_INLINED)
        address->users[address->count++] = address->outermost;
    return 0;
}

#ifdef BACKTRACE_HEADER

static void ignore_error(void *context, const char *message, int number) {}

static void note_symbol(void *lookup, uintptr_t pc, const char *name, uintptr_t at,
                        uintptr_t size) {
    if (name) ((Lookup *)lookup)->symbol = name;
}

static int note_loads(struct dl_phdr_info *module, size_t size, void *loads) {
    *(unsigned long long *)loads = module->dlpi_adds;
    return 1;
}

// libbacktrace knows the modules that were loaded when it first looked, and can free nothing. So it
// starts again only for a new module that may have come since.
static void read_debug_information(Lookup *lookup, uintptr_t pc) {
    static struct backtrace_state *state;
    static unsigned long long known_loads;
    static PointerMap known_modules;
    const char *module = string_intern(lookup->module);
    if (module && !pointer_map_get(&known_modules, module)) {
        unsigned long long loads = 0;
        dl_iterate_phdr(note_loads, &loads);
        if (loads != known_loads) state = backtrace_create_state(NULL, false, ignore_error, NULL);
        known_loads = loads;
        pointer_map_put(&known_modules, module, &known_modules);
    }
    if (!state) return;
    backtrace_syminfo(state, pc, note_symbol, ignore_error, lookup);
    backtrace_pcinfo(state, pc, add_frame, ignore_error, lookup);
}

#else

static void read_debug_information(Lookup *lookup, uintptr_t pc) {}

#endif

static Code code_of(const Dl_info *module) {
    Dl_info own;
    const char *name = basename(module->dli_fname);
    if (STARTS_WITH(name, "libaf.so") ||
        (dladdr(&lock, &own) && own.dli_fbase == module->dli_fbase))
        return CODE_LIBAF;
    if (STARTS_WITH(name, "libffi", "_ctypes.", "_cffi_backend.")) return CODE_FOREIGN_CALL;
    return STARTS_WITH(name, "libc.so", "ld-linux", "libstdc++.so", "libgomp.so") ? CODE_RUNTIME
                                                                                  : CODE_USERS;
}

// The dynamic linker is asked outside the lock, since a constructor may call us under its own.
static const Address *look_up(const char *pc) {
    Address *address = calloc(1, sizeof *address);
    if (!address) return NULL;
    Dl_info module;
    struct link_map *map;
    Lookup lookup = {address, "generated code", (uintptr_t)pc};
    char *program = realpath("/proc/self/exe", NULL);
    if (dladdr1(pc, &module, (void **)&map, RTLD_DL_LINKMAP)) {
        address->code = code_of(&module);
        lookup.module = !*map->l_name && program ? program : module.dli_fname;
        lookup.offset -= map->l_addr;
        lookup.symbol = module.dli_sname;
    }
    *(void **)&lookup.demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");

    lock_acquire(&lock);
    Address *known = pointer_map_get(&addresses, pc);
    if (!known && address->code == CODE_USERS) {
        read_debug_information(&lookup, (uintptr_t)pc);
        if (!address->outermost) add_frame(&lookup, 0, NULL, 0, NULL);
    }
    if (!known && pointer_map_put(&addresses, pc, address)) known = address;
    lock_release(&lock);
    if (known != address) free(address);
    free(program);
    return known;
}

static const Address *address_of(const char *pc) {
    lock_acquire(&lock);
    const Address *address = pointer_map_get(&addresses, pc);
    lock_release(&lock);
    return address ? address : look_up(pc);
}

const Site *site_capture(void) {
    void *returns[MOST_ADDRESSES];
    int depth = backtrace(returns, MOST_ADDRESSES), count = 0;
    Site site = {{NULL}};
    const Frame *wrapper = NULL;
    // A frame without a name may be a wrapper's, so twice as many of those are kept.
    int room = SITE_FRAMES;
    for (int i = 0; i < depth && room > 0; i++) {
        // The byte before a return address is in the call. A sanitizer's own frame may come first.
        const Address *address = address_of((const char *)returns[i] - 1);
        if (!address || address->code == CODE_RUNTIME) break;
        if (address->code == CODE_LIBAF) count = 0, room = SITE_FRAMES, wrapper = NULL;
        if (address->code == CODE_FOREIGN_CALL) {
            int found = python_frames(site.frames + count, room / 2);
            count += found;
            if (found) break;
        }
        if (address->outermost) wrapper = address->outermost;
        for (int k = 0; k < address->count && room > 0; k++) {
            site.frames[count++] = address->users[k];
            room -= address->users[k]->function ? 2 : 1;
        }
    }
    // The user's function may be inlined in a wrapper, as in a std::thread.
    if (!count) site.frames[count++] = wrapper;
    while (count < SITE_FRAMES) site.frames[count++] = NULL;
    lock_acquire(&lock);
    const Site *interned = intern(&sites, &site, sizeof site, sizeof site);
    lock_release(&lock);
    return interned;
}

void frame_describe(Text *text, const Frame *frame, bool brief) {
    const char *path = frame->file ? frame->file : frame->module;
    if (frame->function) text_append(text, "%s at ", frame->function);
    text_append(text, frame->file ? "%s:%zu" : "%s+0x%zx", brief ? basename(path) : path,
                (size_t)frame->position);
}
