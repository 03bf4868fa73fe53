// usage: abi_test LIBRARY. All that released.def records still holds: in the headers, which the
// compiler checks, and in the library. Additions pass.
#include <dlfcn.h>
#include <stdio.h>

#include "api/everything.h"

#define UNCHANGED(name, condition)                                                                 \
    _Static_assert(condition, #name " has changed since its release");
#define SAME(a, ...) __builtin_types_compatible_p(a, __VA_ARGS__)

#define CONSTANT(name, value) UNCHANGED(name, name == value)
#define TYPE(name, ...) UNCHANGED(name, SAME(name, __VA_ARGS__))
#define SIZE(name, bytes) UNCHANGED(name, sizeof(name) == bytes)
#define FIELD(name, field, offset, ...)                                                            \
    UNCHANGED(name.field, offsetof(name, field) == offset &&                                       \
                              SAME(__typeof__(((name *)0)->field), __VA_ARGS__))
#define FUNCTION(name, ...) UNCHANGED(name, SAME(__typeof__(name), __VA_ARGS__))
#include "released.def"

#undef UNCHANGED
#undef FUNCTION
#define UNCHANGED(...)
#define FUNCTION(name, ...) #name,
static const char *const symbols[] = {
#include "released.def" // NOLINT(readability-duplicate-include)
};

int main(int count, char **arguments) {
    void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", count == 2 ? dlerror() : "usage: abi_test LIBRARY");
        return 1;
    }
    size_t total = sizeof symbols / sizeof *symbols, found = 0;
    for (size_t i = 0; i < total; i++) {
        if (dlsym(library, symbols[i])) found++;
        else fprintf(stderr, "%s is no longer exported\n", symbols[i]);
    }
    printf("%zu of %zu functions are exported\n", found, total);
    return found != total;
}
