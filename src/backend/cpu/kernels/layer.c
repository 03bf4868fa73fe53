// A convolutional layer without unwrapping, a band of the result's columns at a time.
//
// The band's part of the signal is copied, with its padding, into planes that are split by stride,
// so that each tap reads consecutive elements for consecutive windows. A band is then one long
// line, in which a few results at the end of each column are thrown away.
#include <string.h>

#include "backend/cpu/kernels/overrides.h"
#include "backend/cpu/scratch.h"
#include "backend/cpu/simd/taps.h"
#include "backend/host/pool.h"
#include "base/type.h"

enum { BAND_BYTES = 192 << 10, MOST_BAND_LENGTH = 1024, TASKS_PER_THREAD = 4, FREE_REACH = 16 };

// Tap k reads plane k % planes, `shift` elements further on for each k / planes.
typedef struct {
    dim_t planes, shift;
    dim_t reach; // of the last tap
} Split;

typedef struct {
    const Layer *layer;
    const TapLoops *loops;
    dim_t size;
    Split split[2];
    dim_t overlap;       // the zeros that end one staged column and start the next
    dim_t pitch, plane;  // of the staged signal, in elements
    dim_t band, bands;   // the columns in each, and how many an image has
    dim_t share, shares; // the filters of one task, and the tasks for one band
    dim_t terms, *offsets;
    dim_t result_bytes;
} Job;

static Split split_of(const Windows *w) {
    dim_t planes = 1;
    while (planes < w->taps && planes * w->dilation % w->stride) planes++;
    dim_t shift = planes * w->dilation / w->stride;
    return (Split){planes, shift, (w->taps - 1) / planes * shift};
}

static dim_t overlap_of(const Windows *w, dim_t reach) {
    dim_t zeros_after = w->count + reach - w->padding - w->length;
    return w->stride > 1 ? 0 : MAXIMUM(MINIMUM(MINIMUM(w->padding, zeros_after), reach), 0);
}

// Copies every stride-th element of a column from `first` on, with zeros for those outside it.
static void stage_column(const Job *job, char *to, const char *column, dim_t first) {
    const Windows *w = &job->layer->along[0];
    dim_t size = job->size, stride = w->stride;
    dim_t begin = MINIMUM(first < 0 ? DIVIDE_UP(-first, stride) : 0, job->pitch);
    dim_t end = first < w->length ? MINIMUM(DIVIDE_UP(w->length - first, stride), job->pitch) : 0;
    memset(to, 0, (size_t)(job->pitch * size));
    if (begin >= end) return;
    if (stride == 1) {
        memcpy(to + begin * size, column + (first + begin) * size, (size_t)((end - begin) * size));
    } else if (size == sizeof(float)) {
        for (dim_t i = begin; i < end; i++)
            ((float *)to)[i] = ((const float *)column)[first + i * stride];
    } else {
        for (dim_t i = begin; i < end; i++)
            ((double *)to)[i] = ((const double *)column)[first + i * stride];
    }
}

static void stage(const Job *job, char *staged, dim_t image, dim_t first, dim_t columns) {
    const Layer *layer = job->layer;
    const Windows *down = &layer->along[0], *across = &layer->along[1];
    dim_t planes = job->split[0].planes * job->split[1].planes, size = job->size;
    for (dim_t p = 0; p < layer->channels * planes; p++) {
        dim_t channel = image * layer->channels + p / planes;
        dim_t row = p % job->split[0].planes * down->dilation - down->padding;
        dim_t column = p % planes / job->split[0].planes * across->dilation - across->padding +
                       first * across->stride;
        char *to = staged + p * job->plane * size;
        for (dim_t y = 0; y < columns + job->split[1].reach; y++) {
            if (column >= 0 && column < across->length) {
                dim_t offset =
                    layer->signal.offset + (channel * across->length + column) * down->length;
                stage_column(job, to, (char *)layer->signal.buffer->memory + offset * size, row);
            } else {
                memset(to, 0, (size_t)(job->pitch * size));
            }
            to += job->pitch * size;
            column += across->stride;
        }
        memset(to, 0, (size_t)(job->overlap * size));
    }
}

