#include "gp/auto/member.h"

#include "gp/single.h"
#include "numeric/array.h"

PosteriorSizes sizes_for(size_t rows, VecchiaSizes vecchia) {
    return (PosteriorSizes){.vecchia = rows > LARGEST_DOUBLE ? vecchia : (VecchiaSizes){0},
                            .has_exact_means = rows <= LARGEST_SINGLE};
}

static TrainingSet training_set_of(const AutoPrior *prior, const TrainRows *train, RowList list) {
    const size_t n = list.rows ? list.count : train->n;
    size_t *rows = list.rows ? COPY(size_t, list.rows, n) : first_numbers(n);
    double *places = gather(train->places, train->knots.p, rows, n);
    const TrainingSet set = {.kernel = kernel_copy(&prior->kernel),
                             .n = n,
                             .p = train->knots.p,
                             .outputs = train->outputs,
                             .x = auto_prior_inputs(prior, &train->knots, places, n),
                             .y = gather(train->y, train->outputs, rows, n),
                             .noise = prior->noise,
                             .weight = gather(train->weight, 1, rows, n),
                             .group = gather_counts(train->group, rows, n),
                             .group_variance = prior->group_variance};
    FREE(places);
    FREE(rows);
    return set;
}

Status member_fit(Member *member, const TrainRows *train, RowList list, PosteriorSizes sizes,
                  RowList tested, Predictive *left_out) {
    Posterior *posterior = &member->posterior;
    posterior->train = training_set_of(&member->prior, train, list);
    posterior->sizes = sizes.vecchia;
    posterior->metric = auto_prior_metric(&member->prior, train->knots.p);
    if (sizes.has_exact_means && is_vecchia(posterior) && !posterior->exact.alpha) {
        if (tested.count > 0)
            left_out->mean = NEW(double, tested.count * train->outputs);
        return single_solve(&posterior->train, tested.rows, tested.count, &posterior->exact,
                            tested.count > 0 ? left_out->mean : NULL);
    }
    const Status status = posterior_fit(posterior, tested.count > 0 ? NEED_LEAVE_OUT : NEED_MEANS);
    if (!status.failed && tested.count > 0)
        *left_out = posterior_leave_out(posterior, tested.rows, tested.count);
    return status;
}

void member_store(Archive *file, Member *member, const TrainRows *train, Style style) {
    auto_prior_store(file, &member->prior, &train->knots, style, train->group != NULL);
    bool is_solved = member->posterior.exact.alpha != NULL;
    store_optional_flag(file, "solved", &is_solved);
    if (is_solved)
        store_numbers(file, "alpha", &member->posterior.exact.alpha, train->outputs, train->n);
    Posterior *posterior = &member->posterior;
    bool has_digest = posterior->vecchia != NULL;
    store_optional_flag(file, "conditioned", &has_digest);
    if (!has_digest)
        return;
    VecchiaDigest live = file->is_loading ? (VecchiaDigest){0} : vecchia_digest(posterior->vecchia);
    vecchia_digest_store(file, file->is_loading ? &posterior->digest : &live, train->n,
                         train->outputs);
    vecchia_digest_free(&live);
}

void member_free(Member *member) {
    posterior_free(&member->posterior);
    auto_prior_free(&member->prior);
}

Predictive member_predict(const Member *member, const Knots *knots, const double *places,
                          size_t rows, GpNeed need) {
    double *x = auto_prior_inputs(&member->prior, knots, places, rows);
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
