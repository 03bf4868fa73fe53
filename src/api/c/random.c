// Random engines, and drawing from them.
#include "ops/core/random.h"

#include <stdlib.h>

#include "api/c/results.h"
#include "backend/common/runtime/counted.h"
#include "backend/interface/backend.h"

typedef struct {
    Counted counted;
    af_random_engine lent; // a default engine's own handle, which only its thread's end releases
    Lock latch;            // for the rest
    uint64_t changes;
    Stream stream;
} Engine;

static HandleTable engine_handles = COUNTED_HANDLES(HANDLE_RANDOM_ENGINE, "a random engine",
                                                    .slot_bits = 28, .generation_bits = 28);

// Held until the call ends; null on failure, like the other functions that give an engine.
static Engine *engine_make(Call *call, af_random_engine_type type, uint64_t seed) {
    Engine *engine = counted_make(call, sizeof *engine, NULL);
    if (engine) engine->stream = stream_start(type, seed);
    return engine;
}

static Engine *arg_engine(Call *call, af_random_engine handle) {
    return handle_object(call, &engine_handles, handle, "engine");
}

static Engine *arg_engine_at(Call *call, const af_random_engine *handle) {
    return arg_pointer(call, handle, "engine") ? arg_engine(call, *handle) : NULL;
}

static bool check_engine_type(Call *call, af_random_engine_type type) {
    return REQUIRE(call,
                   type == AF_RANDOM_ENGINE_PHILOX || type == AF_RANDOM_ENGINE_THREEFRY ||
                       type == AF_RANDOM_ENGINE_MERSENNE,
                   AF_ERR_ARG, "rtype is %d, which is not an af_random_engine_type", type);
}

// Default engines: a thread has one for each device, made at its first use.

static pthread_key_t defaults_key;
static bool has_defaults_key;

static void release_defaults(void *defaults) {
    Call call = call_begin_passive("the end of a thread");
    for (int device = 0; device < MAX_DEVICES; device++) {
        handle_destroy(&call, &engine_handles, ((af_random_engine *)defaults)[device], "engine");
    }
    call_end(&call);
    free(defaults);
}

__attribute__((constructor)) static void make_defaults_key(void) {
    has_defaults_key = pthread_key_create(&defaults_key, release_defaults) == 0;
}

static Engine *default_engine(Call *call) {
    if (!REQUIRE(call, has_defaults_key, AF_ERR_RUNTIME, "the process has no thread keys left")) {
        return NULL;
    }
    af_random_engine *defaults = pthread_getspecific(defaults_key);
    if (!defaults) {
        defaults = calloc(MAX_DEVICES, sizeof *defaults);
        if (!defaults || pthread_setspecific(defaults_key, defaults)) {
            free(defaults);
            return call_allocated(call, NULL);
        }
    }
    if (!defaults[call->device]) {
        Engine *engine = engine_make(call, AF_RANDOM_ENGINE_DEFAULT, 0);
        if (!engine) return NULL;
        engine->lent = defaults[call->device] = handle_create(call, &engine_handles, engine);
        handle_leave_uncounted(&engine_handles, engine->lent);
    }
    return arg_engine(call, defaults[call->device]);
}

// The stream as it stands, and in *changes, unless that is null, how often it has changed.
static Stream read_stream(Engine *engine, uint64_t *changes) {
    Lock *lock = shard_acquire_mine(shard_mine(), SHARD_RANDOM);
    latch_acquire(&engine->latch);
    Stream stream = engine->stream;
    if (changes) *changes = engine->changes;
    lock_release(&engine->latch);
    lock_release(lock);
    return stream;
}

// Does nothing, and gives false, if another thread has changed the stream since it was read.
static bool write_stream(Engine *engine, const Stream *stream, uint64_t changes) {
    Lock *lock = shard_acquire_mine(shard_mine(), SHARD_RANDOM);
    latch_acquire(&engine->latch);
    bool current = engine->changes == changes;
    if (current) {
        engine->stream = *stream;
        engine->changes++;
    }
    lock_release(&engine->latch);
    lock_release(lock);
    return current;
}

static af_err set_seed(Call *call, Engine *engine, uint64_t seed) {
    for (bool done = !engine; !done;) {
        uint64_t changes;
        Stream stream = stream_start(read_stream(engine, &changes).type, seed);
        done = write_stream(engine, &stream, changes);
    }
    return call_end(call);
}

// The seed and the counter stay.
static af_err set_type(Call *call, Engine *engine, af_random_engine_type type) {
    for (bool done = !check_engine_type(call, type); !done;) {
        uint64_t changes;
        Stream old = read_stream(engine, &changes), stream = stream_start(type, old.seed);
        stream.counter = old.counter;
        done = old.type == type || write_stream(engine, &stream, changes);
    }
    return call_end(call);
}

