#include "pipeline/mixed_columns.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/quantile_columns.h"
#include "stage/conformal/conformal.h"
#include "stage/decide.h"

#include <gsl/gsl_cdf.h>

typedef struct {
    const Table *predicted;
    const Copies *copies;
    Table *mixed;
} Mixer;

static Mixture mixture_of(const Copies *copies, size_t row) {
    const size_t start = copies->starts[row];
    return (Mixture){copies->starts[row + 1] - start, copies->weight + start};
}

static void mix_means(const Mixer *mixer, const Column *column) {
    const Copies *copies = mixer->copies;
    double *means = NEW(double, copies->rows);
    for (size_t i = 0; i < copies->rows; i++)
        means[i] = mixture_mean(mixture_of(copies, i), column->numbers + copies->starts[i]);
    table_adopt_numbers(mixer->mixed, column->name, means);
}

// Mixes `column` by a rule of .pred and one other column.
static void mix_by(double (*rule)(Mixture, const double *, const double *), const Mixer *mixer,
                   const Column *column, const Column *pred, const Column *other) {
    const Copies *copies = mixer->copies;
    double *mixed = NEW(double, copies->rows);
    for (size_t i = 0; i < copies->rows; i++)
        mixed[i] = rule(mixture_of(copies, i), pred->numbers + copies->starts[i],
                        other->numbers + copies->starts[i]);
    table_adopt_numbers(mixer->mixed, column->name, mixed);
}

// With no probabilities, a copy's .pred is the share of the votes that its class won.
static double votes_for(const char *label, const Copies *copies, size_t row, const Column *class,
                        const Column *pred) {
    double votes = 0;
    for (size_t k = copies->starts[row]; k < copies->starts[row + 1]; k++)
        if (text_equals(cell(class, k), label))
            votes += copies->weight[k] * pred->numbers[k];
    return votes;
}

// Chooses the class with the greatest mixed probability, or else the most votes. That is its .pred.
static void mix_class(const Mixer *mixer, const char *learner, const Names *classes,
                      const Column *class, const Column *pred) {
    const size_t n = mixer->copies->rows;
    double *chosen = NEW(double, n), *greatest = filled(n, -INFINITY);
    for (size_t c = 0; c < classes->classes; c++) {
        char *role = text_format("prob=%s", classes->labels[c]);
        const Column *prob = prediction_column(mixer->mixed, learner, role);
        for (size_t i = 0; i < n; i++) {
            const double share = prob
                                     ? prob->numbers[i]
                                     : votes_for(classes->labels[c], mixer->copies, i, class, pred);
            chosen[i] = share > greatest[i] ? (double)c : chosen[i];
            greatest[i] = fmax(greatest[i], share);
        }
        FREE(role);
    }
    table_adopt_numbers(mixer->mixed, pred->name, greatest);
    table_put_labels(mixer->mixed, class->name, classes->labels, classes->classes, chosen);
    FREE(chosen);
}

static bool is_averaged(const Column *column, const char *learner) {
    return role_after(column, learner, "pred") || role_after(column, learner, "prob") ||
           role_after(column, learner, "score=") || role_after(column, learner, "term=") ||
           role_after(column, learner, "mean");
}

// `sds` has one for each copy.
static double *mixed_quantiles(const Mixer *mixer, const Column *column, const double *sds,
                               double level) {
    const Copies *copies = mixer->copies;
    double *mixed = NEW(double, copies->rows);
    for (size_t i = 0; i < copies->rows; i++)
        mixed[i] = mixture_quantile(mixture_of(copies, i), column->numbers + copies->starts[i],
                                    sds + copies->starts[i], level);
    return mixed;
}

static void mix_median(const Mixer *mixer, const Column *median, const Column *sd) {
    double *none = NEW(double, mixer->predicted->rows);
    table_adopt_numbers(mixer->mixed, median->name,
                        mixed_quantiles(mixer, median, sd ? sd->numbers : none, 0.5));
    FREE(none);
}

static void mix_learner(const Mixer *mixer, const char *learner, const Names *classes) {
    const Table *table = mixer->predicted;
    const Column *pred = prediction_column(table, learner, "pred"),
                 *sd = prediction_column(table, learner, "sd"),
                 *median = prediction_column(table, learner, "median"),
                 *prob = prediction_column(table, learner, "prob"),
                 *class = prediction_column(table, learner, "class");
    if (!pred)
        return;
    for (size_t c = 0; c < table->width; c++)
        if (is_averaged(table->columns[c], learner))
            mix_means(mixer, table->columns[c]);
    if (sd)
        mix_by(mixture_sd, mixer, sd, pred, sd);
    if (median)
        mix_median(mixer, median, sd);
    if (prob)
        mix_by(mixture_score, mixer, pred, pred, prob);
    if (class && classes->classes > 2)
        mix_class(mixer, learner, classes, class, pred);
}