static void convolve_band(const void *context, dim_t item, void *scratch) {
    const Job *job = context;
    const Layer *layer = job->layer;
    dim_t size = job->size, width = layer->along[0].count, height = layer->along[1].count;
    dim_t image = item / job->shares / job->bands,
          first = item / job->shares % job->bands * job->band;
    dim_t columns = MINIMUM(job->band, height - first);
    dim_t step = job->loops->vector_bytes / size;
    dim_t length = MAXIMUM(ROUND_UP((columns - 1) * job->pitch + width, step), 2 * step);
    char *results = scratch, *staged = results + job->result_bytes;
    stage(job, staged, image, first, columns);

    const char *weights = (char *)layer->filter.buffer->memory + layer->filter.offset * size;
    char *out = (char *)layer->out.buffer->memory + layer->out.offset * size;
    dim_t begin = item % job->shares * job->share;
    Band band = {length, job->terms, MINIMUM(job->share, layer->filters - begin), job->offsets,
                 weights + begin * job->terms * size};
    job->loops->layer[layer->type](&band, results, staged);
    for (dim_t f = 0; f < band.filters; f++) {
        char *to = out + ((image * layer->filters + begin + f) * height + first) * width * size;
        for (dim_t y = 0; y < columns; y++) {
            memcpy(to + y * width * size, results + (f * length + y * job->pitch) * size,
                   (size_t)(width * size));
        }
    }
}

// In the order of a filter's elements, which are flipped.
static void list_offsets(const Job *job) {
    const Split *down = &job->split[0], *across = &job->split[1];
    dim_t *offset = job->offsets;
    for (dim_t channel = 0; channel < job->layer->channels; channel++) {
        for (dim_t y = job->layer->along[1].taps - 1; y >= 0; y--) {
            for (dim_t x = job->layer->along[0].taps - 1; x >= 0; x--) {
                dim_t plane = (channel * across->planes + y % across->planes) * down->planes +
                              x % down->planes;
                *offset++ = plane * job->plane + y / across->planes * across->shift * job->pitch +
                            x / down->planes * down->shift;
            }
        }
    }
}

bool convolve_layer_in_bands(Call *call, const Layer *layer) {
    dim_t size = type_size(layer->type), height = layer->along[1].count;
    Job job = {layer,
               ISA_CHOSEN(TapLoops, tap_loops),
               size,
               {split_of(&layer->along[0]), split_of(&layer->along[1])}};
    // Where a filter is large beside the result, most of the work would be thrown away.
    for (int d = 0; d < 2; d++) {
        if (job.split[d].reach > layer->along[d].count + FREE_REACH) return false;
    }
    dim_t planes = layer->channels * job.split[0].planes * job.split[1].planes;
    job.overlap = overlap_of(&layer->along[0], job.split[0].reach);
    job.pitch = layer->along[0].count + job.split[0].reach - job.overlap;
    dim_t most = MINIMUM(BAND_BYTES / (planes * size), MOST_BAND_LENGTH) / job.pitch;
    job.bands = DIVIDE_UP(height, MAXIMUM(most, MAXIMUM(job.split[1].reach, 1)));
    job.band = DIVIDE_UP(height, job.bands);
    job.bands = DIVIDE_UP(height, job.band);
    dim_t plane_bytes = ((job.band + job.split[1].reach) * job.pitch + job.overlap) * size;
    job.plane = (ROUND_UP(plane_bytes, SCRATCH_ALIGNMENT) | SCRATCH_ALIGNMENT) / size;
    dim_t bands = job.bands * layer->images;
    dim_t shares = DIVIDE_UP((dim_t)pool_threads() * TASKS_PER_THREAD, bands);
    dim_t line_bytes = job.band * job.pitch * size + 2 * (dim_t)job.loops->vector_bytes;
    shares = MAXIMUM(shares, DIVIDE_UP(layer->filters * line_bytes, BAND_BYTES));
    job.share = ROUND_UP(DIVIDE_UP(layer->filters, shares), LAYER_FILTERS);
    job.shares = DIVIDE_UP(layer->filters, job.share);
    job.result_bytes = ROUND_UP(job.share * line_bytes, SCRATCH_ALIGNMENT);
    job.terms = layer->along[0].taps * layer->along[1].taps * layer->channels;
    job.offsets = call_scratch(call, (size_t)job.terms * sizeof(dim_t));
    if (!job.offsets) return true;
    list_offsets(&job);
    parallel_with_scratch(
        call, bands * job.shares, job.band * job.pitch * job.terms * job.share / 8 + 1,
        (size_t)(job.result_bytes + planes * job.plane * size) + TAPS_SLACK, convolve_band, &job);
    return true;
}
