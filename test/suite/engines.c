// Random engines. Random123, the reference for Philox and Threefry, supplies the expected streams.
#include <Random123/philox.h>
#include <Random123/threefry.h>
#include <pthread.h>

#include "support/support.h"

SUITE(engines);

static const af_random_engine_type engine_types[] = {
    AF_RANDOM_ENGINE_PHILOX, AF_RANDOM_ENGINE_THREEFRY, AF_RANDOM_ENGINE_MERSENNE};
static const uint64_t seed = 0x123456789ABCDEF;

static af_array drawn(af_random_engine engine, af_dtype type, dim_t count) {
    return CALL(af_random_uniform, 1, &count, type, engine);
}

static af_random_engine engine_of(af_random_engine_type type) {
    af_random_engine engine;
    OK(af_create_random_engine(&engine, type, seed));
    return engine;
}

// The four words of the draw that makes value `i` of an array, and in *place which of them it is.
static philox4x32_ctr_t draw_of(af_random_engine_type type, uint32_t counter, dim_t i, int values,
                                int *place) {
    int lanes = type == AF_RANDOM_ENGINE_PHILOX || active_backend() != AF_BACKEND_CPU ? 256 : 1;
    *place = (int)(i / lanes % values);
    uint32_t first = (uint32_t)(i - *place * lanes), low = (uint32_t)seed, high = seed >> 32;
    if (type == AF_RANDOM_ENGINE_PHILOX) {
        return philox4x32((philox4x32_ctr_t){{counter + first}}, ((philox4x32_key_t){{low, high}}));
    }
    philox4x32_ctr_t words;
    for (int half = 0; half < 2; half++) {
        uint32_t step = lanes == 1 ? first / values * 2 + half : first + half * 128 * values;
        threefry2x32_ctr_t two = threefry2x32_R(16, (threefry2x32_ctr_t){{counter + step}},
                                                (threefry2x32_key_t){{low, high}});
        memcpy(words.v + 2 * half, two.v, sizeof two.v);
    }
    return words;
}

static Number uniform_part(af_random_engine_type engine, af_dtype type, uint32_t counter, dim_t i) {
    int size = (int)size_of(type) / (is_complex_type(type) ? 2 : 1), place;
    philox4x32_ctr_t words = draw_of(engine, counter, i, 16 / size, &place);
    uint64_t bits = 0;
    memcpy(&bits, (char *)words.v + place * size, size);
    if (size == 8) bits = bits << 32 | bits >> 32;
    if (type == b8) return bits & 1;
    if (is_floating_type(type)) return 1 - ldexpl(bits + 0.5L, -8 * size);
    return type == s64 ? (Number)(int64_t)bits : rounded(type, bits);
}

Test(engines, uniform_streams_match_the_reference) {
    enum { COUNT = 4099 };
    Number *expected = scratch(COUNT * sizeof *expected);
    for (int e = 0; e < 2; e++) {
        EACH_TESTED_TYPE (type, f32, c64, b8) {
            af_random_engine engine = engine_of(engine_types[e]);
            int parts = is_complex_type(type) ? 2 : 1;
            for (uint32_t counter = 0; counter <= COUNT * parts; counter += COUNT * parts) {
                for (dim_t i = 0; i < COUNT; i++) {
                    expected[i] = uniform_part(engine_types[e], type, counter, parts * i);
                    if (parts == 1) continue;
                    expected[i] += I * uniform_part(engine_types[e], type, counter, 2 * i + 1);
                }
                EXPECT_ARRAY(drawn(engine, type, COUNT), type, DIMS(COUNT), expected,
                             epsilon_of(type));
            }
            OK(af_release_random_engine(engine));
        }
    }
}

// On the CPU each draw is the next one's counter.
static void check_normal_philox(af_dtype type, uint32_t counter, dim_t count) {
    int values = 16 / (int)size_of(type), bits = 8 * (int)size_of(type);
    Number *expected = scratch(count * sizeof *expected);
    philox4x32_ctr_t words = {{counter}};
    philox4x32_key_t key = {{(uint32_t)seed, seed >> 32}};
    for (int i = 0, place; i < count; i++) {
        if (active_backend() != AF_BACKEND_CPU) {
            words = draw_of(AF_RANDOM_ENGINE_PHILOX, counter, i, values, &place);
        } else if (place = i % values, !place) {
            words = philox4x32(words, key);
            key.v[0] += 9 * PHILOX_W32_0;
            key.v[1] += 9 * PHILOX_W32_1;
        }
        const uint32_t *w = words.v;
        long double turn = type == f32 ? w[place & 2] : ldexpl(w[0], 32) + w[1];
        long double level = type == f32 ? w[place | 1] : ldexpl(w[2], 32) + w[3];
        double angle = M_PI * (double)ldexpl(turn + 0.5, 1 - bits);
        double radius = sqrt(-2 * log(ldexpl(rounded(type, rounded(type, level) + 0.5), -bits)));
        expected[i] = radius * (place % 2 ? cos(angle) : sin(angle));
    }
    EXPECT_ARRAY(CALL(af_randn, 1, &count, type), type, DIMS(count), expected,
                 32 * epsilon_of(type));
}

Test(engines, normal_philox_stream_matches_the_reference) {
    for (af_dtype type = f32; type <= f64; type += f64 - f32) {
        OK(af_set_seed(seed));
        check_normal_philox(type, 0, 140003);
        check_normal_philox(type, 140003, 7);
    }
}

