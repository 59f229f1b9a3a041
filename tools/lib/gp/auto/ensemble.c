#include "gp/auto/ensemble.h"

#include "base/jobs.h"
#include "base/team.h"
#include "gp/auto/calibration.h"
#include "gp/auto/link.h"
#include "gp/auto/search.h"
#include "gp/auto/smoothness.h"
#include "numeric/array.h"

enum { LARGEST_SIZE = 100000 }; // of a saved count of members, neighbours or inducing points
enum {
    LARGEST_SIDE_BY_SIDE = 5000
}; // rows, up to which each member may be conditioned on one thread

// The members of all the families, which are of one size, as one list of jobs.
typedef struct {
    Ensemble *e;
    const TrainRows *train;
    const EnsemblePlan *plan; // for the search
    const Validation *held;   // if the members are to leave its rows out
    Predictive *left_out;     // for each job
    Status *status;
} Jobs;

static size_t family_size(const Jobs *jobs) {
    return jobs->e->families[STYLE_ROUGH].count;
}

static Style style_of_job(const Jobs *jobs, size_t job) {
    return (Style)(job / family_size(jobs));
}

static Member *member_of_job(const Jobs *jobs, size_t job) {
    return jobs->e->families[style_of_job(jobs, job)].members + job % family_size(jobs);
}

// Each member searches with its own seed and held-out rows. All are kept, so none is compared.
static void learn_member(void *context, size_t job) {
    const Jobs *jobs = context;
    const EnsemblePlan *plan = jobs->plan;
    const Style style = style_of_job(jobs, job);
    const size_t k = job % plan->members;
    const DescentPlan descent = {
        .style = style,
        .looseness = style == STYLE_ROUGH && k % 2 == 0 ? plan->looseness : 1,
        .steps = max_size(plan->steps, style == STYLE_SMOOTH ? SMOOTH_STEPS : 0),
        .batch_rows = plan->batch_rows,
        .seed = plan->seed + job + 1};
    Holdout holdout = holdout_new(jobs->train, k);
    member_of_job(jobs, job)->prior = learn_auto_prior(jobs->train, holdout.searched, descent);
    holdout_free(&holdout);
}

void ensemble_search(Ensemble *e, const TrainRows *train, const EnsemblePlan *plan) {
    run_jobs(learn_member, &(Jobs){.e = e, .train = train, .plan = plan}, ensemble_members(e),
             true);
}

// It keeps only its means. A factor made on one thread would differ in its last digits from that of
// a loaded model.
static void condition_member(void *context, size_t job) {
    const Jobs *jobs = context;
    const size_t k = job % family_size(jobs);
    Member *member = member_of_job(jobs, job);
    const RowList tested = jobs->held ? held_out_by(jobs->held, k) : (RowList){0};
    jobs->status[job] =
        member_fit(member, jobs->train, (RowList){0}, jobs->e->sizes, tested, jobs->left_out + job);
    if (!jobs->status[job].failed)
        jobs->status[job] = posterior_fit(&member->posterior, NEED_MEANS);
}

// Conditions the members on all rows. `held` is optional, and gets their leave-one-out means. If
// they would leave most threads idle they go in turn, and BLAS shares out each.
static Status condition(Jobs jobs, Validation *held) {
    const size_t members = family_size(&jobs), count = ensemble_members(jobs.e);
    jobs.held = held;
    jobs.left_out = NEW(Predictive, count);
    jobs.status = NEW(Status, count);
    run_jobs(condition_member, &jobs, count,
             jobs.train->n <= LARGEST_SIDE_BY_SIDE && 4 * count > team_size());
    Status status = SUCCESS;
    for (size_t job = 0; job < count; job++) {
        status = status.failed ? status : jobs.status[job];
        if (held && !status.failed)
            validation_add(held, jobs.train, style_of_job(&jobs, job), members, job % members,
                           jobs.left_out[job].mean);
        predictive_free(jobs.left_out + job);
    }
    FREE(jobs.left_out);
    FREE(jobs.status);
    return status;
}

