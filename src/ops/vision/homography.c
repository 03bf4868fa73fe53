// Homographies by RANSAC (Fischler and Bolles, 1981) or the least median of squares (Rousseeuw,
// 1984), and then by least squares over the inliers. Each trial depends on those before it and the
// points are few, so the host does it all, in double precision.
#include "ops/vision/homography.h"

#include <float.h>
#include <math.h>

#include "ops/core/layout.h"
#include "ops/vision/minstd.h"

enum {
    SAMPLE = 4,
    UNKNOWNS = 8,
    BLOCK = 32,         // matches that are scored before a trial may be given up
    MOST_DRAWS = 20000, // in search of a first sample in general position
    MOST_STEPS = 20,    // of the refinement
};

static const double confidence = 0.9999; // that some sample has only inliers

typedef struct {
    dim_t count;
    const double *x, *y, *u, *v;
    double *errors; // squared, under the homography that was last scored
} Matches;

static Homography composed(const Homography *a, const Homography *b) {
    Homography product = {{{0}}};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            for (int k = 0; k < 3; k++) product.rows[i][j] += a->rows[i][k] * b->rows[k][j];
        }
    }
    return product;
}

// The inverse, but for a factor.
static Homography adjugate(const Homography *h) {
    Homography out;
    for (int i = 0; i < 3; i++) {
        const double *a = h->rows[(i + 1) % 3], *b = h->rows[(i + 2) % 3];
        for (int j = 0; j < 3; j++)
            out.rows[j][i] = a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
    }
    return out;
}

static Homography normalised(Homography h) {
    double last = h.rows[2][2];
    for (int k = 0; k < 9 && last != 0; k++) h.rows[k / 3][k % 3] /= last;
    return h;
}

// Samples

// Takes the projective basis to four points, or gives false if three are on a line but for
// rounding. *turns receives a bit for the sense of each triangle.
static bool from_basis(Homography *h, int *turns, const double *x, const double *y,
                       const dim_t *sample) {
    *turns = 0;
    for (int k = 0; k < SAMPLE; k++) {
        dim_t a = sample[(k + 1) % SAMPLE], b = sample[(k + 2) % SAMPLE],
              c = sample[(k + 3) % SAMPLE];
        double bx = x[b] - x[a], by = y[b] - y[a], cx = x[c] - x[a], cy = y[c] - y[a];
        double area = bx * cy - by * cx;
        if (!(fabs(area) > 1e-4 * (bx * bx + by * by + cx * cx + cy * cy))) return false;
        *turns |= (area > 0) << k;
        if (k == 3) break;
        double weight = k % 2 ? -area : area;
        h->rows[0][k] = weight * x[sample[k]];
        h->rows[1][k] = weight * y[sample[k]];
        h->rows[2][k] = weight;
    }
    return true;
}

// The homography of four matches at random. No camera sees four points with some of their
// triangles reversed and some not, so that is a last resort.
static bool draw(Homography *h, const Matches *m, uint64_t *state, bool takes_twisted) {
    dim_t sample[SAMPLE];
    for (int k = 0; k < SAMPLE;) {
        sample[k] = minstd_below(state, m->count);
        int same = 0;
        while (sample[same] != sample[k]) same++;
        k += same == k;
    }
    Homography source, target;
    int before, after;
    if (!from_basis(&source, &before, m->x, m->y, sample) ||
        !from_basis(&target, &after, m->u, m->v, sample))
        return false;
    if (!takes_twisted && before != after && (before ^ after) != 15) return false;
    source = adjugate(&source);
    *h = composed(&target, &source);
    return true;
}

// Scores

// Fills in the errors and counts those within the limit, unless it finds that there will be fewer
// than `needed`.
static dim_t count_within(const Matches *m, Homography h, double limit, dim_t needed) {
    const double *x = m->x, *y = m->y, *u = m->u, *v = m->v;
    double *errors = m->errors, within = 0;
    for (dim_t first = 0; first < m->count && (dim_t)within + m->count - first >= needed;
         first += BLOCK) {
        dim_t end = MINIMUM(first + BLOCK, m->count);
#pragma omp simd reduction(+ : within)
        for (dim_t i = first; i < end; i++) {
            double factor = 1 / (h.rows[2][0] * x[i] + h.rows[2][1] * y[i] + h.rows[2][2]);
            double du = (h.rows[0][0] * x[i] + h.rows[0][1] * y[i] + h.rows[0][2]) * factor - u[i];
            double dv = (h.rows[1][0] * x[i] + h.rows[1][1] * y[i] + h.rows[1][2]) * factor - v[i];
            double error = du * du + dv * dv;
            errors[i] = error = error < DBL_MAX ? error : DBL_MAX;
            within += error <= limit ? 1.0 : 0.0;
        }
    }
    return (dim_t)within;
}

