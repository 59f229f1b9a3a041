#include "gp/auto/member.h"

#include "base/memory.h"

#include <stdlib.h>

static Observed observed_by(const Member *m, const Sample *s) {
    return (Observed){.kernel = &m->prior.kernel,
                      .noise = m->prior.noise,
                      .n = s->n,
                      .p = s->knots.p,
                      .outputs = s->outputs,
                      .x = m->x,
                      .y = s->y,
                      .weight = s->weight,
                      .effects = {s->group, m->prior.group_variance}};
}

Status member_condition(Member *m, const Sample *s, VecchiaSizes sizes, bool keeps_variance) {
    m->x = warp(&s->knots, m->prior.heights, s->places, s->n);
    const Observed observed = observed_by(m, s);
    if (sizes.neighbors == 0)
        return exact_fit(&observed, keeps_variance, &m->exact);
    double *scale = auto_prior_metric(&m->prior, s->knots.p);
    m->vecchia = vecchia_fit(&observed, scale, sizes);
    FREE(scale);
    return SUCCESS;
}

void member_drop_variance(Member *m) {
    exact_drop_factor(&m->exact);
}

void member_free_posterior(Member *m) {
    vecchia_free(m->vecchia);
    posterior_free(&m->exact);
    FREE(m->x);
}

void member_free(Member *m) {
    member_free_posterior(m);
    auto_prior_free(&m->prior);
}

Forecast member_predict(const Member *m, const Sample *s, const double *places, size_t rows,
                        bool wants_variance) {
    double *x = warp(&s->knots, m->prior.heights, places, rows);
    const Forecast forecast = m->vecchia ? vecchia_predict(m->vecchia, x, rows)
                                         : exact_predict(&m->exact, x, rows, wants_variance);
    FREE(x);
    return forecast;
}

double *member_rough_means(const Member *m, const Sample *s, const double *places, size_t rows) {
    double *x = warp(&s->knots, m->prior.heights, places, rows);
    double *means = m->vecchia ? vecchia_rough_means(m->vecchia, x, rows)
                               : exact_predict(&m->exact, x, rows, false).mean;
    FREE(x);
    return means;
}

Forecast member_leave_out(const Member *m, const Sample *s, const size_t *rows, size_t count) {
    const Observed observed = observed_by(m, s);
    return m->vecchia ? vecchia_leave_out(m->vecchia, rows, count)
                      : exact_leave_out(&m->exact, &observed, rows, count);
}
