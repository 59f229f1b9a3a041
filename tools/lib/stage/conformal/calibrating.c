#include "stage/conformal/calibrating.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/conformity.h"
#include "frame/dependence.h"
#include "frame/schema.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "stage/conformal/sets.h"
#include "stage/conformal/strata.h"
#include "stage/conformal/values.h"

// A fit in progress.
typedef struct {
    Conformal *conformal;
    HeldOut held;
    double *score;      // of each held-out row
    size_t *label;      // likewise, for classes
    Residuals held_out; // likewise, for values
    HeldOut shaping;    // if distributions are wanted
    Residuals shaped;   // of those rows
    size_t fewest_rows; // for the level and for every quantile
    double hardest;     // the level that needs so many
} Calibration;

// Some of a calibration's held-out rows and shaping rows, by their places in those lists.
typedef struct {
    size_t held, shaping;
    const size_t *held_rows, *shaping_rows;
} Members;

// What a stratum's quantile rests on.
typedef struct {
    size_t rank;
    double effective_rows, growth;
} Evidence;

static const char *source_name(const HeldOut *held) {
    return held->source == OUT_OF_FOLD ? "out-of-fold" : "calib";
}

// A new row's score is as likely to take any rank among the n + 1 as any other.
static size_t rows_for(double level) {
    return (size_t)ceil(level / (1 - level) * (1 - 1e-9));
}

static void require_rows(Calibration *c) {
    const Conformal *conformal = c->conformal;
    c->hardest = conformal->level;
    c->fewest_rows = max_size(rows_for(conformal->level), 1);
    for (size_t l = 0; l < conformal->quantiles.count; l++) {
        const double level = conformal->quantiles.at[l];
        if (rows_for(fmax(level, 1 - level)) > c->fewest_rows) {
            c->fewest_rows = rows_for(fmax(level, 1 - level));
            c->hardest = level;
        }
    }
    if (c->held.count < c->fewest_rows)
        fail_with(c->hardest == conformal->level ? HOLD_MORE_OUT : HOLD_MORE_OUT_FOR_QUANTILES,
                  "%zu %s rows are too few for the level %.10g, which needs %zu", c->held.count,
                  source_name(&c->held), c->hardest, c->fewest_rows);
}

static Evidence choose_quantile(const Calibration *c, Members members, Stratum *stratum) {
    const size_t n = members.held, *rows = members.held_rows;
    double *score = gather(c->score, 1, rows, n), *weight = gather(c->held.weight, 1, rows, n);
    size_t *group = gather_counts(c->held.group, rows, n),
           *time = gather_counts(c->held.time, rows, n),
           *fold = gather_counts(c->held_out.fold, rows, n);
    const Conformity conformity = {
        .n = n, .score = score, .weight = weight, .group = group, .time = time, .fold = fold};
    const double level = c->conformal->level;
    const Evidence e = {.rank = partition_size(level, n + 1),
                        .effective_rows = conformity_effective_rows(&conformity),
                        .growth = conformity_growth(&conformity)};
    stratum->quantile =
        e.growth * conformity_quantile(&conformity, level, e.rank, e.effective_rows);
    if (!isfinite(stratum->quantile))
        fail_with(RESCALE_TARGET, "the held-out errors overflow");
    FREE(fold);
    FREE(time);
    FREE(group);
    FREE(weight);
    FREE(score);
    return e;
}

static void fit_distribution(const Calibration *c, Members members, Stratum *stratum) {
    const Conformal *conformal = c->conformal;
    Residuals held_out = residuals_subset(&c->held_out, members.held_rows, members.held),
              shaped = residuals_subset(&c->shaped, members.shaping_rows, members.shaping);
    stratum->has_equal_tails =
        conformal->is_skewed && members.held >= rows_for(tail_level(conformal, 1));
    QuantileLevels levels = conformal->quantiles;
    levels.at = RESIZE(double, COPY(double, levels.at, levels.count), levels.count + 2);
    if (stratum->has_equal_tails) {
        levels.at[levels.count++] = tail_level(conformal, -1);
        levels.at[levels.count++] = tail_level(conformal, 1);
    }
    stratum->distribution = distribution_fit(&shaped, &held_out, levels, conformal->is_of_counts);
    residuals_free(&shaped);
    residuals_free(&held_out);
    FREE(levels.at);
}

