// Seeded random programs that write through views, in place, to locked and to wrapped memory, and
// whose allocations sometimes fail, compared with a model of who sees which memory.
//
// Every array is an f32 matrix of small whole numbers. AF_TEST_SECONDS runs further seeds for that
// long. With HOST_FAULTS it is the host's allocations that fail, and otherwise the device's.
#include <time.h>

#include "support/memory.h"

#ifdef HOST_FAULTS
#include "misuse/faults.h"
#endif

SUITE(random_aliasing);

// The large side makes reductions wait, results overwrite their inputs, and small views get copies.
enum { VARIABLES = 10, SMALL_SIDE = 4, LARGE_SIDE = 192, LARGEST = 1000 };

// What a parent and its views see, as if no other array ever shared it.
typedef struct {
    float *values;
    dim_t size;
    void *pointer; // the user's, to read and write
} Memory;

typedef struct {
    af_array handle;
    Memory *memory;
    dim_t offset, dims[2], strides[2];
    int twins; // equal in handles that are retained from each other
    bool is_view, is_locked;
    bool is_strided; // it may or may not share memory with its parts, so those are copied
} Variable;

static Variable variables[VARIABLES];
static Memory *arena, *locked;    // what is wrapped, and the one memory that is merely locked
static void *locked_address;      // of that
static Memory *memories[1 << 13]; // all, until the program ends
static int memory_count, next_twins, side;
static unsigned short state[3];
static char where[64];

#define EACH_VARIABLE(v) for (Variable *v = variables; v < variables + VARIABLES; v++)

static int below(dim_t limit) { return (int)(nrand48(state) % limit); }

static Variable *any(void) { return &variables[below(VARIABLES)]; }

static dim_t count(const Variable *v) { return v->dims[0] * v->dims[1]; }

static float *at(const Variable *v, dim_t row, dim_t column) {
    return &v->memory->values[v->offset + row * v->strides[0] + column * v->strides[1]];
}

static float *element(const Variable *v, dim_t i) { return at(v, i % v->dims[0], i / v->dims[0]); }

static Memory *new_memory(dim_t size) {
    cr_assert_lt(memory_count, LENGTH(memories));
    Memory *memory = memories[memory_count++] = scratch(sizeof *memory);
    *memory = (Memory){scratch((size_t)size * sizeof(float)), size};
    for (dim_t i = 0, digit = below(9); i < size; i++, digit = (digit * 5 + i / 7 + 1) % 9)
        memory->values[i] = (float)digit;
    return memory;
}

static Variable blank(dim_t rows, dim_t columns) {
    return (Variable){NULL,        new_memory(rows * columns), 0, {rows, columns}, {1, rows},
                      ++next_twins};
}

static Variable copy_of(const Variable *v) {
    Variable copy = blank(v->dims[0], v->dims[1]);
    for (dim_t i = 0; i < count(v); i++) copy.memory->values[i] = *element(v, i);
    return copy;
}

static Variable fresh(dim_t rows, dim_t columns) {
    Variable v = blank(rows, columns);
    OK(af_create_array(&v.handle, v.memory->values, 2, v.dims, f32));
    return v;
}

static dim_t any_extent(void) { return below(3) ? side : 1 + below(side); }

static Variable any_fresh(void) {
    dim_t rows = any_extent();
    return fresh(rows, any_extent());
}

static bool is_modest(const Variable *v, float most) {
    dim_t i = 0;
    while (i < count(v) && *element(v, i) <= most) i++;
    return i == count(v);
}

// Checking

static void check(const Variable *v) {
    static float got[3 * LARGE_SIDE * LARGE_SIDE];
    cr_assert_eq(count_of(dims_of(v->handle)), count(v), "%s", where);
    OK(af_get_data_ptr(got, v->handle));
    for (dim_t i = 0; i < count(v); i++) {
        if (got[i] != *element(v, i))
            cr_assert_fail("%s: element %lld is %g, not %g", where, i, got[i], *element(v, i));
    }
}

static void check_memory(Memory *memory, void *address) {
    Variable v = {NULL, memory, 0, {memory->size, 1}, {1, 0}};
    OK(afx_wrap_array(&v.handle, address, 0, 1, v.dims, NULL, f32, NULL, NULL));
    check(&v);
    OK(af_release_array(v.handle));
}

