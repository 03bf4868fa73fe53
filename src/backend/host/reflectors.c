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
    Submatrix v, s; // for reflectors in rows, v is V^H
    void *spare;    // the workspace after them
} Block;

// Finishes a block whose vectors have been copied, with zeros before their first elements.
static Block complete(Blas blas, Submatrix v, bool by_rows, const void *tau, int first) {
    af_dtype type = v.type;
    int count = by_rows ? v.rows : v.columns;
    Submatrix s = {type, count, count, count, address(v, 0, v.columns)};
    double complex factors[WIDEST_BLOCK];
    for (int j = 0; j < count; j++) {
        const char *factor = (const char *)tau + (dim_t)(first + j) * type_size(type);
        af_cdouble z = scalar_to_complex(type, scalar_load(type, factor));
        factors[j] = z.real + z.imag * I;
        store(v, j, j, factors[j] != 0); // a reflector that does nothing has only zeros after it
    }
    blas_accumulate(blas, s, 1, v, !by_rows, v, by_rows, 0);
    for (int j = 0; j < count; j++) store(s, j, j, factors[j] == 0 ? 1 : 1 / factors[j]);
    return (Block){v, s, address(s, 0, count)};
}

static Block unpack(Blas blas, Submatrix packed, const void *tau, int first, int width,
                    void *work) {
    packed = submatrix_columns(submatrix_from(packed, first, first), 0, width);
    size_t size = (size_t)type_size(packed.type);
    Submatrix v = {packed.type, packed.rows, packed.columns, packed.rows, work};
    for (int j = 0; j < v.columns; j++) {
        memset(address(v, 0, j), 0, j * size);
        memcpy(address(v, j, j), address(packed, j, j), (v.rows - j) * size);
    }
    return complete(blas, v, false, tau, first);
}

static Block unpack_rows(Blas blas, Submatrix packed, const void *tau, int first, int width,
                         void *work) {
    packed = submatrix_rows(submatrix_from(packed, first, first), 0, width);
    size_t size = (size_t)type_size(packed.type);
    Submatrix v = {packed.type, packed.rows, packed.columns, packed.rows, work};
    for (int j = 0; j < v.columns; j++) {
        int above = MINIMUM(j, v.rows);
        memcpy(address(v, 0, j), address(packed, 0, j), above * size);
        memset(address(v, above, j), 0, (v.rows - above) * size);
    }
    return complete(blas, v, true, tau, first);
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

void reflectors_apply_to_rows(Blas blas, Submatrix packed, const void *tau, Submatrix c,
                              void *work) {
    int width = block_width(c.rows);
    for (int first = (packed.rows - 1) / width * width; first >= 0; first -= width) {
        Block block = unpack_rows(blas, packed, tau, first, width, work);
        Submatrix rest = submatrix_from(c, 0, first);
        Submatrix w = {c.type, c.rows, block.s.rows, c.rows, block.spare};
        blas_accumulate(blas, w, 1, rest, false, block.v, true, 0);
        blas_solve(blas, (Triangle){.upper = true, .by_rows = true}, block.s, w);
        blas_accumulate(blas, rest, -1, w, false, block.v, false, 1);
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
