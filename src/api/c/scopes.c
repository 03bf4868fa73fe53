// Named scopes of temporary buffers and arrays.
#include <stdlib.h>

#include "api/c/interoperation.h"
#include "backend/common/array/owners.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/counted.h"
#include "backend/interface/backend.h"
#include "base/message.h"

// What a scope ends along with itself: a buffer, or else a scope inside it.
typedef struct Member {
    struct Member *next;
    Buffer *buffer;
    afx_scope inner;
} Member;

typedef struct {
    Counted counted;
    int device;
    char *name; // its parents' names and its own
    afx_scope parent;
    Owner arrays;
    // Under `lock`.
    bool ended;
    Member *members;
} Scope;

static Lock lock = LOCK_INITIALIZER;

static void finish_scope(void *scope) { free(((Scope *)scope)->name); }

static HandleTable scopes =
    COUNTED_HANDLES(HANDLE_SCOPE, "a scope", .slot_bits = 24, .generation_bits = 28);

static Scope *arg_scope(Call *call, afx_scope handle, const char *name) {
    Scope *scope = handle_object(call, &scopes, handle, name);
    if (scope) call->device = scope->device;
    return scope;
}

// Adds the scope's name to the message of a failure.
static void blame(Call *call, const Scope *scope) {
    const Message *message = message_of_thread();
    if (!call->error || !scope || !message || !message->text.length) return;
    const char *cause = message->text.data;
    while (*cause && *cause++ != ' ') {} // the function's name
    message_set(call->error, call->name, "in the scope \"%s\": %s", scope->name, cause);
}

static void enrol(Call *call, Scope *scope, Member member) {
    Member *entry = call->error ? NULL : call_allocated(call, malloc(sizeof *entry));
    if (!entry) return;
    lock_acquire(&lock);
    bool open = !scope->ended;
    member.next = scope->members;
    *entry = member;
    if (open) scope->members = entry;
    lock_release(&lock);
    if (!REQUIRE(call, open, AF_ERR_ARG, "another thread has ended the scope")) free(entry);
}

af_err afx_scope_begin(afx_scope *scope, const char *name, afx_scope parent) {
    Call call = call_begin(__func__);
    Scope *outer = parent ? arg_scope(&call, parent, "parent") : NULL;
    if (!arg_pointer(&call, scope, "scope") || !arg_pointer(&call, name, "name")) {
        return call_end(&call);
    }
    Scope *made = counted_make(&call, sizeof *made, finish_scope);
    if (!made) return call_end(&call);
    Text path = {0};
    text_append(&path, "%s%s%s", outer ? outer->name : "", outer ? "/" : "", name);
    made->device = call.device, made->name = path.data, made->parent = parent;
    call_allocated(&call, path.failed ? NULL : path.data);
    afx_scope handle = handle_create(&call, &scopes, made);
    if (outer) enrol(&call, outer, (Member){.inner = handle});
    if (call.error) handle_destroy(&call, &scopes, handle, "scope");
    return CALL_RETURN_VALUE(&call, scope, handle);
}

static af_err allocate(Call *call, void **out, afx_scope handle, const void *host, dim_t bytes) {
    arg_pointer(call, out, "buffer");
    Scope *scope = arg_scope(call, handle, "scope");
    if (!scope) return call_end(call);
    Buffer *buffer = pointer_allocate(call, bytes, USE_SCOPED, MEMORY_READ_WRITE, scope->name);
    void *memory = buffer ? buffer->memory : NULL;
    if (buffer && host) backend_write(call, memory, 0, host, (size_t)bytes);
    if (buffer) enrol(call, scope, (Member){.buffer = buffer});
    if (buffer && call->error) pointer_discard(buffer);
    blame(call, scope);
    return CALL_RETURN_VALUE(call, out, memory);
}

af_err afx_scope_alloc(void **buffer, afx_scope scope, dim_t bytes) {
    Call call = call_begin(__func__);
    return allocate(&call, buffer, scope, NULL, bytes);
}

af_err afx_scope_replicate(void **buffer, afx_scope scope, const void *host, dim_t bytes) {
    Call call = call_begin(__func__);
    if (bytes > 0) arg_pointer(&call, host, "host");
    return allocate(&call, buffer, scope, host, bytes);
}

af_err afx_scope_own_arrays(afx_scope scope) {
    Call call = call_begin_passive(__func__);
    Scope *self = arg_scope(&call, scope, "scope");
    CHECK(&call, owner_start(&self->arrays), AF_ERR_ARG,
          "the scope \"%s\" owns another thread's arrays; begin one for each thread", self->name);
    return call_end(&call);
}

af_err afx_scope_keep(afx_scope scope, af_array array) {
    Call call = call_begin_passive(__func__);
    Scope *self = scope ? arg_scope(&call, scope, "scope") : NULL;
    arg_described(&call, array, "array");
    if (call.error) return call_end(&call);
    if (self) owner_pass_on(&call, &self->arrays, array);
    else owner_give_up(array);
    return call_end(&call);
}

static void synchronize(Call *call, const Scope *scope) {
    if (!scope) return;
    backend_synchronize(call, scope->device);
    blame(call, scope);
}

af_err afx_scope_sync(afx_scope scope) {
    Call call = call_begin_passive(__func__);
    synchronize(&call, arg_scope(&call, scope, "scope"));
    return call_end(&call);
}

// Takes the scope out of its parent, so that a long-lived one does not gather ended children.
static void leave_parent(const Scope *scope, afx_scope handle) {
    Scope *parent = handle_find(&scopes, scope->parent);
    if (!parent) return;
    lock_acquire(&lock);
    Member **link = &parent->members;
    while (*link && (*link)->inner != handle) link = &(*link)->next;
    Member *member = *link;
    if (member) *link = member->next;
    lock_release(&lock);
    free(member);
    counted_release(parent);
}

// Cannot fail, and does nothing if the scope has ended.
static void end_scope(Call *call, afx_scope handle) {
    Scope *scope = handle_find(&scopes, handle);
    if (!scope) return;
    lock_acquire(&lock);
    bool first = !scope->ended;
    Member *member = scope->members;
    scope->ended = true;
    scope->members = NULL;
    lock_release(&lock);
    for (Member *next; member; member = next) {
        next = member->next;
        if (member->buffer) pointer_discard(member->buffer);
        else end_scope(call, member->inner);
        free(member);
    }
    if (first) {
        owner_end(call, &scope->arrays);
        leave_parent(scope, handle);
        handle_destroy(call, &scopes, handle, "scope");
    }
    counted_release(scope);
}

// Releasing arrays needs no wait, and a loop that has a scope for each step must not stall a GPU.
static bool has_only_arrays(const Scope *scope) {
    lock_acquire(&lock);
    bool has_members = scope->members;
    lock_release(&lock);
    return scope->arrays.thread && !has_members;
}

af_err afx_scope_end(afx_scope scope) {
    Call call = call_begin_passive(__func__);
    const Scope *self = scope ? arg_scope(&call, scope, "scope") : NULL;
    if (self && !has_only_arrays(self)) synchronize(&call, self);
    if (self) end_scope(&call, scope);
    return call_end(&call);
}
