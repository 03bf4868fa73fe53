// The kernels that have barriers or wide accesses, against plain loops.
#include "kernels.h"

static float floats[MOST];
static unsigned words[MOST];

static void evaluating(void) {
    af_array a = input(1027, 1, 1), b = input(1, 3, 1), twice, table;
    OK(af_add(&twice, a, a, false));
    OK(af_get_data_ptr(floats, twice));
    for (int i = 0; i < 1027; i++) EXPECT(floats[i] == 2 * values[i]);
    OK(af_mul(&table, a, b, false));
    OK(af_get_data_ptr(floats, table));
    for (int i = 0; i < 3 * 1027; i++) EXPECT(floats[i] == values[i % 1027] * values[i / 1027]);
}

static void transposing(void) {
    enum { X = 37, Y = 66, Z = 2 };
    af_array turned;
    OK(af_transpose(&turned, input(X, Y, Z), false));
    OK(af_get_data_ptr(floats, turned));
    for (int i = 0; i < X * Y * Z; i++)
        EXPECT(floats[i] == values[i / Y % X + i % Y * X + i / (X * Y) * (X * Y)]);
}

static void reducing(int inner, int length, int outer) {
    af_array a = input(inner, length, outer), sums, greatest, positions;
    OK(af_sum(&sums, a, 1));
    OK(af_imax(&greatest, &positions, a, 1));
    OK(af_get_data_ptr(floats, sums));
    OK(af_get_data_ptr(words, positions));
    for (int i = 0; i < inner * outer; i++) {
        const float *line = values + i % inner + i / inner * inner * length;
        float sum = 0;
        int best = 0;
        for (int k = 0; k < length; k++) {
            sum += line[k * inner];
            if (line[k * inner] > line[best * inner]) best = k;
        }
        EXPECT(floats[i] == sum && words[i] == (unsigned)best);
    }
}

// Reductions stay pending only over many elements, which broadcasting makes of few. Gives
// values[x] * values[y].
static af_array outer_product(int length, int lines) {
    af_array product;
    OK(af_mul(&product, input(length, 1, 1), input(1, lines, 1), false));
    return product;
}

static void reducing_siblings(void) {
    enum { X = 260, Y = 253 };
    af_array a = outer_product(X, Y), both[2];
    OK(af_sum(&both[0], a, 1));
    OK(af_max(&both[1], a, 1));
    OK(af_eval_multiple(2, both));
    OK(af_get_data_ptr(floats, both[0]));
    OK(af_get_data_ptr(floats + X, both[1]));
    for (int x = 0; x < X; x++) {
        float sum = 0, most = values[x] * values[0];
        for (int y = 0; y < Y; y++) {
            sum += values[x] * values[y];
            if (values[x] * values[y] > most) most = values[x] * values[y];
        }
        EXPECT(floats[x] == sum && floats[X + x] == most);
    }
}

// Two stages, and a last group that is partly idle.
static void folding_lines(void) {
    enum { X = 100, Y = 659 };
    static float found[X * Y];
    af_array a = outer_product(X, Y), greatest, lowered, sums, result;
    OK(af_max(&greatest, a, 0));
    OK(af_sub(&lowered, a, greatest, true));
    OK(af_sum(&sums, lowered, 0));
    OK(af_add(&result, lowered, sums, true));
    const af_array parts[] = {a, greatest, lowered, sums};
    for (int i = 0; i < 4; i++) OK(af_release_array(parts[i]));
    OK(af_get_data_ptr(found, result));
    for (int y = 0; y < Y; y++) {
        float sum = 0, most = values[0] * values[y];
        for (int x = 0; x < X; x++) {
            sum += values[x] * values[y];
            if (values[x] * values[y] > most) most = values[x] * values[y];
        }
        for (int x = 0; x < X; x++)
            EXPECT(found[x + X * y] == values[x] * values[y] - most + (sum - X * most));
    }
}

static void shifting(void) {
    enum { X = 36, Y = 7 };
    af_array a = input(X, Y, 1), up, aside, sum;
    OK(af_shift(&up, a, 1, 0, 0, 0));
    OK(af_shift(&aside, a, 4, 2, 0, 0));
    OK(af_add(&sum, up, aside, false));
    OK(af_get_data_ptr(floats, sum));
    for (int i = 0; i < X * Y; i++) {
        int x = i % X, y = i / X;
        EXPECT(floats[i] ==
               values[(x + X - 1) % X + X * y] + values[(x + X - 4) % X + X * ((y + Y - 2) % Y)]);
    }
}

static void finding(void) {
    enum { LENGTH = 5003 };
    af_array found;
    OK(af_where(&found, input(LENGTH, 1, 1)));
    OK(af_get_data_ptr(words, found));
    for (unsigned i = 0, count = 0; i < LENGTH; i++) EXPECT(!values[i] || words[count++] == i);
}

// Two draws give what one of their joint length gives, though groups then cut the stream elsewhere.
static void twisting(void) {
    enum { FIRST = 700, BOTH = 2000 };
    const dim_t lengths[] = {BOTH, FIRST, BOTH - FIRST}, places[] = {0, BOTH, BOTH + FIRST};
    af_random_engine engine;
    for (int i = 0; i < 3; i++) {
        af_array drawn;
        if (i < 2) OK(af_create_random_engine(&engine, AF_RANDOM_ENGINE_MERSENNE, 1));
        OK(af_random_uniform(&drawn, 1, &lengths[i], u32, engine));
        OK(af_get_data_ptr(words + places[i], drawn));
    }
    for (int i = 0; i < BOTH; i++) EXPECT(words[i] == words[BOTH + i] && words[i] != words[i + 1]);
}

static void scanning(void) {
    enum { LENGTH = 4001, RUN = 1900 };
    af_array a = input(LENGTH, 1, 1), keys, plain, keyed;
    for (int i = 0; i < LENGTH; i++) words[i] = i / RUN;
    OK(af_create_array(&keys, words, 1, &(dim_t){LENGTH}, u32));
    OK(af_accum(&plain, a, 0));
    OK(af_scan_by_key(&keyed, keys, a, 0, AF_BINARY_ADD, false));
    OK(af_get_data_ptr(floats, plain));
    OK(af_get_data_ptr(floats + LENGTH, keyed));
    float total = 0, before = 0;
    for (int i = 0; i < LENGTH; i++) {
        if (i % RUN == 0) before = total;
        EXPECT(floats[LENGTH + i] == total - before);
        total += values[i];
        EXPECT(floats[i] == total);
    }
}

void run_cooperative_kernels(void) {
    evaluating();
    transposing();
    reducing(1, 33003, 1);
    reducing(1, 36, 70);
    reducing(1, 1301, 3);
    reducing(132, 290, 1);
    reducing(3, 70, 5);
    reducing_siblings();
    folding_lines();
    shifting();
    finding();
    twisting();
    scanning();
}