static void check_users_memory(const Variable *v) {
    if (v->memory->pointer) check_memory(v->memory, v->memory->pointer);
    if (locked) check_memory(locked, locked_address);
}

// Calls that may run out of memory

#ifndef HOST_FAULTS
static void *ballast[64];
static int ballast_count;
#endif

static void pinch(void) {
    if (below(5)) return;
#ifdef HOST_FAULTS
    fail_after(below(8));
#else
    // Free blocks would serve whatever the limit, so they are taken first.
    OK(afx_mem_set_limit(-1, 1));
    while (ballast_count < LENGTH(ballast) && !af_alloc_device_v2(&ballast[ballast_count], 1))
        ballast_count++;
    for (int spared = below(3); spared && ballast_count; spared--)
        OK(af_free_device_v2(ballast[--ballast_count]));
    size_t room = side == LARGE_SIDE ? (size_t)below(10LL * side * side) : 0;
    OK(afx_mem_set_limit(-1, statistic(AFX_MEM_RESERVED) + room));
#endif
    strcat(where, "!");
}

static bool relax(af_err error) {
#ifdef HOST_FAULTS
    fail_after(-1);
#else
    if (strchr(where, '!')) OK(afx_mem_set_limit(-1, 0));
    while (ballast_count) OK(af_free_device_v2(ballast[--ballast_count]));
#endif
    cr_assert(!error || (error == AF_ERR_NO_MEM && strchr(where, '!')), "%s: %s", where,
              last_message());
    return !error;
}

#define TRY(call) (pinch(), relax(call))

// Making arrays

static void publish(Variable v) {
    Variable *place = any();
    OK(af_release_array(place->handle));
    *place = v;
}

// A variable of that shape, or the corner of one, or else new data. Its values are a snapshot.
static Variable operand(dim_t rows, dim_t columns, float most) {
    for (int tries = 0; tries < 3; tries++) {
        const Variable *v = any();
        if (v->dims[0] < rows || v->dims[1] < columns || !is_modest(v, most)) continue;
        Variable part = *v;
        part.dims[0] = rows, part.dims[1] = columns;
        part = copy_of(&part);
        const af_seq corner[] = {{0, (double)rows - 1, 1}, {0, (double)columns - 1, 1}};
        if (count(v) == rows * columns) part.twins = 0, part.handle = v->handle;
        else OK(af_index(&part.handle, v->handle, 2, corner));
        return part;
    }
    return fresh(rows, columns);
}

static void end_operand(Variable v) {
    if (v.twins) OK(af_release_array(v.handle));
}

// Gives it strides that may be negative, and may bring elements together.
static void scramble(Variable *v, bool may_reverse) {
    int order = below(2);
    v->strides[order] = 1 + (below(4) == 0);
    v->strides[!order] = below(5) ? v->strides[order] * v->dims[order] : may_reverse ? below(3) : 1;
    v->offset = below(3);
    for (int d = 0; d < 2 && may_reverse; d++) {
        if (below(4)) continue;
        v->offset += (v->dims[d] - 1) * v->strides[d];
        v->strides[d] *= -1;
    }
}

static void create(Variable *unused) {
    Variable v = any_fresh();
    int kind = below(4);
    if (kind) OK(af_release_array(v.handle));
    if (kind == 1) {
        for (dim_t i = 0; i < count(&v); i++) *element(&v, i) = 3;
        OK(af_constant(&v.handle, 3, 2, v.dims, f32));
    } else if (kind == 2) {
        v.memory = arena;
        scramble(&v, true);
        OK(afx_wrap_array(&v.handle, arena->pointer, v.offset, 2, v.dims, v.strides, f32, NULL,
                          NULL));
    } else if (kind == 3) {
        v.memory = new_memory(arena->size);
        scramble(&v, false);
        v.is_strided = true;
        OK(af_create_strided_array(&v.handle, v.memory->values, v.offset, 2, v.dims, v.strides, f32,
                                   afHost));
    }
    publish(v);
}

