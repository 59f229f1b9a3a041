#include "gp/posterior.h"

Status posterior_fit(Posterior *posterior, GpNeed need) {
    if (!is_vecchia(posterior))
        return exact_fit(&posterior->train, &posterior->exact, need);
    if (posterior->exact.alpha && need < NEED_VARIANCES) {
        vecchia_free(posterior->vecchia);
        posterior->vecchia = NULL;
    } else if (!posterior->vecchia && posterior->digest.order) {
        posterior->vecchia = vecchia_restore(&posterior->train, posterior->metric, posterior->sizes,
                                             &posterior->digest);
    } else if (!posterior->vecchia) {
        posterior->vecchia = vecchia_new(&posterior->train, posterior->metric, posterior->sizes);
        vecchia_fit(posterior->vecchia);
    }
    return SUCCESS;
}

void posterior_free(Posterior *posterior) {
    vecchia_free(posterior->vecchia);
    vecchia_digest_free(&posterior->digest);
    exact_free(&posterior->exact);
    FREE(posterior->metric);
    training_set_free(&posterior->train);
}

Predictive posterior_predict(const Posterior *posterior, const double *x, size_t rows,
                             GpNeed need) {
    if (!is_vecchia(posterior))
        return exact_predict(&posterior->train, &posterior->exact, x, rows, need);
    if (!posterior->exact.alpha)
        return vecchia_predict(posterior->vecchia, x, rows, need);
    Predictive predictive =
        exact_predict(&posterior->train, &posterior->exact, x, rows, NEED_MEANS);
    if (need >= NEED_VARIANCES) {
        const Predictive approximate = vecchia_predict(posterior->vecchia, x, rows, need);
        predictive.variance = approximate.variance;
        FREE(approximate.mean);
    }
    return predictive;
}

Predictive posterior_leave_out(const Posterior *posterior, const size_t *rows, size_t count) {
    return is_vecchia(posterior)
               ? vecchia_leave_out(posterior->vecchia, rows, count)
               : exact_leave_out(&posterior->train, &posterior->exact, rows, count);
}