// Hoare's selection, which reorders the values.
static double value_of_rank(double *values, dim_t count, dim_t rank) {
    for (dim_t low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        dim_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot) i++;
            while (pivot < values[j]) j--;
            if (i > j) break;
            double swapped = values[i];
            values[i++] = values[j];
            values[j--] = swapped;
        }
        if (j < rank) low = i;
        if (rank < i) high = j;
    }
    return values[rank];
}

static double trials_for(double inlier_share) {
    return log1p(-confidence) / log1p(-pow(inlier_share, SAMPLE));
}

// The best sample's homography. For the least median of squares, *limit receives the squared error
// up to which a match is an inlier; for RANSAC it is given.
static bool search(Homography *best, const Matches *m, bool by_median, double *limit,
                   dim_t iterations) {
    // The sample itself fits exactly, so the median is taken among the rest.
    dim_t needed = by_median ? (m->count + SAMPLE + 1) / 2 : 0;
    double trials = trials_for(0.5), median = INFINITY;
    uint64_t state = 1;
    bool found = false;
    for (dim_t trial = 0, draws = 0;
         found ? trial < iterations && (double)trial < trials : draws < MOST_DRAWS;
         draws++, trial += found) {
        Homography h;
        if (!draw(&h, m, &state, !found && draws >= MOST_DRAWS / 2)) continue;
        dim_t within = count_within(m, h, by_median ? median : *limit, needed);
        if (found && within < needed) continue;
        *best = h, found = true;
        if (by_median) {
            median = value_of_rank(m->errors, m->count, needed - 1);
        } else {
            needed = within + 1;
            trials = trials_for((double)MAXIMUM(within, SAMPLE) / (double)m->count);
        }
    }
    if (by_median) {
        double deviations = 2.5 * 1.4826 * (1 + 5 / fmax((double)(m->count - SAMPLE), 1));
        *limit = fmin(fmax(deviations * deviations * median, 1e-6), DBL_MAX / 2);
    }
    return found;
}

// Least squares

// Hartley's conditioning: moves the inliers' centroid to the origin, and scales them to about 1.
static Homography conditioner(const Matches *m, const double *x, const double *y, double limit) {
    double count = 0, mean_x = 0, mean_y = 0, spread = 0;
    for (dim_t i = 0; i < m->count; i++) {
        if (m->errors[i] <= limit) count++, mean_x += x[i], mean_y += y[i];
    }
    mean_x /= count, mean_y /= count;
    for (dim_t i = 0; i < m->count; i++) {
        if (m->errors[i] <= limit) spread += fabs(x[i] - mean_x) + fabs(y[i] - mean_y);
    }
    double scale = count / spread;
    return (Homography){{{scale, 0, -scale * mean_x}, {0, scale, -scale * mean_y}, {0, 0, 1}}};
}

// Gaussian elimination of normal equations, given their upper triangle and last column. The
// solution takes the place of that column.
static void solve_normal(double equations[UNKNOWNS][UNKNOWNS + 1]) {
    for (int k = 0; k < UNKNOWNS; k++) {
        for (int i = k + 1; i < UNKNOWNS; i++) {
            double factor = equations[k][i] / equations[k][k];
            for (int j = i; j <= UNKNOWNS; j++) equations[i][j] -= factor * equations[k][j];
        }
    }
    for (int k = UNKNOWNS - 1; k >= 0; k--) {
        equations[k][UNKNOWNS] /= equations[k][k];
        for (int i = 0; i < k; i++)
            equations[i][UNKNOWNS] -= equations[i][k] * equations[k][UNKNOWNS];
    }
}