static Evidence add_stratum(const Calibration *c, const char *name, Members members) {
    Stratum *stratum = new_stratum(c->conformal, name);
    const Evidence evidence = choose_quantile(c, members, stratum);
    if (wants_distributions(c->conformal))
        fit_distribution(c, members, stratum);
    return evidence;
}

static void calibrate_pooled(const Calibration *c, Report *report) {
    const HeldOut *held = &c->held;
    const Conformal *conformal = c->conformal;
    size_t *all = first_numbers(max_size(held->count, c->shaping.count));
    const Evidence e = add_stratum(c, NULL, (Members){held->count, c->shaping.count, all, all});
    FREE(all);
    const double level = conformal->level, effective = e.effective_rows;
    warn_if_one_cluster(held->group, held->time, held->count);
    if (!held->time && effective < (double)held->count && level * (effective + 1) > effective)
        warn(
            "the held-out rows are worth %.0f independent ones, too few to promise the level %.10g",
            effective, level);
    report_count(report, "rows", held->count);
    report_text(report, "source", held->source == OUT_OF_FOLD ? "cv" : "calib");
    report_number(report, "level", level);
    report_count(report, "rank", e.rank);
    report_text(report, "score", MEASURES[conformal->measure]);
    report_number(report, "quantile", conformal->stratum->quantile);
    if (effective < (double)held->count)
        report_number(report, "effective_rows", effective);
    if (held->time)
        report_number(report, "growth", e.growth);
    if (conformal->is_of_counts)
        report_number(report, "power", conformal->power);
    if (has_distribution(conformal->stratum))
        report_count(report, "knots", conformal->stratum->distribution.curves.knots);
}

// The strata that have too few held-out rows, and the first of them.
typedef struct {
    size_t count, rows;
    const char *name;
} Shortfall;

static void warn_of_shortfall(const Calibration *c, Shortfall small) {
    char *others =
        small.count > 1 ? text_format(", as are %zu more", small.count - 1) : text_copy("");
    const char *by = c->conformal->by;
    if (is_by_class(c->conformal))
        warn(
            "class '%.80s' has %zu %s rows, and the level %.10g needs %zu, so it is in every set%s",
            small.name, small.rows, source_name(&c->held), c->hardest, c->fewest_rows, others);
    else
        warn("column '%.200s': '%.80s' has %zu %s rows, and the level %.10g needs %zu, so it is "
             "calibrated as all rows together%s",
             by + strspn(by, "."), small.name, small.rows, source_name(&c->held), c->hardest,
             c->fewest_rows, others);
    FREE(others);
}

static void report_stratum(Report *report, const char *name, size_t rows, const Stratum *stratum) {
    char *own = text_copy(name);
    report_each(report, "rows", &own, &(double){(double)rows}, 1);
    report_each(report, "quantile", &own, &stratum->quantile, 1);
    FREE(own);
}

// The levels have a code for each held-out row, and `of_shaping` one for each shaping row. A class
// with too few rows gets the greatest score as its quantile, which keeps its coverage.
static void calibrate_strata(const Calibration *c, const Levels *levels, const size_t *of_shaping,
                             Report *report) {
    Conformal *conformal = c->conformal;
    RowsByCode held = rows_by_code(levels->code, c->held.count, levels->count + 1),
               shaping = rows_by_code(of_shaping, c->shaping.count, levels->count);
    Shortfall small = {0};
    for (size_t k = 0; k < levels->count; k++) {
        const char *name = levels->names[k];
        const Members members = {.held = held.start[k + 1] - held.start[k],
                                 .shaping = shaping.start[k + 1] - shaping.start[k],
                                 .held_rows = held.rows + held.start[k],
                                 .shaping_rows = shaping.rows + shaping.start[k]};
        if (members.held >= c->fewest_rows) {
            add_stratum(c, name, members);
            report_stratum(report, name, members.held, conformal->stratum + conformal->strata - 1);
            continue;
        }
        if (small.count++ == 0)
            small = (Shortfall){.count = 1, .rows = members.held, .name = name};
        if (is_by_class(conformal))
            new_stratum(conformal, name)->quantile = 1;
    }
    if (small.count == levels->count)
        fail_with(CALIBRATE_FEWER_GROUPS,
                  "column '%.200s': no value has the %zu %s rows that the level %.10g needs",
                  conformal->by, c->fewest_rows, source_name(&c->held), c->hardest);
    if (small.count > 0)
        warn_of_shortfall(c, small);
    rows_by_code_free(&shaping);
    rows_by_code_free(&held);
}