// The CPU prepares for the next draws, which must not show, whether they come or not.
Test(engines, repeated_normal_draws_follow_the_same_stream) {
    uint32_t counter = 0;
    for (int i = 0; i < 40; i++) {
        dim_t count = i == 25 ? 1030 : i == 28 ? 3000 : 1027, between = i > 11 && i < 22 ? 5 : 0;
        if (i % 33 == 0) {
            OK(af_set_seed(1));
            CALL(af_randn, 1, &count, f32);
            OK(af_set_seed(seed));
            counter = 0;
        }
        check_normal_philox(f32, counter, count);
        CALL(af_randu, 1, &between, f32);
        counter += count + between;
    }
}

Test(engines, a_large_draw_follows_the_same_stream) {
    af_random_engine engine = engine_of(AF_RANDOM_ENGINE_PHILOX);
    dim_t count = at_full_size() ? 4200001 : 5001;
    af_array large = drawn(engine, f32, count);
    for (dim_t i = 3; i < count; i += (count - 4) / 4) {
        EXPECT_ARRAY(CALL(af_index, large, 1, &(af_seq){i, i, 1}), f32, DIMS(1),
                     NUMBERS(uniform_part(AF_RANDOM_ENGINE_PHILOX, f32, 0, i)), 1e-7);
    }
    OK(af_release_random_engine(engine));
}

Test(engines, twister_continues_one_sequence) {
    af_random_engine engine = engine_of(AF_RANDOM_ENGINE_MERSENNE);
    OK(af_random_engine_set_seed(&engine, 1));
    const Number *whole = values_of(drawn(engine, u32, 3000));
    // From ArrayFire 3.10's CPU backend.
    cr_expect(whole[0] == 360948779U && whole[1] == 1200908298U && whole[2999] == 2843795227U);
    OK(af_random_engine_set_seed(&engine, 1));
    EXPECT_ARRAY(drawn(engine, u32, 8), u32, DIMS(8), whole, 0);
    EXPECT_ARRAY(drawn(engine, u32, 1500), u32, DIMS(1500), whole + 8, 0);
    EXPECT_ARRAY(drawn(engine, u32, 1492), u32, DIMS(1492), whole + 1508, 0);
    OK(af_release_random_engine(engine));
}

Test(engines, normal_numbers_have_the_right_moments) {
    const dim_t count = 40001;
    for (int e = 0; e < LENGTH(engine_types); e++) {
        af_random_engine engine = engine_of(engine_types[e]);
        EACH_TESTED_TYPE (type, f32, c64) {
            af_array out;
            if (!is_floating_type(type)) {
                FAILS(AF_ERR_TYPE, af_random_normal(&out, 1, &count, type, engine), "floating");
                continue;
            }
            const Number *values = values_of(CALL(af_random_normal, 1, &count, type, engine));
            double moments[4] = {0}, neighbours = 0;
            for (dim_t i = 0; i < count; i++) {
                double x = is_complex_type(type) ? cimag(values[i]) : creal(values[i]);
                for (int m = 0; m < 4; m++) moments[m] += pow(x, m + 1) / count;
                neighbours += x * creal(values[(i + 1) % count]) / count;
            }
            cr_expect(fabs(moments[0]) < 0.025 && fabs(moments[1] - 1) < 0.035 &&
                          fabs(moments[2]) < 0.1 && fabs(moments[3] - 3) < 0.25 &&
                          fabs(neighbours) < 0.025,
                      "engine %d, %s", engine_types[e], name_of(type));
        }
        OK(af_release_random_engine(engine));
    }
}

Test(engines, retained_handles_share_one_stream) {
    af_random_engine engine = engine_of(AF_RANDOM_ENGINE_PHILOX), twin;
    OK(af_retain_random_engine(&twin, engine));
    drawn(engine, u32, 5);
    OK(af_release_random_engine(engine));
    FAILS(AF_ERR_ARG, af_release_random_engine(engine), "already been released");
    af_array out;
    FAILS(AF_ERR_SIZE, af_random_uniform(&out, 1, &(dim_t){-1}, u32, twin), "negative");
    EXPECT_VECTOR(drawn(twin, u32, 1), u32, uniform_part(AF_RANDOM_ENGINE_PHILOX, u32, 5, 0));

    af_random_engine_type type;
    unsigned long long kept;
    OK(af_random_engine_set_type(&twin, AF_RANDOM_ENGINE_THREEFRY));
    FAILS(AF_ERR_ARG, af_random_engine_set_type(&twin, 7), "rtype is 7");
    OK(af_random_engine_get_type(&type, twin));
    OK(af_random_engine_get_seed(&kept, twin));
    cr_expect(type == AF_RANDOM_ENGINE_THREEFRY && kept == seed);
    FAILS(AF_ERR_ARG, af_random_engine_get_seed(&kept, VECTOR(f32, 1)), "not a random engine");
    OK(af_release_random_engine(twin));
}

static void *read_seed(void *result) {
    af_get_seed(result);
    return NULL;
}

Test(engines, each_thread_has_a_default_engine_that_is_only_lent) {
    af_random_engine engine;
    OK(af_set_default_random_engine_type(AF_RANDOM_ENGINE_THREEFRY));
    OK(af_get_default_random_engine(&engine));
    OK(af_random_engine_set_seed(&engine, seed));
    OK(af_release_random_engine(engine));
    EXPECT_VECTOR(CALL(af_randu, 1, &(dim_t){1}, u32), u32,
                  uniform_part(AF_RANDOM_ENGINE_THREEFRY, u32, 0, 0));
    unsigned long long here, there = 1;
    pthread_t thread;
    pthread_create(&thread, NULL, read_seed, &there);
    pthread_join(thread, NULL);
    OK(af_get_seed(&here));
    cr_expect(here == seed && there == 0);
}
