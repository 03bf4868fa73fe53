// Parsing the function list.
#include "signature.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *parameters;
    void (*function)(void);
} functions[] = {
#define FORWARDED(name, parameters, ...) {#name, #parameters, (void (*)(void))name},
#define BY_HANDLE FORWARDED
#define ROUTED FORWARDED
#include "api/functions.def"
};

int signature_count(void) { return (int)(sizeof functions / sizeof *functions); }

bool matches(const char *text, const char *patterns) {
    char pattern[64];
    for (int used; sscanf(patterns, "%63s%n", pattern, &used) == 1; patterns += used) {
        if (fnmatch(pattern, text, 0) == 0) return true;
    }
    return false;
}

static Role pointer_role(const char *function, const Parameter *p, int stars, bool constant) {
    if (stars > 1) return ROLE_OUTPUT;
    if (matches(p->name, "inputs arrays") || matches(function, "af_random_engine_set_*"))
        return ROLE_HANDLES;
    if (matches(p->type, "af_seq af_index_t")) return ROLE_INDICES;
    if (matches(p->type, "void") && (!constant || matches(p->name, "buffer"))) return ROLE_MEMORY;
    if (!constant) return ROLE_OUTPUT;
    return matches(p->type, "dim_t")  ? ROLE_EXTENTS
           : matches(p->type, "char") ? ROLE_TEXT
                                      : ROLE_DATA;
}

static Parameter parse(const char *function, char *declaration) {
    Parameter p = {.passed_as = &ffi_type_pointer};
    int stars = 0;
    bool constant = false;
    for (const char *c = declaration; *c; c++) stars += *c == '*';
    for (char *rest, *word = strtok_r(declaration, " *", &rest); word;
         word = strtok_r(NULL, " *", &rest)) {
        if (matches(word, "const")) {
            constant = true;
            continue;
        }
        strncat(p.type, p.name, sizeof p.type - strlen(p.type) - 1);
        snprintf(p.name, sizeof p.name, "%s", word);
        if (strlen(word) >= sizeof p.name) snprintf(p.name, sizeof p.name, "callback_fn");
    }
    if (stars) {
        p.role = pointer_role(function, &p, stars, constant);
    } else if (matches(p.type, "af_array af_event af_features af_random_engine af_memory_manager "
                               "afx_scope afx_program af_window")) {
        p.role = ROLE_HANDLE;
    } else if (matches(p.type, "*_fn cl_*")) {
        p.role = ROLE_CALLBACK;
    } else if (matches(p.type, "float double")) {
        p.role = ROLE_REAL;
        p.passed_as = *p.type == 'f' ? &ffi_type_float : &ffi_type_double;
    } else {
        p.role = matches(p.type, "bool")          ? ROLE_FLAG
                 : matches(p.type, "af* cublas*") ? ROLE_ENUM
                                                  : ROLE_INTEGER;
        p.passed_as = p.role == ROLE_FLAG                     ? &ffi_type_uint8
                      : matches(p.type, "dim_t size_t *long") ? &ffi_type_sint64
                                                              : &ffi_type_sint32;
    }
    return p;
}

Signature signature_at(int position) {
    Signature signature = {functions[position].name, functions[position].function};
    char list[1024], *rest;
    snprintf(list, sizeof list, "%s", functions[position].parameters);
    for (char *part = strtok_r(list, "(,)", &rest); part && strcmp(part, "void") != 0;
         part = strtok_r(NULL, "(,)", &rest)) {
        signature.parameters[signature.count++] = parse(signature.name, part);
    }
    return signature;
}
