// Feeding functions views, expressions and empty arrays.
#include "support/forms.h"

#include <stdio.h>

typedef enum { BLOCK_VIEW, STEPPED_VIEW, EXPRESSION, PLAIN, EMPTY } Form;

static const char *const form_names[] = {"a block view", "a stepped view", "an expression"};

af_err number_result(af_array *out, af_err error, const double *real, const double *imag) {
    return error ? error
                 : af_create_array(out, (double[]){*real, imag ? *imag : 0}, 1, &(dim_t){1}, c64);
}

af_err changed_result(af_array *out, af_err error, af_array array) {
    return error ? error : af_retain_array(out, array);
}

// The values inside a larger array of others, which is released once the view is taken. A stepped
// view takes every second column and runs backwards through the higher dimensions.
static af_array view_of(af_dtype type, Dims dims, const Number *values, bool stepped) {
    const int steps[4] = {1, stepped ? 2 : 1, stepped ? -1 : 1, stepped ? -2 : 1};
    Dims whole;
    af_seq picks[4];
    for (int d = 0; d < 4; d++) {
        dim_t reach = (dims.n[d] - 1) * abs(steps[d]), margin = d < 2 || dims.n[d] > 1;
        double first = (double)margin, last = (double)(margin + reach);
        whole.n[d] = reach + 1 + 2 * margin;
        picks[d] =
            steps[d] > 0 ? af_make_seq(first, last, steps[d]) : af_make_seq(last, first, steps[d]);
    }
    Number *all = random_numbers(type, count_of(whole), 50, 100);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        for (int d = 0; d < 4; d++) at.n[d] = (dim_t)picks[d].begin + at.n[d] * steps[d];
        all[position_of(whole, at)] = values[i];
    }
    af_array parent = make(type, whole, all), view = CALL(af_index, parent, 4, picks);
    drop(parent);
    return view;
}

static af_array argument_in(Form form, const FormArgument *argument) {
    af_dtype type = argument->type;
    if (form == EMPTY) return make(type, DIMS(0), NULL);
    if (form < EXPRESSION)
        return view_of(type, argument->dims, argument->values, form == STEPPED_VIEW);
    af_array plain = make(type, argument->dims, argument->values);
    return form == PLAIN ? plain : CALL(af_mul, plain, filled(type, DIMS(1), 1), false);
}

// Gives the argument at `position`, or all of them if it is -1, the form.
static af_err run(const FormCase *test, int count, int position, Form form, af_array *out) {
    af_array in[FORM_ARGUMENTS] = {NULL};
    for (int i = 0; i < count; i++) {
        in[i] = argument_in(i == position || position < 0 ? form : PLAIN, &test->arguments[i]);
    }
    memset(out, 0, FORM_RESULTS * sizeof *out);
    af_err error = test->run(out, in);
    for (int r = 0; r < FORM_RESULTS; r++) keep(out[r]);
    return error;
}

static void check_form(const FormCase *test, int count, int position, Form form,
                       const af_array *expected) {
    af_array found[FORM_RESULTS];
    char what[128];
    snprintf(what, sizeof what, "%s with %s as argument %d", test->name, form_names[form],
             position);
    if (run(test, count, position, form, found)) cr_assert_fail("%s: %s", what, last_message());
    for (int r = 0; r < FORM_RESULTS && expected[r]; r++) {
        af_dtype type = type_of(expected[r]);
        expect_array(found[r], type, dims_of(expected[r]), values_of(expected[r]),
                     fmax(test->tolerance, 8 * epsilon_of(type)), what, __LINE__);
    }
}

static void check_empty(const FormCase *test, int count, int position) {
    af_array found[FORM_RESULTS];
    af_err error = run(test, count, position, EMPTY, found);
    const char *message = last_message();
    bool explained = error >= AF_ERR_ARG && error <= AF_ERR_BATCH && *message && !found[0];
    cr_expect(!error || explained, "%s with argument %d empty gave %d: %s", test->name, position,
              error, message);
    for (int r = 0; r < FORM_RESULTS && !error && found[r]; r++) values_of(found[r]);
}

void check_forms(const FormCase *cases, int case_count) {
    bool thorough = active_backend() == AF_BACKEND_CPU || getenv("AF_TEST_ALL_TYPES");
    for (int c = 0; c < case_count; c++) {
        FormCase test = cases[c];
        int count = 0;
        for (FormArgument *a = test.arguments; count < FORM_ARGUMENTS && count_of(a->dims);
             a++, count++) {
            if (!a->values) a->values = random_numbers(a->type, count_of(a->dims), a->low, a->high);
        }
        af_array expected[FORM_RESULTS];
        if (run(&test, count, -1, PLAIN, expected))
            cr_assert_fail("%s: %s", test.name, last_message());
        cr_assert(count && expected[0], "%s has no argument or no result", test.name);
        for (int position = 0; position < count; position++) {
            for (Form form = BLOCK_VIEW; form < PLAIN; form++) {
                bool its_turn = (int)form == c % PLAIN && position == c / PLAIN % count;
                if (thorough || its_turn) check_form(&test, count, position, form, expected);
            }
            if (thorough && count > 1) check_empty(&test, count, position);
        }
        check_empty(&test, count, -1);
    }
}
