// Prices four million European calls with the Black-Scholes formula, on each backend that can run.
#include <arrayfire.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const dim_t options = 4000000;
static const double rate = 0.02, volatility = 0.3;

static void check(af_err error) {
    if (error == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    exit(1);
}

// Every array is a handle to release. A scope releases all that are made inside it, so formulas can
// nest.
static afx_scope begin(const char *name) {
    afx_scope scope;
    check(afx_scope_begin(&scope, name, NULL));
    check(afx_scope_own_arrays(scope));
    return scope;
}

static af_array unary(af_err (*function)(af_array *, af_array), af_array x) {
    af_array result;
    check(function(&result, x));
    return result;
}

static af_array binary(af_err (*function)(af_array *, af_array, af_array, bool), af_array a,
                       af_array b) {
    af_array result;
    check(function(&result, a, b, false));
    return result;
}

static af_array number(double value) {
    af_array result;
    check(af_constant(&result, value, 1, &(dim_t){1}, f32));
    return result;
}

// The result is kept, and so passes to the caller's scope.
static af_array uniform(double low, double high) {
    afx_scope scope = begin("uniform");
    af_array unit;
    check(af_randu(&unit, 1, &options, f32));
    af_array scaled = binary(af_add, binary(af_mul, unit, number(high - low)), number(low));
    check(afx_scope_keep(scope, scaled));
    check(afx_scope_end(scope));
    check(af_eval(scaled));
    return scaled;
}

static af_array normal_cdf(af_array x) {
    af_array error = unary(af_erf, binary(af_mul, x, number(M_SQRT1_2)));
    return binary(af_mul, binary(af_add, error, number(1)), number(0.5));
}

// Nothing is computed until the sum, which runs the whole formula in one pass over the inputs.
static double mean_price(af_array spot, af_array strike, af_array years) {
    afx_scope scope = begin("price");
    af_array spread = binary(af_mul, unary(af_sqrt, years), number(volatility));
    af_array drift = binary(af_mul, years, number(rate + volatility * volatility / 2));
    af_array d1 =
        binary(af_div, binary(af_add, unary(af_log, binary(af_div, spot, strike)), drift), spread);
    af_array discounted =
        binary(af_mul, strike, unary(af_exp, binary(af_mul, years, number(-rate))));
    af_array received = binary(af_mul, spot, normal_cdf(d1));
    af_array paid = binary(af_mul, discounted, normal_cdf(binary(af_sub, d1, spread)));
    double total;
    check(af_sum_all(&total, NULL, binary(af_sub, received, paid)));
    check(afx_scope_end(scope));
    return total / (double)options;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run(void) {
    char name[64], platform[10], toolkit[64], compute[10];
    check(af_device_info(name, platform, toolkit, compute));
    afx_scope scope = begin("run");
    af_array spot = uniform(5, 30);
    af_array strike = uniform(1, 100);
    af_array years = uniform(0.25, 10);
    mean_price(spot, strike, years); // the first run compiles the kernel, where there is one

    double start = milliseconds(), price = mean_price(spot, strike, years);
    double elapsed = milliseconds() - start;
    size_t reserved, live;
    check(af_device_mem_info(&reserved, NULL, &live, NULL));
    printf("%s: %s (%s)\n  mean price %.4f of %lld options in %.1f ms; %zu MiB live, %zu MiB "
           "reserved\n",
           platform, name, toolkit, price, options, elapsed, live >> 20, reserved >> 20);
    check(afx_scope_end(scope));
    check(af_device_gc());
}

int main(void) {
    const af_backend backends[] = {AF_BACKEND_CPU, AF_BACKEND_OPENCL, AF_BACKEND_CUDA};
    int ran = 0;
    for (int i = 0; i < 3; i++) {
        if (af_set_backend(backends[i]) == AF_SUCCESS) {
            run();
            ran++;
            continue;
        }
        char *message;
        af_get_last_error(&message, NULL);
        printf("Skipped. %s\n", message);
        af_free_host(message);
    }
    return ran ? 0 : 1;
}