// Results that share the argument's storage or read it later, as the library sees fit.
static void derive(Variable *a) {
    enum { ADD, SHIFT, SUM, RESHAPE, CAST, TRANSPOSE, KINDS };
    int kind = is_modest(a, LARGEST) ? below(KINDS) : CAST;
    dim_t rows = a->dims[0], columns = a->dims[1];
    Variable b = kind == ADD ? operand(rows, columns, LARGEST) : (Variable){0};
    Variable v = kind == SUM                            ? blank(1, columns)
                 : kind == RESHAPE || kind == TRANSPOSE ? blank(columns, rows)
                                                        : blank(rows, columns);
    for (dim_t i = 0; i < count(a); i++) {
        dim_t row = i % rows, column = i / rows;
        float x = *at(a, row, column);
        if (kind == SUM) *at(&v, 0, column) = x + (row ? *at(&v, 0, column) : 0);
        else if (kind == SHIFT) *at(&v, (row + 1) % rows, (column + 2) % columns) = x;
        else if (kind == TRANSPOSE) *at(&v, column, row) = x;
        else *element(&v, i) = x + (kind == ADD ? *element(&b, i) : 0);
    }
    bool done = TRY(kind == ADD       ? af_add(&v.handle, a->handle, b.handle, false)
                    : kind == SHIFT   ? af_shift(&v.handle, a->handle, 1, 2, 0, 0)
                    : kind == SUM     ? af_sum(&v.handle, a->handle, 0)
                    : kind == RESHAPE ? af_moddims(&v.handle, a->handle, 2, v.dims)
                    : kind == CAST    ? af_cast(&v.handle, a->handle, f32)
                                      : af_transpose(&v.handle, a->handle, false));
    end_operand(b);
    v.is_strided = a->is_strided && kind >= SUM;
    if (done) publish(v);
}

// Narrows the variable to a block, which is often thin.
static void any_block(Variable *v, af_seq block[2]) {
    for (int d = 0; d < 2; d++) {
        dim_t extent = below(2) ? v->dims[d] : below(2) ? 1 : 1 + below(v->dims[d]);
        dim_t first = below(v->dims[d] - extent + 1);
        block[d] = (af_seq){(double)first, (double)(first + extent - 1), 1};
        v->offset += first * v->strides[d];
        v->dims[d] = extent;
    }
}

static void take_view(Variable *a) {
    if (a->is_strided) return;
    af_seq block[2];
    Variable v = *a;
    any_block(&v, block);
    v.twins = ++next_twins, v.is_view = true, v.is_locked = false;
    if (a->memory->pointer) v = copy_of(&v);
    if (TRY(af_index(&v.handle, a->handle, 2, block))) publish(v);
}

static void retain(Variable *a) {
    Variable v = *a;
    if (TRY(af_retain_array(&v.handle, a->handle))) publish(v);
}

// Writing

typedef enum { ALONE, WITH_TWINS, THROUGH } Reach;

static bool has_twins(const Variable *a) {
    int twins = 0;
    EACH_VARIABLE (v) twins += v->twins == a->twins;
    return twins > 1;
}

// A GPU does not say which of two writes to one place wins.
static bool can_write(const Variable *a) {
    dim_t down = llabs(a->strides[0]), over = llabs(a->strides[1]);
    return active_backend() == AF_BACKEND_CPU || !a->memory->pointer ||
           (down && over && (over >= down * a->dims[0] || down >= over * a->dims[1]));
}

// For where the manual leaves open whether they still see each other's writes.
static void drop_relatives(const Variable *a) {
    EACH_VARIABLE (v) {
        if (v->memory != a->memory || v->twins == a->twins || a->memory->pointer) continue;
        OK(af_release_array(v->handle));
        *v = any_fresh();
    }
}

// Moves the variables in the memory, but for some twins, to a copy of it.
static void move_others(Memory *memory, int staying_twins) {
    Memory *copy = new_memory(memory->size);
    memcpy(copy->values, memory->values, (size_t)memory->size * sizeof(float));
    EACH_VARIABLE (v) {
        if (v->memory == memory && v->twins != staying_twins) v->memory = copy;
    }
}

// After a call that has written to `a`: gives it the memory that the write has gone to. Gives
// whether there was a write.
static bool follow(bool done, Variable *a, Reach reach) {
    if (!done) {
        check(a);
        if (reach != THROUGH) drop_relatives(a);
        return false;
    }
    bool stays = reach != ALONE || !has_twins(a), is_lock_held = false;
    EACH_VARIABLE (v) is_lock_held |= v->is_locked;
    if (reach == THROUGH) {
        if (a->memory == locked && !is_lock_held) move_others(locked, 0);
    } else if (a->is_locked && stays) {
        move_others(locked, a->twins);
    } else if (!a->memory->pointer || !stays) {
        Variable own = copy_of(a);
        int twins = a->twins;
        own.is_strided = a->is_strided || a->memory == arena;
        EACH_VARIABLE (v) {
            if (v != a && (reach == ALONE || v->twins != twins)) continue;
            own.handle = v->handle;
            *v = own;
        }
    }
    return true;
}

