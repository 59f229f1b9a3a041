#include "kernel/float32.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

enum { PIECE = 2048 }; // centres in a sum of floats, before that is added to a double

static const double FARTHEST = 2e4; // γ‖x‖², past which too few digits are left

static Float32Points with_room(size_t count, size_t width) {
    return (Float32Points){count, width, NEW(float, count *width),
                           allocate_aligned(float32_padded(count) * width, sizeof(float))};
}

// A row is (x, −‖x‖²/2, 1), with x centred and scaled. Returns whether it is within FARTHEST.
static bool put_row(const Float32Points *points, size_t i, const double *x, const double *mean,
                    double scale) {
    const size_t dim = points->width - 2;
    float *row = points->rows + i * points->width;
    double norm = 0;
    for (size_t d = 0; d < dim; d++) {
        const double value = scale * (x[d] - mean[d]);
        row[d] = (float)(fabs(value) < FARTHEST ? value : FARTHEST);
        norm += square(row[d]);
    }
    row[dim] = (float)(-norm / 2);
    row[dim + 1] = 1;
    return norm <= 2 * M_LOG2E * FARTHEST;
}

// As a column, a point has its last two entries swapped.
static void put_column(const Float32Points *points, size_t i) {
    const size_t width = points->width;
    float *column = points->panels + i / FLOAT32_PANEL * FLOAT32_PANEL * width + i % FLOAT32_PANEL;
    const float *row = points->rows + i * width;
    for (size_t d = 0; d + 2 < width; d++)
        column[d * FLOAT32_PANEL] = row[d];
    column[(width - 2) * FLOAT32_PANEL] = row[width - 1];
    column[(width - 1) * FLOAT32_PANEL] = row[width - 2];
}

Float32Points float32_points_new(const Kernel *kernel, const double *x, size_t count, size_t dim) {
    if (!kernel_is_named(kernel) || kernel_sole_leaf(kernel)->kind != KERNEL_RBF ||
        kernel->parameter_count != 1)
        return (Float32Points){0};
    Float32Points points = with_room(count, dim + 2);
    const double scale = sqrt(2 * M_LOG2E * *kernel->parameters);
    double *mean = NEW(double, dim);
    for (size_t i = 0; i < count; i++)
        add_multiple(mean, 1 / (double)count, x + i * dim, dim);
    bool is_near = true;
    for (size_t i = 0; is_near && i < count; i++) {
        is_near = put_row(&points, i, x + i * dim, mean, scale);
        put_column(&points, i);
    }
    if (!is_near)
        float32_points_free(&points);
    FREE(mean);
    return points;
}

Float32Points float32_subset(const Float32Points *points, const size_t *rows, size_t count) {
    const Float32Points part = with_room(count, points->width);
    for (size_t k = 0; k < count; k++) {
        memcpy(part.rows + k * part.width, points->rows + rows[k] * part.width,
               part.width * sizeof(float));
        put_column(&part, k);
    }
    return part;
}

void float32_points_free(Float32Points *points) {
    FREE(points->rows);
    FREE(points->panels);
    *points = (Float32Points){0};
}

void float32_fill(const Float32Points *points, const size_t *rows, size_t count, float *out) {
    Float32Tile *tile = SIMD_PICK(float32_tile);
    if (count == 1) { // SMO asks for single rows so often that even an `if` clause costs
        tile(points, rows, 1, out);
        return;
    }
#pragma omp parallel for schedule(dynamic, 8) if (deserves_threads(count, points->count / 4))
    for (size_t k = 0; k < count; k += FLOAT32_ROWS)
        tile(points, rows + k, min_size(FLOAT32_ROWS, count - k),
             out + k * float32_padded(points->count));
}

void float32_product(const Float32Points *centers, const double *v, const Float32Points *points,
                     const size_t *rows, size_t count, double *out) {
    Float32Sum *add = SIMD_PICK(float32_sum);
    float *weights = allocate_aligned(float32_padded(centers->count), sizeof(float));
    for (size_t j = 0; j < centers->count; j++)
        weights[j] = (float)v[j];
#pragma omp parallel for schedule(dynamic) if (deserves_threads(centers->count, count / 4))
    for (size_t k = 0; k < count; k += FLOAT32_SUMS) {
        const float *row[FLOAT32_SUMS];
        for (size_t r = 0; r < FLOAT32_SUMS; r++)
            row[r] = points->rows + rows[min_size(k + r, count - 1)] * points->width;
        double sums[FLOAT32_SUMS] = {0};
        for (size_t j = 0; j < centers->count; j += PIECE)
            add(centers, j, min_size(j + PIECE, centers->count), weights, row, sums);
        for (size_t r = 0; r < min_size(FLOAT32_SUMS, count - k); r++)
            out[rows[k + r]] = sums[r];
    }
    FREE(weights);
}
