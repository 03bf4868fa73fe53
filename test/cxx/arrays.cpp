// The parts of the C++ API that do more than forward a call.
#include <af/macros.h>

#include <sstream>
#include <thread>

#include "checks.hpp"

using namespace af;

array batched(const array &a, batchFunc_t function);
array product_if_batched(const array &a, const array &b);
template <typename T> T doubled(const T &value);

static_assert(std::is_nothrow_move_constructible<array>::value, "");
static_assert(std::is_nothrow_move_assignable<array>::value, "");
static_assert(std::is_nothrow_move_constructible<randomEngine>::value, "");
static_assert(std::is_nothrow_move_constructible<event>::value, "");
static_assert(std::is_base_of<std::runtime_error, exception>::value, "");
static_assert(std::is_same<::af_cfloat, cfloat>::value && sizeof(cdouble) == 16, "");
static_assert(!std::is_assignable<decltype(std::declval<const array &>()(0)), int>::value, "");

static int holders(const array &a) {
    int count = 0;
    EXPECT(af_get_data_ref_count(&count, a.get()) == AF_SUCCESS);
    return count;
}

static size_t live_buffers() {
    size_t unused, buffers;
    af::sync();
    deviceMemInfo(&unused, &unused, &unused, &buffers);
    return buffers;
}

static void arrays_are_made_and_read() {
    const int data[] = {1, 2, 3, 4, 5, 6};
    const array a(2, 3, data), b(dim4(3, 2), {1, 2, 3, 4, 5, 6});
    EXPECT(a.dims() == dim4(2, 3) && a.dims(1) == 3 && a.numdims() == 2 && a.bytes() == 24 &&
           a.allocated() >= 24);
    EXPECT(same(array(a, 3, 2), b) && same(array(1, 1, 2, 3, data), moddims(a, 1, 1, 2, 3)));
    EXPECT(array(2, 1, 3, c64).dims() == dim4(2, 1, 3) && array(2, u8).type() == u8 &&
           array().isempty());
    EXPECT(holds(a.T(), {1, 3, 5, 2, 4, 6}) && holds(imag(complex(a, 1).H()(0)), {-1}) &&
           (a - 2).nonzeros() == 5);
    EXPECT(a.isinteger() && a.isreal() && !a.isbool() && !a.isfloating() && !a.isrealfloating() &&
           !a.iscomplex());
    EXPECT(a.as(f16).ishalf() && a.as(c32).issingle() && a.as(f64).isdouble() && !a.issparse());
    EXPECT(a.row(0).isrow() && a.col(0).iscolumn() && a.col(0).isvector() && a(0).isscalar());
    int *copied = a.host<int>();
    EXPECT(copied[5] == 6 && a.scalar<int>() == 1);
    freeHost(copied);
    EXPECT(fails(AF_ERR_TYPE, "f32 was asked for, but the array is s32", [&] { a.host<float>(); }));
    EXPECT(fails(AF_ERR_SIZE, "the list has 2", [] { array(dim4(3), {1, 2}); }));

    array c = a.copy();
    c.write(data + 4, 2 * sizeof(int));
    c.device<int>()[2] = 9;
    EXPECT(c.isLocked() && holds(c, {5, 6, 9, 4, 5, 6}) && a.scalar<int>() == 1);
    c.unlock();
    EXPECT(!c.isLocked());
    c.lock();
    EXPECT(c.isLocked());
    c.unlock();
    c = 7;
    EXPECT(same(c, constant(7, 2, 3, s32)));
}

