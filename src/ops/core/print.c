// Arrays as text.
#include "ops/core/print.h"

#include "ops/core/layout.h"

static void append_element(Text *text, af_dtype type, const void *element, int precision) {
    Scalar scalar = scalar_load(type, element);
    af_cdouble value = scalar_to_complex(type, scalar);
    int width = precision + 6;
    if (type == s64) {
        text_append(text, "%*lld ", width, (long long)scalar.s64);
    } else if (type == u64) {
        text_append(text, "%*llu ", width, (unsigned long long)scalar.u64);
    } else if (type_is(type, KIND_COMPLEX)) {
        text_append(text, "(%*.*f,%*.*f) ", width, precision, value.real, width, precision,
                    value.imag);
    } else {
        text_append(text, "%*.*f ", width, type_is(type, KIND_FLOAT) ? precision : 0, value.real);
    }
}

static void append_shape(Text *text, Shape dims) {
    text_append(text, "[%lld %lld %lld %lld]\n", dims.n[0], dims.n[1], dims.n[2], dims.n[3]);
}

// A line holds a row where `by_rows`, else a column. A blank line ends each higher dimension.
static void append_dense(Call *call, Text *text, Array *a, int precision, bool by_rows) {
    append_shape(text, a->dims);
    if (!array_elements(a)) text_append(text, "<empty>\n");

    if (by_rows) a = transpose(call, a);
    const char *element = download_scratch(call, a);
    int rank = shape_rank(a->dims);
    for (dim_t i = 1; element && i <= array_elements(a); i++, element += type_size(a->type)) {
        append_element(text, a->type, element, precision);
        for (int d = 1; d <= rank && i % shape_below(a->dims, d) == 0; d++) text_append(text, "\n");
    }
}

Text array_text(Call *call, const char *title, Array *a, int precision, bool by_rows) {
    Text text = {0};
    text_append(&text, "%s\n", title);
    if (!array_is_sparse(a)) {
        append_dense(call, &text, a, precision, by_rows);
        return text;
    }
    text_append(&text, "Storage Format : AF_STORAGE_%s\n", storage_name(a->storage));
    append_shape(&text, a->dims);
    static const char *const parts[MAX_OPERANDS] = {"Values", "RowIdx", "ColIdx"};
    for (int i = 0; i < MAX_OPERANDS; i++) {
        text_append(&text, "%s: %s\n", title, parts[i]);
        append_dense(call, &text, a->inputs[i], precision, by_rows);
    }
    return text;
}