static void assign(Variable *a) {
    if (!can_write(a)) return;
    af_seq block[2];
    Variable shape = {.dims = {a->dims[0], a->dims[1]}, .strides = {1, a->dims[0]}};
    bool flat = !below(4), listed = !below(4), updating = a->is_locked || below(2);
    if (flat) shape.dims[0] = count(a), shape.dims[1] = 1;
    any_block(&shape, block);
    if (!below(3)) {
        block[0] = (af_seq){block[0].end, block[0].begin, -1};
        shape.offset += shape.dims[0] - 1, shape.strides[0] = -1;
    }
    af_index_t indices[] = {{.idx.seq = block[0], .isSeq = true},
                            {.idx.seq = block[1], .isSeq = true}};
    Variable list = listed ? blank(shape.dims[0], 1) : (Variable){0};
    if (listed) {
        for (dim_t i = 0; i < count(&list); i++)
            *element(&list, i) = (float)(block[0].begin + (double)i * block[0].step);
        OK(af_create_array(&list.handle, list.memory->values, 2, list.dims, f32));
        indices[0] = (af_index_t){.idx.arr = list.handle};
    }
    Variable source = operand(shape.dims[0], shape.dims[1], LARGEST);
    af_array out = updating ? a->handle : NULL;
    bool done = TRY(af_assign_gen(&out, a->handle, flat ? 1 : 2, indices, source.handle));
    end_operand(source), end_operand(list);
    if (done && !updating) OK(af_release_array(a->handle));
    if (done) a->handle = out;
    if (!follow(done, a, ALONE)) return;
    for (dim_t i = 0; i < count(&shape); i++) {
        dim_t row = i % shape.dims[0], column = i / shape.dims[0];
        *element(a, shape.offset + row * shape.strides[0] + column * shape.strides[1]) =
            *element(&source, i);
    }
}

static void write_bytes(Variable *a) {
    if (!can_write(a)) return;
    const Memory *data = new_memory(below(2) ? count(a) : 1 + below(count(a)));
    size_t bytes = (size_t)data->size * sizeof(float);
    if (!follow(TRY(af_write_array(a->handle, data->values, bytes, afHost)), a, WITH_TWINS)) return;
    for (dim_t i = 0; i < data->size; i++) *element(a, i) = data->values[i];
}

static void overwrite(Variable *a, const Variable *result) {
    for (dim_t i = 0; i < count(a); i++) *element(a, i) = *element(result, i);
}

static void multiply_into(Variable *a) {
    if (!can_write(a)) return;
    bool has_parent = false;
    EACH_VARIABLE (v) has_parent |= v->memory == a->memory && !v->is_view;
    if (!has_parent) drop_relatives(a);
    dim_t terms = a->dims[0] <= SMALL_SIDE && below(2) ? a->dims[0] : 1;
    Variable left = operand(a->dims[0], terms, 30), right = operand(terms, a->dims[1], 30);
    Variable result = copy_of(a);
    float one = 1, keeping = (float)below(2);
    for (dim_t i = 0; i < count(a); i++) {
        *element(&result, i) *= keeping;
        for (dim_t k = 0; k < terms; k++)
            *element(&result, i) += *at(&left, i % a->dims[0], k) * *at(&right, k, i / a->dims[0]);
    }
    bool done = TRY(
        af_gemm(&a->handle, AF_MAT_NONE, AF_MAT_NONE, &one, left.handle, right.handle, &keeping));
    end_operand(left), end_operand(right);
    if (follow(done, a, a->is_view ? THROUGH : WITH_TWINS)) overwrite(a, &result);
}