static void numbers_take_a_type_beside_an_array() {
    const array ints = {1, 2}, floats = {1.F, 2.F}, halves = floats.as(f16), bytes = ints.as(u8);
    EXPECT((floats * 2.5).type() == f32 && (halves * 2.5).type() == f16 &&
           (floats + 1LL).type() == f32);
    EXPECT(same(ints * 0.5, array{0.5F, 1.F}) && (bytes + 1).type() == s32 &&
           (ints + 1L).type() == s64);
    EXPECT((floats * cdouble(0, 1)).type() == c32 && (cfloat(0, 1) * floats.as(f64)).type() == c64);
    EXPECT(holds(floats * char(2), {2, 4}) && holds(ints * char(2), {2, 4}) &&
           holds(ints * half{0xc100}, {-2.5, -5}));
    EXPECT(holds(ints + AF_PAD_SYM, {2, 3}) &&
           holds(imag(std::complex<float>(0, 3) * ints), {3, 6}));
    const long long odd = (1LL << 60) + 1;
    EXPECT((ints + odd).scalar<long long>() == odd + 1 &&
           sum<long long>(constant(odd, 3)) == 3 * odd);
    EXPECT(constant(-1, 1, u32).scalar<unsigned>() == UINT_MAX && constant(1.0, 1).type() == f32);
    EXPECT(select(ints > 1, ints.as(s64), odd).scalar<long long>() == odd);
    long long greatest = 0;
    unsigned position = 0;
    max(&greatest, &position, ints + odd);
    EXPECT(greatest == odd + 2 && position == 1);
    array scaled = bytes;
    ((scaled += 4) *= 3.0) /= bytes;
    EXPECT(same(scaled -= 1, array{14, 8}.as(u8)) && holds(bytes, {1, 2}));
}

static void operators_keep_their_operands_in_order() {
    const array a = {6, 3}, b = {2, 3};
    EXPECT(holds(a + b, {8, 6}) && holds(1 - a, {-5, -2}) && holds(a * b, {12, 9}) &&
           holds(12 / a, {2, 4}) && holds(a % 4, {2, 3}));
    EXPECT(holds(a == b, {0, 1}) && holds(3 != a, {1, 0}) && holds(a < 4, {0, 1}) &&
           holds(4 <= a, {1, 0}) && holds(a > b, {1, 0}) && holds(b >= 3, {0, 1}));
    EXPECT(holds(a - 3 && b, {1, 0}) && holds(a - b || false, {1, 0}) && holds(!(a - 3), {0, 1}) &&
           holds(a + 0 == b + 0, {0, 1}));
    EXPECT(holds(a & b, {2, 3}) && holds(a | 1, {7, 3}) && holds(a ^ b, {4, 0}) &&
           holds(1 << b, {4, 8}) && holds(a >> 1, {3, 1}));
    EXPECT(holds(-a, {-6, -3}) && holds(~a(1), {-4}) && holds(a(0) - b(1), {3}) &&
           holds(a + b.T(), {8, 5, 9, 6}));
    EXPECT(holds(a > 0, {1, 1}) && holds(0 == a(0), {0}) &&
               []() -> array { return 0; }().isempty());
    EXPECT(holds(batchFunc(a, b, operator-), {4, 0}));
}

static void a_temporary_lets_go_before_its_statement_ends() {
    const array a = eval(range(8) + 1);
    EXPECT(holders(eval(array(a) + 1)) == 1 && (eval(array(a) + 1), holders(a)) == 1);
    EXPECT((eval(1 + array(a)), holders(a)) == 1 && (eval(array(a) + a), holders(a)) == 1);
}

static void a_temporary_takes_a_bit_field_or_a_packed_member() {
    struct __attribute__((packed)) {
        unsigned bits : 3;
        double real;
    } header = {5, 0.5};
    EXPECT(holds(range(2) - header.bits, {-5, -4}) && holds(header.real - range(2), {0.5, -0.5}));
}

static void an_array_is_assigned_from_itself() {
    array a = iota(dim4(2, 2)), order = {2, 0, 1};
    a(span, 0) = a(span, 1);
    a += a;
    a(seq(end, 0, -1)) = flat(a);
    a = std::move(a) + a; // NOLINT(bugprone-use-after-move): both are read before either ends
    order(order) = order;
    EXPECT(holds(a, {12, 8, 12, 8}) && holds(order, {0, 1, 2}));
}