// One step of Gauss-Newton on the inliers' distances in the target.
static Homography stepped(const Matches *m, const Homography *from, double limit) {
    Homography in = conditioner(m, m->x, m->y, limit), out = conditioner(m, m->u, m->v, limit);
    Homography back = adjugate(&in), h = composed(from, &back);
    h = normalised(composed(&out, &h));
    double equations[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (dim_t i = 0; i < m->count; i++) {
        if (m->errors[i] > limit) continue;
        double x = in.rows[0][0] * m->x[i] + in.rows[0][2];
        double y = in.rows[1][1] * m->y[i] + in.rows[1][2];
        double w = 1 / (h.rows[2][0] * x + h.rows[2][1] * y + 1), targets[] = {m->u[i], m->v[i]};
        x *= w, y *= w;
#pragma GCC unroll 2
        for (int d = 0; d < 2; d++) {
            double at = h.rows[d][0] * x + h.rows[d][1] * y + h.rows[d][2] * w;
            double residual = out.rows[d][d] * targets[d] + out.rows[d][2] - at;
            // The derivatives that are not zero, and where they go.
            const double terms[] = {x, y, w, -at * x, -at * y, residual};
            const int places[] = {3 * d, 3 * d + 1, 3 * d + 2, 6, 7, UNKNOWNS};
#pragma GCC unroll 5
            for (int a = 0; a < 5; a++) {
#pragma GCC unroll 6
                for (int b = a; b < 6; b++) equations[places[a]][places[b]] += terms[a] * terms[b];
            }
        }
    }
    solve_normal(equations);
    for (int k = 0; k < UNKNOWNS; k++) h.rows[k / 3][k % 3] += equations[k][UNKNOWNS];
    back = adjugate(&out);
    h = composed(&h, &in);
    return composed(&back, &h);
}

// The sum of the squared errors, each counted up to the limit.
static double truncated_cost(const Matches *m, const Homography *h, double limit) {
    count_within(m, *h, limit, 0);
    double cost = 0;
    for (dim_t i = 0; i < m->count; i++) cost += MINIMUM(m->errors[i], limit);
    return cost;
}

// Each step takes the inliers anew.
static Homography refined(const Matches *m, Homography h, double limit) {
    double cost = truncated_cost(m, &h, limit);
    for (int step = 0; step < MOST_STEPS; step++) {
        Homography next = stepped(m, &h, limit);
        double next_cost = truncated_cost(m, &next, limit), gain = cost - next_cost;
        if (gain > 0) h = next, cost = next_cost;
        if (!(gain > 1e-6 * cost)) break;
    }
    return h;
}

// Those that are finite.
static Matches download_matches(Call *call, Array *const coordinates[4]) {
    dim_t count = array_elements(coordinates[0]), kept = 0;
    const void *given[4];
    for (int k = 0; k < 4; k++) given[k] = download_scratch(call, coordinates[k]);
    double *to = call_scratch(call, 5 * (size_t)count * sizeof *to);
    if (call->error) return (Matches){0};
    for (dim_t i = 0; i < count; i++) {
        bool finite = true;
        for (int k = 0; k < 4; k++) {
            af_dtype type = coordinates[k]->type;
            double value =
                type == f32 ? ((const float *)given[k])[i] : scalar_at(type, given[k], i).real;
            to[k * count + kept] = value;
            finite &= isfinite(value) != 0;
        }
        kept += finite;
    }
    return (Matches){kept, to, to + count, to + 2 * count, to + 3 * count, to + 4 * count};
}

Homography estimate_homography(Call *call, Array *const coordinates[4], af_homography_type method,
                               double threshold, dim_t iterations, dim_t *inliers) {
    Matches m = download_matches(call, coordinates);
    Homography h = {{{0}}};
    double limit = threshold * threshold;
    if (!REQUIRE(call,
                 m.count >= SAMPLE &&
                     search(&h, &m, method == AF_HOMOGRAPHY_LMEDS, &limit, iterations),
                 AF_ERR_ARG,
                 "the %lld points are collinear, coincident or not finite; a homography needs four "
                 "of which no three are on a line, in both pictures",
                 array_elements(coordinates[0])))
        return h;
    h = normalised(refined(&m, h, limit));
    *inliers = count_within(&m, h, limit, 0);
    return h;
}
