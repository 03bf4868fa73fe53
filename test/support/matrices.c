// Matrices on the host.
#include "support/matrices.h"

Matrix zero_matrix(dim_t rows, dim_t columns) {
    return (Matrix){rows, columns, scratch((size_t)(rows * columns) * sizeof(Number))};
}

Matrix unit_matrix(dim_t side) {
    Matrix unit = zero_matrix(side, side);
    for (dim_t i = 0; i < side; i++) AT(unit, i, i) = 1;
    return unit;
}

Matrix random_matrix(af_dtype type, dim_t rows, dim_t columns) {
    return (Matrix){rows, columns, random_numbers(type, rows * columns, -1, 1)};
}

Matrix matrix_of(af_array array, dim_t position) {
    Dims dims = dims_of(array);
    cr_assert(position < dims.n[2] * dims.n[3]);
    return (Matrix){dims.n[0], dims.n[1], values_of(array) + position * dims.n[0] * dims.n[1]};
}

af_array array_of(af_dtype type, Matrix matrix) {
    return make(type, DIMS(matrix.rows, matrix.columns), matrix.at);
}

Matrix matrix_product(Matrix a, Matrix b) {
    cr_assert_eq(a.columns, b.rows);
    Matrix c = zero_matrix(a.rows, b.columns);
    for (dim_t j = 0; j < c.columns; j++) {
        for (dim_t k = 0; k < b.rows; k++) {
            for (dim_t i = 0; i < c.rows; i++) AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
        }
    }
    return c;
}

Matrix matrix_after(Matrix a, af_mat_prop op) {
    if (op == AF_MAT_NONE) return a;
    Matrix turned = zero_matrix(a.columns, a.rows);
    for (dim_t j = 0; j < a.columns; j++) {
        for (dim_t i = 0; i < a.rows; i++)
            AT(turned, j, i) = op == AF_MAT_CTRANS ? conjl(AT(a, i, j)) : AT(a, i, j);
    }
    return turned;
}

void expect_close(Matrix found, Matrix expected, double bound, const char *what, int line) {
    cr_assert(found.rows == expected.rows && found.columns == expected.columns,
              "line %d: %s is %lldx%lld, not %lldx%lld", line, what, found.rows, found.columns,
              expected.rows, expected.columns);
    for (dim_t i = 0; i < found.rows * found.columns; i++) {
        long double distance = cabsl(found.at[i] - expected.at[i]);
        if (distance <= bound) continue;
        cr_expect_fail("line %d: element %lld of %s (%lldx%lld) is off by %Lg, more than %g", line,
                       i, what, found.rows, found.columns, distance, bound);
        return;
    }
}

af_dtype real_type_of(af_dtype type) { return type == c32 ? f32 : type == c64 ? f64 : type; }