static void indices_read_and_write() {
    array a = iota(dim4(3, 2, 2));
    const array before = a, places = {5, 0};
    EXPECT(holds(a(end), {11}) && holds(a(seq(end, 0, -1), 1, 0), {5, 4, 3}) &&
           holds(a(places), {5, 0}) && holds(a(places(1)), {0}));
    EXPECT(holds(a(a > 9), {10, 11}) && a(span).dims() == dim4(12) && a(a < 0).isempty() &&
           holds(a(seq(-2), 0, 0), {0, 1}));
    EXPECT(before.rows(1, 2).dims() == dim4(2, 2, 2) &&
           holds(before.slices(1, 1).cols(0, 1).row(end), {8, 11}));
    EXPECT(range(1, 6, 1, 1, 1)(seq(1, 3)).dims() == dim4(1, 3) &&
           holds(lookup(before(span), places), {5, 0}));
    a.slice(1) = a.slice(0);
    a.row(0) = -1;
    a(2, 1) *= 2;
    a(places) += array{1.F, 2.F};
    copy(a, constant(7, 1), 1, 0, 0);
    EXPECT(holds(a, {1, 7, 2, -1, 4, 11, -1, 1, 2, -1, 4, 10}) &&
           same(before, iota(dim4(3, 2, 2))));
    EXPECT(fails(AF_ERR_SIZE, "but rhs is 2", [&] { a(span, 0, 0) = places; }));
}

static void an_element_is_updated_in_place() {
    array a = eval(randu(300, 300) * 0);
    size_t before, peak;
    afx_mem_reset_peaks(-1);
    afx_mem_statistic(&before, -1, AFX_MEM_PEAK_LIVE);
    for (int i = 0; i < 3; i++) {
        a(1, 2) += a(0, 0) + 2;
        a(4) = a(1, 2);
        a.col(7) -= a.col(2);
    }
    EXPECT(afx_mem_statistic(&peak, -1, AFX_MEM_PEAK_LIVE) == AF_SUCCESS);
    EXPECT(peak < before + a.bytes() / 2);
    EXPECT(a(1, 2).scalar<float>() == 6 && a(4).scalar<float>() == 6 &&
           a(1, 7).scalar<float>() == -12);
}

static void a_proxy_outlives_its_array() {
    const size_t buffers = live_buffers();
    {
        auto of_temporary = array{1, 2, 3}(1);
        auto of_local = [] {
            array local = {4, 5};
            return local(array{1});
        }();
        array a = {1, 2};
        auto first = a(0);
        a = a * 10;
        af_array lent = first.get();
        first = 3;
        const array moved = std::move(a);
        int value = 0;
        EXPECT(af_get_scalar(&value, lent) == AF_SUCCESS && value == 10);
        EXPECT(holds(of_temporary += 1, {3}) && holds(of_local, {5}) && holds(first, {3}) &&
               holds(moved, {3, 20}));
    }
    EXPECT(live_buffers() == buffers);
}

static void threads_index_one_array() {
    const array shared = eval(range(4));
    std::vector<std::thread> threads(4);
    int next = 0;
    for (std::thread &thread : threads)
        thread = std::thread([&](int i) { EXPECT(holds(shared(i), {1. * i})); }, next++);
    for (std::thread &thread : threads) thread.join();
}