static void calibrate_classes(const Calibration *c, Report *report) {
    const Names *names = &c->conformal->names;
    for (size_t k = 0; k < c->held.count; k++)
        c->label[k] = min_size(c->label[k], names->classes);
    calibrate_strata(c, &(Levels){names->classes, names->labels, c->label}, NULL, report);
}

static void calibrate_groups(const Calibration *c, const Table *table, Report *report) {
    Levels levels = strata_levels(table, c->conformal->by);
    size_t *of_held = gather_counts(levels.code, c->held.rows, c->held.count),
           *of_shaping = gather_counts(levels.code, c->shaping.rows, c->shaping.count);
    calibrate_strata(c, &(Levels){levels.count, levels.names, of_held}, of_shaping, report);
    FREE(of_shaping);
    FREE(of_held);
    levels_free(&levels);
}

// A limit in the target's own unit would otherwise be read as a logarithm, without a word.
static void check_limit(const Conformal *conformal, const Residuals *held_out) {
    const double least = smallest(held_out->y, held_out->n),
                 greatest = largest(held_out->y, held_out->n);
    if (conformal->has_limit && (conformal->limit < least || conformal->limit > greatest))
        warn_with(GIVE_THE_LIMIT_AS_Y,
                  "the limit %.10g is outside the held-out targets, which run from %.4g to %.4g",
                  conformal->limit, least, greatest);
}

static void score_values(Calibration *c, const Table *table) {
    Conformal *conformal = c->conformal;
    if (is_by_class(conformal))
        fail_usage_with(CALIBRATE_BY_A_COLUMN, "the target is a value, so it has no classes");
    const Residuals *rows = &c->held_out;
    c->held_out = held_out_residuals(conformal, table, &c->held);
    c->score = NEW(double, rows->n);
    for (size_t k = 0; k < rows->n; k++)
        c->score[k] = fabs(rows->y[k] - rows->pred[k]) / rows->scale[k];
    check_limit(conformal, rows);
    if (!wants_distributions(conformal))
        return;
    const int measure = distribution_measure(conformal);
    if (measure != conformal->measure) {
        residuals_free(&c->held_out);
        c->held_out = residuals_of(conformal, measure, table, &c->held);
    }
    c->shaping = shaping_rows(conformal, table);
    c->shaped = residuals_of(conformal, measure, table, &c->shaping);
}

static void score_classes(Calibration *c, const Table *table, int kind) {
    if (wants_distributions(c->conformal))
        fail_with(REGRESS_FOR_QUANTILES, "the predictions are of classes, which have no quantiles");
    const ClassScores scores = kind == PREDICTS_TWO_CLASSES
                                   ? two_class_scores(c->conformal, table, &c->held)
                                   : many_class_scores(c->conformal, table, &c->held);
    c->score = scores.score;
    c->label = scores.class;
}

static Source source_for(const Table *table) {
    if (has_calib_rows(table))
        return ON_CALIB_ROWS;
    if (!table_find(table, ".cv"))
        fail_with(HOLD_ROWS_OUT, "no held-out predictions, and in-sample errors are too small");
    return OUT_OF_FOLD;
}

void calibrate_conformal(Conformal *conformal, const Table *table, int task, Report *report) {
    Calibration c = {.conformal = conformal,
                     .held = held_out_rows(table, source_for(table), (NameList){0})};
    keep_second_half(&c.held, table);
    require_rows(&c);
    const TaskSchema schema = task_schema(table, task);
    conformal->is_of_counts = schema.stated == TASK_COUNT;
    if (schema.kind == PREDICTS_VALUES)
        score_values(&c, table);
    else
        score_classes(&c, table, schema.kind);
    calibrate_pooled(&c, report);
    if (is_by_class(conformal))
        calibrate_classes(&c, report);
    else if (conformal->by)
        calibrate_groups(&c, table, report);
    FREE(c.score);
    FREE(c.label);
    residuals_free(&c.held_out);
    residuals_free(&c.shaped);
    held_out_free(&c.shaping);
    held_out_free(&c.held);
}