static void change_in_place(Variable *a) {
    if (!can_write(a)) return;
    bool transposes = a->dims[0] == a->dims[1] && below(2);
    Variable other = operand(a->dims[0], a->dims[1], LARGEST), result = copy_of(a);
    af_array keeps;
    OK(af_lt(&keeps, a->handle, other.handle, false));
    for (dim_t i = 0; i < count(a); i++) {
        *element(&result, i) = transposes ? *at(a, i / a->dims[0], i % a->dims[0])
                                          : fminf(*element(a, i), *element(&other, i));
    }
    bool done = TRY(transposes ? af_transpose_inplace(a->handle, false)
                               : af_replace(a->handle, keeps, other.handle));
    OK(af_release_array(keeps));
    end_operand(other);
    if (follow(done, a, a->memory->pointer ? WITH_TWINS : ALONE)) overwrite(a, &result);
}

// The user's memory

static void unlock(void) {
    af_array holder = NULL;
    EACH_VARIABLE (v) {
        if (v->is_locked) holder = v->handle;
        v->is_locked = false;
    }
    OK(holder ? af_unlock_array(holder) : af_free_device_v2(locked_address));
    locked = NULL;
}

static void lock_or_unlock(Variable *a) {
    dim_t offset;
    bool is_linear;
    OK(af_get_offset(&offset, a->handle) || af_is_linear(&is_linear, a->handle));
    if (locked && !below(4)) unlock();
    if (locked || a->is_view || a->is_strided || a->memory->pointer || offset || !is_linear ||
        !TRY(af_lock_array(a->handle))) {
        return;
    }
    OK(af_get_raw_ptr(&locked_address, a->handle));
    locked = a->memory;
    EACH_VARIABLE (v) v->is_locked = v->twins == a->twins;
}

static void use_pointer(Variable *a) {
    Memory *memory = a->memory;
    void *pointer;
    if (memory->pointer && memory != arena && !below(3)) {
        OK(af_unlock_array(a->handle));
        memory->pointer = NULL;
    } else if (memory->pointer) {
        float *value = element(a, below(count(a)));
        *value = (float)below(9);
        OK(afx_buffer_upload(memory->pointer, 4 * (value - memory->values), value, 4, NULL));
    } else if (!a->is_locked && follow(TRY(af_get_device_ptr(&pointer, a->handle)), a, ALONE)) {
        a->memory->pointer = pointer;
    }
}

static void tidy(Variable *a) {
    int kind = below(4);
    if (kind == 0) OK(af_device_gc());
    else if (kind == 1) TRY(af_eval(a->handle));
    else check(a);
}

static void run_program(int seed, int steps) {
    static void (*const actions[])(Variable *) = {
        create,          derive,         derive,      derive,      take_view,     take_view,
        retain,          assign,         assign,      write_bytes, multiply_into, multiply_into,
        change_in_place, lock_or_unlock, use_pointer, tidy};
    state[0] = (unsigned short)seed, state[1] = (unsigned short)(seed >> 16), state[2] = 7;
    side = seed % 16 == 1 ? LARGE_SIDE : SMALL_SIDE;
    memory_count = 0;
    arena = new_memory(2LL * side * side + 3);
    OK(afx_buffer_alloc(&arena->pointer, 4 * arena->size, AFX_ACCESS_READ_WRITE, arena->values));
    EACH_VARIABLE (v) *v = any_fresh();
    for (int step = 0; step < steps; step++) {
        int action = below(LENGTH(actions));
        snprintf(where, sizeof where, "seed %d, step %d, action %d", seed, step, action);
        Variable *a = any();
        actions[action](a);
        check_users_memory(a);
        if (!below(4)) check(any());
    }
    if (locked) unlock();
    EACH_VARIABLE (v) check(v);
    EACH_VARIABLE (v) OK(af_release_array(v->handle));
    for (int i = 0; i < memory_count; i++) OK(af_free_device_v2(memories[i]->pointer));
    finish_test();
}

// A GPU compiles a kernel for many a step, and so gets few.
Test(random_aliasing, agree_with_a_model) {
    bool on_cpu = active_backend() == AF_BACKEND_CPU;
#ifdef HOST_FAULTS
    faults_start();
#endif
    const char *seconds = getenv("AF_TEST_SECONDS");
    time_t end = time(NULL) + (seconds ? strtol(seconds, NULL, 10) : 0);
    int seed = 0;
    for (; seed < (on_cpu ? 96 : 2) || time(NULL) < end; seed++)
        run_program(seed, on_cpu ? 200 : 60);
    if (seconds) cr_log_warn("%d programs", seed);
}