// The sd of a normal that reaches as far from each copy's .pred as that end of its interval does.
static double *sds_towards(const Table *table, const char *end, double level) {
    const double *pred = table_find(table, ".pred")->numbers;
    const double z = gsl_cdf_ugaussian_Qinv((1 - level) / 2);
    double *sds = COPY(double, table_find(table, end)->numbers, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        sds[i] = fabs(sds[i] - pred[i]) / z;
    return sds;
}

// In a very skewed mixture the mean is beyond the bound, which then moves out to hold it.
static void mix_bound(const Mixer *mixer, const char *name, const double *sds, double level) {
    const double *mean = table_find(mixer->mixed, ".pred")->numbers;
    double *mixed = mixed_quantiles(mixer, table_find(mixer->predicted, name), sds, level);
    for (size_t i = 0; i < mixer->copies->rows; i++)
        mixed[i] = level < 0.5 ? fmin(mixed[i], mean[i]) : fmax(mixed[i], mean[i]);
    table_adopt_numbers(mixer->mixed, name, mixed);
}

// Each quantile is kept from falling under the one before.
static void mix_interval_and_quantiles(const Mixer *mixer, double level) {
    double *below = sds_towards(mixer->predicted, ".low", level),
           *above = sds_towards(mixer->predicted, ".high", level), *last = NULL;
    mix_bound(mixer, ".low", below, (1 - level) / 2);
    mix_bound(mixer, ".high", above, (1 + level) / 2);
    QuantileColumns q = quantile_columns(mixer->predicted);
    for (size_t l = 0; l < q.count; l++) {
        double *mixed =
            mixed_quantiles(mixer, q.columns[l], q.levels[l] < 0.5 ? below : above, q.levels[l]);
        for (size_t i = 0; last && i < mixer->copies->rows; i++)
            mixed[i] = fmax(mixed[i], last[i]);
        table_adopt_numbers(mixer->mixed, q.columns[l]->name, mixed);
        last = mixed;
    }
    quantile_columns_free(&q);
    FREE(above);
    FREE(below);
}

// A set is the union of the copies' sets. The threshold was calibrated on rows with no such gap,
// whose probabilities are sharper, so on the mixed ones it would often leave the set empty.
static void mix_set(const Mixer *mixer, const Column *column) {
    const Copies *copies = mixer->copies;
    const char **is_in = NEW(const char *, copies->rows);
    for (size_t i = 0; i < copies->rows; i++) {
        is_in[i] = "0";
        for (size_t k = copies->starts[i]; k < copies->starts[i + 1]; k++)
            is_in[i] = *cell(column, k) == '1' ? "1" : is_in[i];
    }
    table_adopt_texts(mixer->mixed, column->name, is_in);
}

static const Stage *last_of_type(const Chain *chain, const StageType *type) {
    for (size_t k = chain->count; k-- > 0;)
        if (chain->stages[k].type == type)
            return &chain->stages[k];
    return NULL;
}

static void mix_decisions(const Mixer *mixer, const Chain *chain) {
    const Table *table = mixer->predicted;
    const Stage *conformal = last_of_type(chain, &CONFORMAL),
                *decide = last_of_type(chain, &DECIDE);
    if (conformal && has_interval(table))
        mix_interval_and_quantiles(mixer, conformal_level(conformal));
    for (size_t c = 0; c < table->width; c++)
        if (role_after(table->columns[c], NULL, "in="))
            mix_set(mixer, table->columns[c]);
    if (decide && table_find(table, ".class"))
        decide->type->methods->apply(decide, mixer->mixed, NULL);
}

Table *mixed_columns(const Predictor *predictor, const Table *predicted, const Copies *copies) {
    const Mixer mixer = {
        .predicted = predicted, .copies = copies, .mixed = table_new(copies->rows)};
    mixer.mixed->lines = lines_of_rows(predicted, copies->starts, copies->rows);
    size_t count = 0;
    char **learners = named_learners(predicted, &count);
    for (size_t k = 0; k <= count; k++)
        mix_learner(&mixer, learners[k], &predictor->classes);
    texts_free(learners, count);
    mix_decisions(&mixer, &predictor->chain);
    return mixer.mixed;
}