static af_err return_engine(Call *call, af_random_engine *out, Engine *engine) {
    arg_pointer(call, out, "the output pointer");
    af_random_engine handle = handle_create(call, &engine_handles, engine);
    if (handle) *out = handle;
    return call_end(call);
}

af_err af_create_random_engine(af_random_engine *engine, af_random_engine_type rtype,
                               unsigned long long seed) {
    Call call = call_begin(__func__);
    check_engine_type(&call, rtype);
    return return_engine(&call, engine, engine_make(&call, rtype, seed));
}

af_err af_retain_random_engine(af_random_engine *out, af_random_engine engine) {
    Call call = call_begin(__func__);
    return return_engine(&call, out, arg_engine(&call, engine));
}

af_err af_release_random_engine(af_random_engine engine) {
    Call call = call_begin_passive(__func__);
    const Engine *object = engine ? arg_engine(&call, engine) : NULL;
    if (object && object->lent != engine) handle_destroy(&call, &engine_handles, engine, "engine");
    return call_end(&call);
}

af_err af_get_default_random_engine(af_random_engine *engine) {
    Call call = call_begin(__func__);
    const Engine *object = default_engine(&call);
    return CALL_RETURN_VALUE(&call, engine, object->lent);
}

af_err af_random_engine_get_type(af_random_engine_type *rtype, af_random_engine engine) {
    Call call = call_begin(__func__);
    Engine *object = arg_engine(&call, engine);
    return CALL_RETURN_VALUE(&call, rtype, read_stream(object, NULL).type);
}

af_err af_random_engine_get_seed(unsigned long long *seed, af_random_engine engine) {
    Call call = call_begin(__func__);
    Engine *object = arg_engine(&call, engine);
    return CALL_RETURN_VALUE(&call, seed, read_stream(object, NULL).seed);
}

af_err af_get_seed(unsigned long long *seed) {
    Call call = call_begin(__func__);
    Engine *object = default_engine(&call);
    return CALL_RETURN_VALUE(&call, seed, read_stream(object, NULL).seed);
}

af_err af_random_engine_set_type(af_random_engine *engine, af_random_engine_type rtype) {
    Call call = call_begin(__func__);
    return set_type(&call, arg_engine_at(&call, engine), rtype);
}

af_err af_set_default_random_engine_type(af_random_engine_type rtype) {
    Call call = call_begin(__func__);
    return set_type(&call, default_engine(&call), rtype);
}

af_err af_random_engine_set_seed(af_random_engine *engine, unsigned long long seed) {
    Call call = call_begin(__func__);
    return set_seed(&call, arg_engine_at(&call, engine), seed);
}

af_err af_set_seed(unsigned long long seed) {
    Call call = call_begin(__func__);
    return set_seed(&call, default_engine(&call), seed);
}

typedef Array *Distribution(Call *call, Stream *stream, af_dtype type, Shape dims);

// The draw works on a copy of the stream, so that a failure leaves the engine as it was and no lock
// is held meanwhile. Of threads that race for one engine, the losers draw again.
static af_err draw(Call *call, Distribution *distribution, af_array *out, unsigned ndims,
                   const dim_t *dims, af_dtype type, Engine *engine) {
    arg_pointer(call, out, "out");
    Shape shape = arg_shape(call, ndims, dims, "dims");
    CHECK(call, shape_elements(shape) || !shape.n[0], AF_ERR_SIZE,
          "dims is %s; only the first extent may be 0", shape_phrase(shape).text);
    type = arg_type(call, type, "type");
    CHECK(call, distribution == uniform || type_is(type, KIND_FLOATING), AF_ERR_TYPE,
          "type is %s; normal numbers need a floating-point type", type_name(type));
    for (int mark = call_mark(call); !call->error; call_unwind(call, mark)) {
        uint64_t changes;
        Stream stream = read_stream(engine, &changes);
        Array *result = distribution(call, &stream, type, shape);
        af_array handle = handle_create(call, &array_handles, result);
        if (handle && write_stream(engine, &stream, changes)) {
            *out = handle;
            break;
        }
        handle_destroy(call, &array_handles, handle, "out");
    }
    return call_end(call);
}

af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    return draw(&call, uniform, out, ndims, dims, type, default_engine(&call));
}

af_err af_randn(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type) {
    Call call = call_begin(__func__);
    return draw(&call, normal, out, ndims, dims, type, default_engine(&call));
}

af_err af_random_uniform(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                         af_random_engine engine) {
    Call call = call_begin(__func__);
    return draw(&call, uniform, out, ndims, dims, type, arg_engine(&call, engine));
}

af_err af_random_normal(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type,
                        af_random_engine engine) {
    Call call = call_begin(__func__);
    return draw(&call, normal, out, ndims, dims, type, arg_engine(&call, engine));
}
