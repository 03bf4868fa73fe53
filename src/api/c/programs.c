// Compiling and launching users' kernels.
#include <stdio.h>
#include <stdlib.h>

#include "api/c/interoperation.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/counted.h"
#include "backend/interface/services.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"

typedef struct {
    Counted counted;
    int device, serial;
    void *compiled;
} UserProgram;

static void finish_program(void *object) {
    const UserProgram *program = object;
    if (program->compiled) backend_program_free(program->device, program->compiled);
}

static HandleTable programs =
    COUNTED_HANDLES(HANDLE_KERNEL, "a program", .slot_bits = 24, .generation_bits = 28);

// OpenCL C has no overloading, so AFX_PRINT tells a float from an integer by whether a half is 0.
// The last line keeps the compiler's line numbers the user's own.
static const char preface[] =
    "#define AFX_PRINT(title, pointer, count) do { printf(title \":\"); \\\n"
    "    for (long afx_i = 0; afx_i < (long)(count); afx_i++) { \\\n"
    "        if (((pointer)[afx_i] * 0 + 1) / 2 != 0) printf(\" %g\", (pointer)[afx_i] * 1.0f); "
    "\\\n"
    "        else if ((pointer)[afx_i] > 0) printf(\" %lu\", (unsigned long)(pointer)[afx_i]); \\\n"
    "        else printf(\" %ld\", (long)(pointer)[afx_i]); \\\n"
    "    } printf(\"\\n\"); } while (0)\n"
    "#line 1\n";

af_err afx_program_compile(afx_program *program, const char *source, const char *options) {
    Call call = call_begin(__func__);
    if (!arg_pointer(&call, program, "program") || !arg_pointer(&call, source, "source")) {
        return call_end(&call);
    }
    Text text = {0};
    text_append(&text, "%s%s", preface, source);
    call_allocated(&call, text.failed ? NULL : text.data);
    UserProgram *made = counted_make(&call, sizeof *made, finish_program);
    if (made) {
        made->device = call.device, made->serial = backend_device(call.device)->serial;
        made->compiled = backend_program_build(&call, text.data, options ? options : "");
    }
    free(text.data);
    afx_program handle = handle_create(&call, &programs, made);
    return CALL_RETURN_VALUE(&call, program, handle);
}

af_err afx_program_release(afx_program program) {
    Call call = call_begin_passive(__func__);
    handle_destroy(&call, &programs, program, "program");
    return call_end(&call);
}

// Gives whether there is any work.
static bool read_sizes(Call *call, UserLaunch *launch, const dim_t *global, const dim_t *local) {
    CHECK(call, launch->rank >= 1 && launch->rank <= 3, AF_ERR_ARG,
          "ndims is %u; it must be 1 to 3", launch->rank);
    Shape sizes = arg_shape(call, launch->rank, global, "global");
    for (unsigned d = 0; d < 3 && !call->error; d++) {
        dim_t group = !local ? d > 0 : d < launch->rank ? local[d] : 1;
        CHECK(
            call, !local || (group > 0 && sizes.n[d] % group == 0), AF_ERR_SIZE,
            "global[%u] is %lld and local[%u] is %lld; the second must be positive and divide the "
            "first",
            d, sizes.n[d], d, group);
        launch->global[d] = (size_t)sizes.n[d];
        launch->local[d] = (size_t)group;
    }
    return shape_elements(sizes) != 0;
}

// An output in the user's memory that a kernel cannot take as it lies, and the copy that it takes.
typedef struct {
    Array *array, *copy;
} Detour;

static UserArgument read_argument(Call *call, const afx_argument *argument, unsigned position,
                                  Detour *detour) {
    *detour = (Detour){NULL, NULL};
    int device = call->device;
    const Buffer *buffer = NULL;
    Phrase name;
    snprintf(name.text, sizeof name.text, "arguments[%u]", position);
    switch (argument->kind) {
    case AFX_ARGUMENT_VALUE:
        CHECK(call, argument->data && argument->bytes, AF_ERR_ARG,
              "%s is a value, so it needs data and bytes", name.text);
        return (UserArgument){PASS_VALUE, NULL, argument->data, argument->bytes};
    case AFX_ARGUMENT_SHARED: return (UserArgument){PASS_SHARED, NULL, NULL, argument->bytes};
    case AFX_ARGUMENT_BUFFER:
        if (argument->data) buffer = pointer_visit(call, argument->data, name.text);
        CHECK(call, call->device == device, AF_ERR_DEVICE,
              "%s is on device %d, but the program is on device %d", name.text, call->device,
              device);
        break;
    case AFX_ARGUMENT_INPUT:
    case AFX_ARGUMENT_OUTPUT: {
        Array *array = arg_array(call, (af_array)argument->data, name.text);
        Array *plain = array->layout.offset ? copy(call, array) : contiguous(call, array);
        if (argument->kind == AFX_ARGUMENT_OUTPUT && plain != array)
            *detour = (Detour){array, plain};
        buffer = plain->layout.buffer;
        break;
    }
    default:
        call_fail(call, AF_ERR_ARG, "the kind of %s is %d, which is not an afx_argument_kind",
                  name.text, argument->kind);
    }
    return (UserArgument){PASS_BLOCK, buffer ? buffer->memory : NULL, NULL, sizeof(void *)};
}

af_err afx_program_launch(afx_program program, const char *name, unsigned int ndims,
                          const dim_t *global, const dim_t *local, unsigned int count,
                          const afx_argument *arguments) {
    Call call = call_begin(__func__);
    const UserProgram *self = handle_object(&call, &programs, program, "program");
    if (self) call.device = self->device;
    CHECK(&call, self->serial == backend_device(call.device)->serial, AF_ERR_DEVICE,
          "the program's device has been deleted");
    arg_pointer(&call, name, "name");
    if (count) arg_pointer(&call, arguments, "arguments");
    UserLaunch launch = {name, ndims, .count = (int)count};
    bool any = read_sizes(&call, &launch, global, local);
    launch.arguments = call_scratch(&call, count * sizeof(UserArgument));
    // Outputs get their own memory first, since an array that the call holds would look shared.
    for (unsigned i = 0; i < count && !call.error; i++) {
        if (arguments[i].kind != AFX_ARGUMENT_OUTPUT) continue;
        int mark = call_mark(&call);
        af_array output = (af_array)arguments[i].data;
        const char *what = "an output among the arguments";
        const Array *given = arg_array(&call, output, what);
        bool is_users = array_is_exposed(given) && is_anchored(given, output) &&
                        handle_twin_count(&array_handles, output) == 1;
        call_unwind(&call, mark);
        Array *own = is_users ? NULL : arg_writable(&call, output, what);
        if (own && !call.error) handle_rebind(&array_handles, output, own, false);
        call_unwind(&call, mark);
    }
    Detour *detours = call_scratch(&call, count * sizeof *detours);
    for (unsigned i = 0; i < count && !call.error; i++) {
        launch.arguments[i] = read_argument(&call, &arguments[i], i, &detours[i]);
    }
    if (any && !call.error) backend_program_launch(&call, self->compiled, &launch);
    for (unsigned i = 0; any && i < count && !call.error; i++) {
        if (!detours[i].array) continue;
        Picks all = picks_all(detours[i].array->dims);
        scatter_anywhere(&call, detours[i].array, &all, false, detours[i].copy);
    }
    return call_end(&call);
}
