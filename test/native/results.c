// Native code gives what the interpreter's loops give, for each instruction set.
#include <stdlib.h>

#include "backend/cpu/native/x86/compile.h"
#include "base/macros.h"
#include "routines.h"

static const char *compile_and_run(const Routine *routine, int blocks) {
    NativeCode *code = native_borrow(routine, BLOCK);
    if (!code) return "not compiled";
    const char *wrong = disagreement(routine, code, blocks);
    native_give_back(code);
    return wrong;
}

// An f64 anywhere halves the number of lanes.
static void add_double(Routine *routine) {
    add_sink(routine, SINK_STORE, add_load(routine, f64, false), false);
}

static void each_operation(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    enum { FIXED_A = 1, FIXED_B = 2, BESIDE_DOUBLE = 4, VARIANTS = 8 };
    int tried = 0;
    for (af_dtype type = 0; type < TYPE_COUNT; type++) {
        for (Operation op = OP_ADD; op < OP_COUNT; op++) {
            for (int variant = 0; type != b8 && native_supports(op, type) && variant < VARIANTS;
                 variant++) {
                Routine routine = {0};
                int a = add_load(&routine, type, variant & FIXED_A),
                    b = add_load(&routine, type, variant & FIXED_B);
                int result = add_operation(&routine, op, a, b, add_load(&routine, u8, false));
                add_sink(&routine, SINK_STREAM, result, false);
                if (variant & BESIDE_DOUBLE) add_double(&routine);
                const char *wrong =
                    compile_and_run(&routine, variant & (FIXED_A | FIXED_B) ? 1 : 32);
                if (wrong) cr_expect_fail("on %s, variant %d: %s", type_name(type), variant, wrong);
                tried++;
            }
        }
    }
    cr_assert_gt(tried, 300 * VARIANTS);
}

static void each_sink(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    enum { FIXED = 1, BESIDE_DOUBLE = 2, VARIANTS = 4 };
    for (af_dtype type = 0; type < TYPE_COUNT; type++) {
        for (SinkKind kind = SINK_STORE; type != b8 && kind <= SINK_MAX; kind++) {
            cr_assert(native_supports_sink(kind, type) || type == f16 ||
                      type_is(type, KIND_COMPLEX));
            for (int variant = 0; native_supports_sink(kind, type) && variant < VARIANTS;
                 variant++) {
                Routine routine = {0};
                add_sink(&routine, kind, add_load(&routine, type, false),
                         kind >= SINK_SUM && variant & FIXED);
                if (variant & BESIDE_DOUBLE) add_double(&routine);
                const char *wrong = compile_and_run(&routine, 3);
                if (wrong) cr_expect_fail("on %s, variant %d: %s", type_name(type), variant, wrong);
            }
        }
    }
}

// Totals take registers until there are none left, and then stay in memory.
static void many_totals(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    static const SinkKind kinds[] = {SINK_MIN, SINK_SUM, SINK_MAX, SINK_SUM};
    for (int count = 1; count <= 16; count++) {
        Routine routine = {0};
        for (int i = 0, x = 0; i < count; i++) {
            if (i % 3 == 0) x = add_load(&routine, f32, false);
            int value = i % 3 == 2 ? add_operation(&routine, OP_MULTIPLY, x, x, 0) : x;
            add_sink(&routine, kinds[i % COUNT_OF(kinds)], value, true);
        }
        const char *wrong = compile_and_run(&routine, 1 + count % 4);
        cr_assert_null(wrong, "%d totals: %s", count, wrong);
    }
}

// Arithmetic on fixed f64 goes with lanes of f32, unless something else takes one of them.
static void fixed_doubles(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    static const Operation uses[] = {OP_TO_F32, OP_TO_S32, OP_LESS, OP_FLOOR, OP_SUBTRACT};
    for (int run = 0; run < 20 * COUNT_OF(uses); run++) {
        Routine routine = {0};
        int a = add_load(&routine, f64, true), b = add_load(&routine, f64, true);
        int value = add_operation(&routine, OP_DIVIDE, a, b, 0);
        value = add_operation(&routine, OP_SQRT, value, 0, 0);
        int other = add_operation(&routine, uses[run % COUNT_OF(uses)], value, a, 0);
        value = add_operation(&routine, OP_TO_F32, value, 0, 0);
        value = add_operation(&routine, OP_MULTIPLY, add_load(&routine, f32, false), value, 0);
        add_sink(&routine, SINK_STREAM, value, false);
        add_sink(&routine, SINK_STORE, other, false);
        const char *wrong = compile_and_run(&routine, 2);
        cr_assert_null(wrong, "run %d: %s", run, wrong);
    }
}

