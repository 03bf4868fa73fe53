// Blocks of Householder reflectors. With their vectors as the columns of V, the product of a block
// is I - V S^-1 V^H, where S is the upper triangle of V^H V with 1 / tau on its diagonal.
#include "backend/host/reflectors.h"

#include <complex.h>
#include <string.h>

#include "backend/host/openblas/lapack_routines.h"

enum {
    WIDEST_BLOCK = 64,
    NARROWEST_BLOCK = 16, // so many columns are left to LAPACK
};

static char *address(Submatrix a, int row, int column) { return submatrix_from(a, row, column).at; }

static void store(Submatrix a, int row, int column, double complex value) {
    Scalar element = scalar_from_complex(a.type, creal(value), cimag(value));
    memcpy(address(a, row, column), &element, (size_t)type_size(a.type));
}

typedef struct {
    Submatrix v, s;
    void *spare; // the workspace after them
} Block;

static Block unpack(Blas blas, Submatrix packed, const void *tau, int first, int width,
                    void *work) {
    packed = submatrix_columns(submatrix_from(packed, first, first), 0, width);
    af_dtype type = packed.type;
    size_t size = (size_t)type_size(type);
    int rows = packed.rows, count = packed.columns;
    Submatrix v = {type, rows, count, rows, work};
    Submatrix s = {type, count, count, count, address(v, 0, count)};
    double complex factors[WIDEST_BLOCK];
    for (int j = 0; j < count; j++) {
        af_cdouble z = scalar_to_complex(type, scalar_load(type, (char *)tau + (first + j) * size));
        factors[j] = z.real + z.imag * I;
        memset(address(v, 0, j), 0, j * size);
        memcpy(address(v, j, j), address(packed, j, j), (rows - j) * size);
        store(v, j, j, factors[j] != 0); // a reflector that does nothing has only zeros below
    }
    blas_accumulate(blas, s, 1, v, true, v, false, 0);
    for (int j = 0; j < count; j++) store(s, j, j, factors[j] == 0 ? 1 : 1 / factors[j]);
    return (Block){v, s, address(s, 0, count)};
}

static void reflect(Blas blas, Block block, bool adjoint, Submatrix c) {
    int count = block.s.rows;
    Submatrix w = {c.type, count, c.columns, count, block.spare};
    blas_accumulate(blas, w, 1, block.v, true, c, false, 0);
    blas_solve(blas, (Triangle){.upper = true, .adjoint = adjoint}, block.s, w);
    blas_accumulate(blas, c, -1, block.v, false, w, false, 1);
}

size_t reflectors_workspace(dim_t rows, dim_t columns, dim_t count) {
    dim_t width = MINIMUM(count, WIDEST_BLOCK);
    return (size_t)(width * (rows + width + columns));
}

// Making a block costs as much as applying it to half as many columns as it has.
static int block_width(int columns) {
    return MAXIMUM(MINIMUM(columns / 32 * 8, WIDEST_BLOCK), NARROWEST_BLOCK / 2);
}

void reflectors_apply(Blas blas, Submatrix packed, const void *tau, bool adjoint, Submatrix c,
                      void *work) {
    int width = block_width(c.columns), blocks = DIVIDE_UP(packed.columns, width);
    for (int step = 0; step < blocks; step++) {
        int first = (adjoint ? step : blocks - 1 - step) * width;
        reflect(blas, unpack(blas, packed, tau, first, width, work), adjoint,
                submatrix_from(c, first, 0));
    }
}

// From the last block back, each changes only what lies below and to the right of its corner.
void reflectors_form(Blas blas, Submatrix a, int count, const void *tau, void *work) {
    if (a.rows <= NARROWEST_BLOCK) {
        (void)EITHER(a.type, orgqr, ungqr, a.rows, a.columns, count, a.at, a.pitch, tau, work,
                     a.columns);
        return;
    }
    int width = block_width(a.columns), end = a.columns;
    for (int first = (count - 1) / width * width; first >= 0; end = first, first -= width) {
        Block block = unpack(blas, submatrix_columns(a, 0, count), tau, first, width, work);
        for (int j = first; j < end; j++) {
            memset(address(a, 0, j), 0, (size_t)a.rows * (size_t)type_size(a.type));
            store(a, j, j, 1);
        }
        reflect(blas, block, false, submatrix_from(a, first, first));
    }
}

void reflectors_factor(Blas blas, Submatrix a, void *tau, void *work) {
    if (MINIMUM(a.rows, a.columns) <= NARROWEST_BLOCK) {
        (void)EITHER(a.type, geqr2, geqr2, a.rows, a.columns, a.at, a.pitch, tau, work);
        return;
    }
    int steps = MINIMUM(a.rows, a.columns), width = MINIMUM(ROUND_UP(steps / 2, 8), WIDEST_BLOCK);
    for (int first = 0; first < steps; first += width) {
        Submatrix rest = submatrix_from(a, first, first);
        Submatrix panel = submatrix_columns(rest, 0, MINIMUM(width, steps - first));
        void *factors = (char *)tau + (dim_t)first * type_size(a.type);
        reflectors_factor(blas, panel, factors, work);
        if (rest.columns > panel.columns) {
            reflect(blas, unpack(blas, panel, factors, 0, width, work), true,
                    submatrix_from(rest, 0, panel.columns));
        }
    }
}
