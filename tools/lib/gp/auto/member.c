#include "gp/auto/member.h"

#include "numeric/array.h"

VecchiaSizes sizes_for(size_t rows) {
    return rows > LARGEST_EXACT
               ? (VecchiaSizes){.inducing = 400, .conditioning = 15, .neighbors = 47}
               : (VecchiaSizes){0};
}

Status member_fit(Member *member, const TrainRows *train, RowList list, VecchiaSizes sizes,
                  GpNeed need) {
    const AutoPrior *prior = &member->prior;
    const size_t n = list.rows ? list.count : train->n, p = train->knots.p;
    size_t *rows = list.rows ? COPY(size_t, list.rows, n) : first_numbers(n);
    member->posterior =
        (Posterior){.train = {.kernel = kernel_copy(&prior->kernel),
                              .n = n,
                              .p = p,
                              .outputs = train->outputs,
                              .x = train_rows_warped(train, prior->heights, rows, n),
                              .y = gather(train->y, train->outputs, rows, n),
                              .noise = prior->noise,
                              .weight = gather(train->weight, 1, rows, n),
                              .group = train->group ? gather_counts(train->group, rows, n) : NULL,
                              .group_variance = prior->group_variance},
                    .sizes = sizes,
                    .metric = auto_prior_metric(prior, p)};
    FREE(rows);
    return posterior_fit(&member->posterior, need);
}

void member_free(Member *member) {
    posterior_free(&member->posterior);
    auto_prior_free(&member->prior);
}

Predictive member_predict(const Member *member, const Knots *knots, const double *places,
                          size_t rows, GpNeed need) {
    double *x = warp(knots, member->prior.heights, places, rows);
    const Predictive predictive = posterior_predict(&member->posterior, x, rows, need);
    FREE(x);
    return predictive;
}

double *member_rough_means(const Member *member, const Knots *knots, const double *x, size_t rows) {
    double *places = knots_places(knots, x, rows);
    double *means = member_predict(member, knots, places, rows, NEED_ROUGH_MEANS).mean;
    FREE(places);
    return means;
}