static unsigned random_types(void) {
    enum { SINGLE = 1U << f32 | 1U << u8, DOUBLE = 1U << f64 | 1U << u8 };
    enum { BYTES = 1U << u8 | 1U << s8, SHORTS = 1U << u16 | 1U << s16 };
    enum { LONG = 1U << f64 | 1U << c64 | 1U << s64 | 1U << u64 };
    static const unsigned families[] = {
        SINGLE,          DOUBLE, 1U << c32, 1U << c64,      SINGLE | 1U << c32,
        ~(unsigned)LONG, ~0U,    BYTES,     SHORTS | BYTES, SINGLE | 1U << f16};
    int family = random_below(COUNT_OF(families) + 2);
    return family < COUNT_OF(families) ? families[family]
                                       : SINGLE | (unsigned)random_below(1 << TYPE_COUNT);
}

// AF_TEST_ROUTINES asks for a longer search.
static void random_routines(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    const char *asked = getenv("AF_TEST_ROUTINES");
    int count = asked ? (int)strtol(asked, NULL, 10) : 1500, too_long = 0;
    for (int seed = 0; seed < count; seed++) {
        seed_random((uint64_t)seed);
        Routine routine;
        int length = 1 + random_below(seed % 8 ? 60 : 300);
        make_random_routine(&routine, length, random_types());
        NativeCode *code = native_borrow(&routine, BLOCK);
        too_long += !code;
        if (!code) continue;
        const char *wrong = disagreement(&routine, code, 1 + random_below(3));
        if (wrong) cr_assert_fail("seed %d: %s", seed, wrong);
        native_give_back(code);
    }
    cr_assert_leq(too_long, count / 20);
}

// Every load lives until the second half, which leaves far too few registers of either kind.
static void longest_routine(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    enum { LOADS = (MAX_INSTRUCTIONS + 1) / 3 };
    Routine routine = {0};
    for (int i = 0; i < LOADS; i++) add_load(&routine, u32, i % 2);
    int value = 0;
    for (int i = 1; i < LOADS; i++) value = add_operation(&routine, OP_ADD, value, i, 0);
    for (int i = 0; i < LOADS; i++)
        value = add_operation(&routine, i % 2 ? OP_BIT_XOR : OP_SUBTRACT, value, i, 0);
    add_sink(&routine, SINK_STREAM, value, false);
    const char *wrong = compile_and_run(&routine, 2);
    cr_assert_null(wrong, "%s", wrong);
}

// One chain gets twice the strands, whose turn may cover two blocks.
static void serial_chains(int isa) {
    start_native(isa, NATIVE_ALWAYS);
    static const af_dtype types[] = {f32, f64, c32, c64, u32, s16, u8};
    for (int t = 0; t < COUNT_OF(types); t++) {
        Routine routine = {0};
        int x = add_load(&routine, types[t], false), value = x;
        int term = add_load(&routine, types[t], true);
        for (int i = 0; i < (type_is(types[t], KIND_COMPLEX) ? 4 : 30); i++) {
            value = add_operation(&routine, OP_ADD, value, term, 0);
            value = add_operation(&routine, OP_MULTIPLY, value, x, 0);
        }
        add_sink(&routine, SINK_STREAM, value, false);
        for (int run = 0; run < 40; run++) {
            const char *wrong = compile_and_run(&routine, 1 + run % 5);
            cr_assert_null(wrong, "%s", wrong);
        }
    }
}

Test(avx2, each_operation) { each_operation(ISA_AVX2); }
Test(avx2, each_sink) { each_sink(ISA_AVX2); }
Test(avx2, many_totals) { many_totals(ISA_AVX2); }
Test(avx2, fixed_doubles) { fixed_doubles(ISA_AVX2); }
Test(avx2, random_routines) { random_routines(ISA_AVX2); }
Test(avx2, serial_chains) { serial_chains(ISA_AVX2); }
Test(avx2, longest_routine) { longest_routine(ISA_AVX2); }

Test(avx512, is_encoded_on_any_processor) {
    for (int seed = 0; seed < 300; seed++) {
        seed_random((uint64_t)seed);
        Routine routine;
        make_random_routine(&routine, 30, random_types());
        Image image = compile_routine(&routine, true, false);
        if (!image.bytes) cr_assert_fail("seed %d: %s", seed, image.failure);
        free(image.bytes);
    }
}

Test(avx512, each_operation) { each_operation(ISA_AVX512); }
Test(avx512, each_sink) { each_sink(ISA_AVX512); }
Test(avx512, many_totals) { many_totals(ISA_AVX512); }
Test(avx512, fixed_doubles) { fixed_doubles(ISA_AVX512); }
Test(avx512, random_routines) { random_routines(ISA_AVX512); }
Test(avx512, serial_chains) { serial_chains(ISA_AVX512); }
Test(avx512, longest_routine) { longest_routine(ISA_AVX512); }