static Status validate_and_condition(Jobs jobs, Validation *held) {
    const TrainRows *train = jobs.train;
    if (!train->cluster)
        return condition(jobs, held);
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, 2);
    const Status status = backtest(jobs.e->families + STYLE_ROUGH, train, jobs.e->sizes, held);
    if (status.failed)
        return status;
    progress_part(whole, 1, 2);
    return condition(jobs, NULL);
}

// Classes have the rough family alone.
static Status calibrate_probabilities(Family *family, const TrainRows *train,
                                      const Validation *held) {
    const Status status = posterior_fit(&family->members->posterior,
                                        train->repeat_count ? NEED_LEAVE_OUT : NEED_MEANS);
    if (!status.failed)
        family->link = calibrate_link(family->members, train, held, held->means[STYLE_ROUGH]);
    return status;
}

// No held-out row lies between levels, so the amplitude is at least the most likely one.
static Status calibrate_interpolation(Ensemble *e, const TrainRows *train, const Validation *held) {
    Member *first = e->families[STYLE_SMOOTH].members;
    const Status status = posterior_fit(&first->posterior, NEED_LEAVE_OUT);
    if (status.failed)
        return status;
    const double likely =
        sqrt(dot(train->y, first->posterior.exact.alpha, train->n) / (double)train->n);
    e->smooth_amplitude =
        fmax(train->unit * likely,
             calibrate_amplitude(first, train, held, held->means[STYLE_SMOOTH], NULL));
    return SUCCESS;
}

// Single precision would lose so little noise, so the posterior is in double, exact or not.
static bool admit_smooth_family(Ensemble *e, const TrainRows *train, size_t seed) {
    const Smoothness smoothness = judge_smoothness(train, seed);
    const bool can_be_exact = train->n <= LARGEST_SIDE_BY_SIDE;
    e->interpolates = smoothness.interpolates && can_be_exact;
    if (!smoothness.is_smoother && !e->interpolates)
        return false;
    e->sizes = (PosteriorSizes){.vecchia = can_be_exact ? (VecchiaSizes){0} : e->sizes.vecchia,
                                .has_exact_means = can_be_exact};
    return true;
}

// Each member has the rows' inputs, and if its means are approximate their φ and their index.
static void require_memory(const TrainRows *train, PosteriorSizes sizes, size_t members) {
    const size_t n = train->n, p = train->knots.p;
    const size_t each = 2 * p + (sizes.has_exact_means ? 0 : sizes.vecchia.inducing);
    memory_require(bytes_for(n, members * each + (sizes.vecchia.neighbors ? 2 * p : 2 * n)),
                   "the GP", USE_FEWER_ROWS);
}

Validation ensemble_start(Ensemble *e, const TrainRows *train, const EnsemblePlan *plan) {
    e->sizes = plan->sizes;
    const Validation held = validation_new(train, plan->members);
    const size_t styles = held.count >= FOLDS && admit_smooth_family(e, train, plan->seed) ? 2 : 1;
    require_memory(train, e->sizes, styles * plan->members);
    for (size_t style = 0; style < styles; style++)
        e->families[style] =
            (Family){.count = plan->members, .members = NEW(Member, plan->members)};
    return held;
}

Status ensemble_condition(Ensemble *e, const TrainRows *train, Validation *held) {
    const Stretch whole = progress_stretch();
    const Status status = validate_and_condition((Jobs){.e = e, .train = train}, held);
    progress_narrow(whole, 1, 1);
    if (status.failed)
        return status;
    if (train->classes)
        return calibrate_probabilities(e->families + STYLE_ROUGH, train, held);
    return e->interpolates ? calibrate_interpolation(e, train, held) : SUCCESS;
}

static void store_sizes(Archive *file, PosteriorSizes *sizes) {
    VecchiaSizes *vecchia = &sizes->vecchia;
    store_within(file, "neighbors", &vecchia->neighbors, 0, LARGEST_SIZE);
    sizes->has_exact_means |= vecchia->neighbors == 0;
    if (vecchia->neighbors == 0)
        return;
    store_within(file, "earlier", &vecchia->conditioning, 0, LARGEST_SIZE);
    store_within(file, "basis", &vecchia->inducing, 0, LARGEST_SIZE);
    archive_check(file, vecchia->conditioning > 0 && vecchia->inducing > 0, "basis");
    if (file->version >= 3) {
        store_within(file, "patience", &vecchia->patience, 0, LARGEST_SIZE);
        store_flag(file, "exact-means", &sizes->has_exact_means);
    }
}

