// A batch is chosen one run at a time, and each is then taken for pending, which keeps the next
// away.
#include "suggest/suggest.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "suggest/belief.h"

enum { DRAWS = 32, FEWEST_RESULTS = 4, MOST_RESULTS_NEEDED = 10 };

typedef struct {
    const SuggestSettings *settings;
    Space space;
    Runs runs;
    Random *random;
    PointList offered;    // the candidates that lie in the space, if there is a list
    size_t *offered_rows; // or NULL
    PointList taken, chosen;
    size_t *chosen_rows;
    bool has_model, repeats; // the latter once every setting has been run
    Surrogate surrogate;
} Campaign;

static void take_candidates(Campaign *c, const Table *candidates) {
    const size_t dim = c->space.count;
    double *points = space_points(&c->space, candidates, "candidates");
    c->offered_rows = NEW(size_t, candidates->rows);
    for (size_t i = 0; i < candidates->rows; i++)
        if (!factor_against(&c->space, points + i * dim))
            c->offered_rows[c->offered.count++] = i;
    if (c->offered.count == 0)
        fail("no candidate lies within the ranges");
    c->offered.at = gather(points, dim, c->offered_rows, c->offered.count);
    FREE(points);
}

static size_t results_needed(const Space *space) {
    return min_size(max_size(space_settings(space) + 1, FEWEST_RESULTS), MOST_RESULTS_NEEDED);
}

static bool can_model(const Campaign *c) {
    const size_t n = c->runs.finished.count;
    return n >= (c->settings->wants_best ? 2 : results_needed(&c->space)) &&
           smallest(c->runs.results, n) < largest(c->runs.results, n);
}

static void take_points(Campaign *c, PointList list) {
    for (size_t i = 0; i < list.count; i++)
        point_list_add(&c->taken, list.at + i * c->space.count, c->space.count);
}

static bool seek(Campaign *c, Quest quest, PointList hints, double *point) {
    if (!c->offered_rows)
        return seek_anywhere(quest, hints, c->random, point);
    const size_t place = seek_among(quest, c->offered);
    if (place == ABSENT)
        return false;
    c->chosen_rows[c->chosen.count] = c->offered_rows[place];
    memcpy(point, c->offered.at + place * c->space.count, c->space.count * sizeof *point);
    return true;
}

// Once every setting has been run, those that are not pending may be run again.
static bool choose_next(Campaign *c, Quest quest, PointList hints) {
    double *point = NEW(double, c->space.count);
    bool is_found = seek(c, quest, hints, point);
    if (!is_found && !c->repeats && c->chosen.count == 0 && c->runs.finished.count > 0) {
        c->repeats = true;
        c->taken.count = 0;
        take_points(c, c->runs.pending);
        is_found = seek(c, quest, hints, point);
    }
    if (is_found) {
        point_list_add(&c->chosen, point, c->space.count);
        point_list_add(&c->taken, point, c->space.count);
    }
    FREE(point);
    return is_found;
}

static void fill_space(Campaign *c) {
    Quest quest = {.space = &c->space, .score = spacing_scores, .taken = &c->taken};
    quest.context = &quest;
    while (c->chosen.count < c->settings->count && choose_next(c, quest, (PointList){0}))
        progress("filling the space", (double)c->chosen.count / (double)c->settings->count);
}

static double *improvement_scores(const void *draws, const double *points, size_t count) {
    return log_improvements(draws, points, count);
}

static void improve(Campaign *c, double *improvement) {
    const bool *may_lead = has_leader(&c->runs) ? c->runs.may_lead : NULL;
    Draws draws = draws_new(&c->surrogate, may_lead, DRAWS, c->random);
    draws_add_pending(&draws, c->runs.pending.at, c->runs.pending.count);
    const PointList hints = front_runners(&c->surrogate, &c->runs);
    const Quest quest = {&c->space, improvement_scores, &draws, &c->taken};
    for (size_t k = 0; k < c->settings->count && choose_next(c, quest, hints); k++) {
        progress("seeking improvement", (double)k / (double)c->settings->count);
        const double *point = c->chosen.at + k * c->space.count;
        improvement[k] = expected_improvement(&draws, point);
        draws_add_pending(&draws, point, k + 1 < c->settings->count);
    }
    FREE(hints.at);
    draws_free(&draws);
}

// The run's own cells, for its settings.
static Table *settings_of_run(const Campaign *c, const Table *runs, size_t row) {
    Table *table = table_new(1);
    for (const Factor *f = c->space.factors; f < c->space.factors + c->space.count; f++)
        column_copy(table_append(table, f->name), factor_column(f, runs), &row);
    return table;
}

