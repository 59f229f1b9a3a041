#include "solve/dual.h"

#include "base/memory.h"
#include "numeric/array.h"

Dual dual_new(const Data *data, double cost, double epsilon, double offset) {
    const size_t n = data->n;
    const Dual dual = {.n = n,
                       .p = data->p,
                       .epsilon = epsilon,
                       .x = COPY(double, data->x, n * data->p),
                       .lower = NEW(double, n),
                       .upper = NEW(double, n),
                       .beta = NEW(double, n),
                       .residual = NEW(double, n)};
    for (size_t i = 0; i < n; i++) {
        const double bound = cost * data->weight[i];
        dual.lower[i] = data->classes && data->y[i] > 0 ? 0 : -bound;
        dual.upper[i] = data->classes && data->y[i] < 0 ? 0 : bound;
        dual.residual[i] = data->y[i] - offset;
    }
    return dual;
}

Dual dual_subset(const Dual *dual, const size_t *rows, size_t count) {
    return (Dual){.n = count,
                  .p = dual->p,
                  .epsilon = dual->epsilon,
                  .x = gather(dual->x, dual->p, rows, count),
                  .lower = gather(dual->lower, 1, rows, count),
                  .upper = gather(dual->upper, 1, rows, count),
                  .beta = gather(dual->beta, 1, rows, count),
                  .residual = gather(dual->residual, 1, rows, count)};
}

void dual_free(Dual *dual) {
    free(dual->x);
    free(dual->lower);
    free(dual->upper);
    free(dual->beta);
    free(dual->residual);
}

double dual_move_pair(Dual *dual, size_t i, size_t j, double wanted) {
    double *beta = dual->beta;
    const double top = beta[i] < 0 ? 0 : dual->upper[i], bottom = beta[j] > 0 ? 0 : dual->lower[j];
    const double room_i = top - beta[i], room_j = beta[j] - bottom;
    const double step = fmin(wanted, fmin(room_i, room_j));
    beta[i] = step == room_i ? top : beta[i] + step;
    beta[j] = step == room_j ? bottom : beta[j] - step;
    return step;
}