static void store_family(Archive *file, Family *family, const TrainRows *train, Style style) {
    store_within(file, "members", &family->count, 0, LARGEST_SIZE);
    if (file->is_loading)
        family->members = NEW(Member, family->count);
    for (size_t k = 0; k < family->count; k++)
        member_store(file, family->members + k, train, style);
    if (train->classes && family->count > 0)
        store_numbers(file, "link", &family->link, 1, link_size(train->classes));
}

// Format 2 has the rough family alone.
void ensemble_store(Archive *file, Ensemble *e, TrainRows *train, size_t p, size_t classes) {
    store_sizes(file, &e->sizes);
    train_rows_store(file, train, p, classes);
    for (Style style = 0; style < (file->version >= 3 ? STYLES : 1); style++)
        store_family(file, e->families + style, train, style);
    bool smooth_leads = e->leader == STYLE_SMOOTH;
    store_optional_flag(file, "smooth-leads", &smooth_leads);
    e->leader = smooth_leads ? STYLE_SMOOTH : STYLE_ROUGH;
    archive_check(file, e->families[e->leader].count > 0, "members");
    if (!classes)
        store_number(file, "amplitude", &e->amplitude);
    store_optional_flag(file, "interpolates", &e->interpolates);
    archive_check(file, !e->interpolates || e->families[STYLE_SMOOTH].count > 0, "interpolates");
    if (e->interpolates)
        store_number(file, "smooth-amplitude", &e->smooth_amplitude);
}

size_t ensemble_members(const Ensemble *e) {
    size_t members = 0;
    for (Style style = 0; style < STYLES; style++)
        members += e->families[style].count;
    return members;
}

Status ensemble_restore(Ensemble *e, const TrainRows *train) {
    require_memory(train, e->sizes, ensemble_members(e));
    Status status = SUCCESS;
    for (const Family *family = e->families; family < e->families + STYLES; family++)
        for (size_t k = 0; k < family->count && !status.failed; k++)
            status =
                member_fit(family->members + k, train, (RowList){0}, e->sizes, (RowList){0}, NULL);
    return status;
}

// The leader always gets the factor for leaving out, so that its sd has the same digits once
// loaded.
Status ensemble_keep_sd(Ensemble *e, bool keeps_sd) {
    Status status = SUCCESS;
    for (Style style = 0; style < STYLES && !status.failed; style++)
        if (e->families[style].count > 0)
            status = posterior_fit(&e->families[style].members->posterior,
                                   keeps_sd && gives_sd(e, style) ? NEED_LEAVE_OUT : NEED_MEANS);
    return status;
}

void family_free(Family *family) {
    for (size_t k = 0; k < family->count; k++)
        member_free(family->members + k);
    FREE(family->members);
    FREE(family->link);
    *family = (Family){0};
}

double *family_scores_of(const Family *family, const TrainRows *train, const double *means,
                         size_t rows) {
    const size_t outputs = train->outputs;
    const Link link = {.classes = train->classes, .base = train->base, .theta = family->link};
    double *scores = COPY(double, means, rows *outputs), two[2];
    for (size_t i = 0; train->classes && i < rows; i++) {
        link_scores(&link, means + i * outputs, outputs > 1 ? scores + i * outputs : two);
        if (outputs == 1)
            scores[i] = two[1] - two[0];
    }
    return scores;
}

double *family_scores(const Family *family, const TrainRows *train, const double *places,
                      size_t rows, double **variance) {
    const size_t size = rows * train->outputs;
    const Stretch whole = progress_stretch();
    double *means = NEW(double, size);
    for (size_t k = 0; k < family->count; k++) {
        progress_part(whole, k, family->count);
        const GpNeed need = k == 0 && variance ? NEED_VARIANCES : NEED_MEANS;
        const Predictive f = member_predict(family->members + k, &train->knots, places, rows, need);
        add_multiple(means, 1 / (double)family->count, f.mean, size);
        FREE(f.mean);
        if (need == NEED_VARIANCES)
            *variance = f.variance;
    }
    double *scores = family_scores_of(family, train, means, rows);
    FREE(means);
    return scores;
}