static void sequences_and_shapes() {
    EXPECT(holds(seq(3), {0, 1, 2}) && holds(2 * seq(1, 2) + 1, {3, 5}) &&
           holds(1 - seq(0, 0.3, 0.1), {1, 0.9, 0.8, 0.7}));
    EXPECT(seq(2, 9, 3).size == 3 && array(seq(0)).isempty() && af::index().isspan() &&
           !af::index(0).isspan());
    EXPECT(calcDim(seq(1, end).s, 5) == 4 && calcDim(af_span, 5) == 5 &&
           seqElements(seq(4).s) == 4);
    EXPECT(fails(AF_ERR_ARG, "does not lead", [] { (void)seq(1, 5, -1); }));
    const dim_t two[] = {2, 3};
    dim4 read;
    std::stringstream text;
    text << dim4(2, two) * 2 + dim4(1) - dim4(0, 1) << ' ' << cfloat(1, 2) * cfloat(0, 1);
    cdouble z;
    text >> read >> z;
    EXPECT(read == dim4(5, 3, 1, 1) && read.ndims() == 2 && dim4(3, 0, 2).ndims() == 0 &&
           read != dim4());
    EXPECT(z == cdouble(-2, 1) && conj(z) / 2 != z && abs(1.0 - z + cfloat(0, 5)) == 5 &&
           imag(4.0 / cfloat(0, 2)) == -2);
}

static void gfor_runs_every_pass_at_once() {
    const array a = iota(dim4(2, 3));
    array b = constant(0, 2, 3), totals = constant(0, 1, 3);
    gfor(seq i, 3) {
        b(span, i) = a(span, i) * sum(a(span, i)) + i;
        totals(i) = sum(a(span, i));
    }
    EXPECT(holds(b, {0, 1, 11, 16, 38, 47}) && holds(totals, {1, 5, 9}) && !gforGet());
    gfor(seq i, 2) b(i, span) = totals;
    gfor(seq i, 0, 1) b(span, i) += a(span, i + 1) - a(span, i);
    EXPECT(holds(b, {3, 3, 7, 7, 9, 9}));
    EXPECT(fails(AF_ERR_SIZE, "", [&] { gfor(seq i, 3) b(span, i) = range(5); }));
    EXPECT(!gforGet() && gforToggle());
    gforSet(false);
}

static void shared_objects_have_one_flag_and_one_exception() {
    EXPECT(holds(batched(array{3.F}, product_if_batched), {9}) &&
           holds(product_if_batched(array{3.F}, array()), {3}));
    EXPECT(fails(AF_ERR_SIZE, "af_matmul: lhs is 2x1",
                 [] { batched(range(2), product_if_batched); }) &&
           !gforGet());
    std::ostringstream text;
    text << exception("odd", "f", "a.cpp", 3, AF_ERR_ARG) << exception("plain");
    EXPECT(text.str() == std::string("a.cpp:3: f: odd: ") + af_err_to_string(AF_ERR_ARG) + "plain");
}

static void a_shared_object_exports_its_templates() {
    EXPECT(holds(doubled(array{3}), {6}) && doubled(dim4(1, 2)) == dim4(2, 4, 2, 2));
}

static void an_output_changes_only_on_success() {
    array a = {3, 1, 2}, places = {7};
    EXPECT(fails(AF_ERR_ARG, "af_sort_index", [&] { sort(a, places, a, 9); }) &&
           holds(places, {7}));
    sort(a, places, a);
    EXPECT(holds(a, {1, 2, 3}) && holds(places, {1, 2, 0}));
}

static void timers_never_run_backwards() {
    const timer begun = timer::start();
    const double each = timeit([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
    EXPECT(each >= 0.02 && timer::stop(begun) >= each && timer::stop() >= each);
    timeval day = {0, 0};
    EXPECT(gettimeofday(&day, nullptr) == 0);
    AF_MSG("%g seconds", each);
    AF_MEM_INFO("at the end");
}

int main() {
    return run(
        {arrays_are_made_and_read, numbers_take_a_type_beside_an_array,
         operators_keep_their_operands_in_order, a_temporary_lets_go_before_its_statement_ends,
         a_temporary_takes_a_bit_field_or_a_packed_member, an_array_is_assigned_from_itself,
         indices_read_and_write, an_element_is_updated_in_place, a_proxy_outlives_its_array,
         threads_index_one_array, sequences_and_shapes, gfor_runs_every_pass_at_once,
         shared_objects_have_one_flag_and_one_exception, a_shared_object_exports_its_templates,
         an_output_changes_only_on_success, timers_never_run_backwards});
}