static Table *best_table(const Campaign *c, const Table *runs) {
    const Leader leader = leader_of(&c->surrogate, &c->runs, c->random);
    Table *table = settings_of_run(c, runs, c->runs.rows[leader.run]);
    char *setting = text_copy("");
    for (size_t d = 0; d < table->width; d++)
        text_extend(&setting, "%s%.40s=%.40s", d > 0 ? ", " : "", table->columns[d]->name,
                    CELL_TEXT(table->columns[d], 0));
    if (!c->settings->wants_best)
        note("the best so far is run %zu (%.1500s), whose true result is %.5g with an sd of %.2g; "
             "the chance that it is the best of those run is %s%.0f%%",
             c->runs.rows[leader.run] + 1, setting, leader.pred, leader.sd,
             leader.chance > 0.99 ? "over " : "", 100 * fmin(leader.chance, 0.99));
    FREE(setting);
    table_adopt_numbers(table, ".pred", filled(1, leader.pred));
    table_adopt_numbers(table, ".sd", filled(1, leader.sd));
    table_adopt_numbers(table, ".prob_best", filled(1, leader.chance));
    return table;
}

static void report_choice(const Campaign *c) {
    if (c->chosen.count == 0)
        fail("there is nothing left to suggest, as every setting is pending");
    if (c->repeats)
        note("every setting has been run or is pending, so these are repeats");
    if (c->chosen.count < c->settings->count)
        warn("only %zu of the %zu runs could be suggested, as the other settings are taken",
             c->chosen.count, c->settings->count);
    if (!c->has_model)
        note("these runs only fill the space, as a model needs %zu results that are not all equal",
             results_needed(&c->space));
}

// Past the brink the model has only softened penalties, which predict nothing.
static Belief predict_chosen(const Campaign *c) {
    const size_t count = c->chosen.count;
    if (!c->has_model)
        return (Belief){filled(count, NAN), filled(count, NAN)};
    const Belief belief = belief_at(&c->surrogate, c->chosen);
    for (size_t k = 0; k < count; k++)
        if (c->surrogate.warp.sign * (belief.pred[k] - c->runs.brink) < 0)
            belief.pred[k] = belief.sd[k] = NAN;
    return belief;
}

static Table *next_table(Campaign *c, const Table *runs, const Table *candidates) {
    double *improvement = filled(c->settings->count, NAN);
    c->chosen_rows = NEW(size_t, c->settings->count);
    take_points(c, c->runs.finished);
    take_points(c, c->runs.pending);
    if (c->has_model)
        improve(c, improvement);
    else
        fill_space(c);
    report_choice(c);
    if (c->has_model && has_leader(&c->runs))
        table_free(best_table(c, runs));
    const size_t count = c->chosen.count;
    const Belief belief = predict_chosen(c);
    Table *table = candidates ? table_view(candidates, c->chosen_rows, count)
                              : space_table(&c->space, c->chosen.at, count);
    table_adopt_numbers(table, ".pred", belief.pred);
    table_adopt_numbers(table, ".sd", belief.sd);
    table_adopt_numbers(table, ".improvement", improvement);
    return table;
}

Table *suggest_table(const Table *runs, const Table *candidates, const SuggestSettings *settings) {
    Campaign c = {.settings = settings, .random = random_new(settings->seed + runs->rows)};
    c.space = space_parse(settings->ranges);
    if (candidates)
        space_add_candidates(&c.space, candidates, runs);
    c.runs = runs_of(runs, &c.space, settings->maximizes);
    if (candidates)
        take_candidates(&c, candidates);
    c.has_model = can_model(&c);
    if (settings->wants_best && !c.has_model)
        fail("no run can be called the best until two results differ");
    if (settings->wants_best && !has_leader(&c.runs))
        fail("no run can be called the best, as none lies within the ranges but any that failed");
    if (c.has_model)
        c.surrogate = surrogate_fit(&c.space, c.runs.finished.at, c.runs.results,
                                    c.runs.finished.count, settings->maximizes, c.random);
    Table *table = settings->wants_best ? best_table(&c, runs) : next_table(&c, runs, candidates);
    surrogate_free(&c.surrogate);
    FREE(c.chosen_rows);
    FREE(c.chosen.at);
    FREE(c.taken.at);
    FREE(c.offered_rows);
    FREE(c.offered.at);
    runs_free(&c.runs);
    space_free(&c.space);
    random_free(c.random);
    return table;
}
