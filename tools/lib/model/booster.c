#include "model/booster.h"

#include "base/attempt.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

#include <float.h>
#include <omp.h>
#include <xgboost/c_api.h>

static void check(int status) {
    if (status != 0)
        fail("XGBoost: %.*s", (int)strcspn(XGBGetLastError(), "\n"), XGBGetLastError());
}

// For a call that has parallel loops. XGBoost 3 runs a loop on one thread in place, yet picks its
// buffers by the thread's number. So within a job the call gets a team of one, where that is 0.
#define CHECK_IN_OWN_TEAM(call)                                                                    \
    do {                                                                                           \
        int status = 0;                                                                            \
        if (omp_in_parallel()) {                                                                   \
            _Pragma("omp parallel num_threads(1)") status = (call);                                \
        } else {                                                                                   \
            status = (call);                                                                       \
        }                                                                                          \
        check(status);                                                                             \
    } while (0)

static void set_text(const Trees *model, const char *name, const char *value) {
    check(XGBoosterSetParam(model->booster, name, value));
}

static void set(const Trees *model, const char *name, double value) {
    char *text = text_format("%.17g", value);
    set_text(model, name, text);
    FREE(text);
}

static void free_booster(void *booster) {
    XGBoosterFree(booster);
}

static void free_matrix(void *matrix) {
    XGDMatrixFree(matrix);
}

static void restore_config(void *config) {
    XGBSetGlobalConfig(config);
}

// Each thread has a verbosity of its own, which a host program may be using too. Returns the
// configuration that it had.
static char *silence(void) {
    const char *config = NULL;
    check(XGBGetGlobalConfig(&config));
    char *before = track(text_copy(config), restore_config);
    check(XGBSetGlobalConfig("{\"verbosity\": 0}"));
    return before;
}

static void end_silence(char *before) {
    release(before, restore_config);
    FREE(before);
}

// XGBoost relies on getting as many as it asks for, which within a job is one.
static int thread_count(void) {
    return omp_in_parallel() ? 1 : omp_get_max_threads();
}

static void create_booster(Trees *model, DMatrixHandle *train) {
    check(XGBoosterCreate(train, train ? 1 : 0, &model->booster));
    track(model->booster, free_booster);
    set(model, "nthread", thread_count());
}

static float feature_of(const Trees *model, size_t d, double value) {
    return model->cuts ? (float)cuts_bin(&model->cuts[d], value)
                       : (float)fmin(fmax(value - model->center[d], -1e38), 1e38);
}

static DMatrixHandle features_of(const Trees *model, const double *x, size_t rows) {
    float *values = NEW(float, rows * model->p);
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++)
        for (size_t d = 0; d < model->p; d++)
            values[i * model->p + d] = feature_of(model, d, x[i * model->p + d]);
    DMatrixHandle matrix = NULL;
    CHECK_IN_OWN_TEAM(
        XGDMatrixCreateFromMat_omp(values, rows, model->p, NAN, &matrix, thread_count()));
    FREE(values);
    return track(matrix, free_matrix);
}

// A forest averages labels by squared error, with a 0-or-1 column per class if there are many.
// One round of the logistic loss could not reach probabilities outside 0.12 to 0.88.
static void set_targets(const Trees *model, const Data *data, DMatrixHandle matrix) {
    const size_t n = data->n;
    const size_t columns = model->method == TREES_FOREST && data->classes > 2 ? data->classes : 1;
    float *label = NEW(float, n *columns), *weight = NEW(float, n);
    for (size_t i = 0; i < n; i++) {
        weight[i] = (float)data->weight[i];
        if (columns > 1)
            label[i * columns + (size_t)data->y[i]] = 1;
        else if (data->classes == 2)
            label[i] = data->y[i] > 0 ? 1 : 0;
        else if (model->are_counts)
            label[i] = (float)data->y[i];
        else
            label[i] = (float)((data->y[i] - model->target_center) / model->target_scale);
    }
    char *array = text_format("{\"data\": [%zu, true], \"shape\": [%zu, %zu], "
                              "\"typestr\": \"<f4\", \"version\": 3}",
                              (size_t)label, n, columns);
    CHECK_IN_OWN_TEAM(XGDMatrixSetInfoFromInterface(matrix, "label", array));
    CHECK_IN_OWN_TEAM(XGDMatrixSetFloatInfo(matrix, "weight", weight, n));
    FREE(array);
    FREE(label);
    FREE(weight);
}

static void set_deviance(const Trees *model, double power) {
    set_text(model, "objective",
             power == 1   ? "count:poisson"
             : power == 2 ? "reg:gamma"
                          : "reg:tweedie");
    if (power > 1 && power < 2)
        set(model, "tweedie_variance_power", power);
    set(model, "base_score", 1);
    set(model, "max_delta_step", 0.7);
}

// Everything is set explicitly, because XGBoost's defaults differ between versions.
static void configure(const Trees *model, const Data *data, const TreeSettings *settings) {
    const bool is_forest = model->method == TREES_FOREST;
    const bool is_softmax = !is_forest && data->classes > 2;
    set_text(model, "tree_method", "hist");
    if (is_softmax) // XGBoost may check the objective as soon as it is set
        set(model, "num_class", (double)data->classes);
    set_text(model, "objective",
             is_softmax                    ? "multi:softprob"
             : is_forest || !data->classes ? "reg:squarederror"
                                           : "binary:logistic");
    const double positive_share = (1 + weighted_mean(data->y, data->weight, data->n)) / 2;
    set(model, "base_score", data->classes == 2 ? fmin(fmax(positive_share, 1e-6), 1 - 1e-6) : 0);
    if (model->are_counts)
        set_deviance(model, data_power(data));
    set(model, "max_depth", (double)settings->depth);
    set(model, "max_bin", (double)settings->bins);
    set(model, "min_child_weight", settings->min_leaf);
    set(model, "subsample", settings->row_share);
    set(model, is_forest ? "colsample_bynode" : "colsample_bytree", settings->column_share);
    set(model, "eta", is_forest ? 1 : settings->rate);
    set(model, "lambda", is_forest ? 0 : 1);
    set(model, "num_parallel_tree", is_forest ? (double)settings->trees : 1);
    set(model, "seed", (double)settings->seed);
}

typedef struct {
    const Data *data;
    size_t bins;
    Cuts *cuts;
} Binning;

static void bin_feature(void *context, size_t d) {
    const Binning *binning = context;
    double *column = data_feature(binning->data, d);
    binning->cuts[d] = cuts_new(column, binning->data->n, binning->bins);
    FREE(column);
}

static Cuts *cuts_of(const Data *data, size_t bins) {
    Binning binning = {.data = data, .bins = bins, .cuts = NEW(Cuts, data->p)};
    parallel_for(bin_feature, &binning, data->p, true);
    return binning.cuts;
}

// The least weight of a leaf, and the penalty on its value, are in units of an average row.
static double *weights_of_mean_one(const Data *data) {
    const double mean = moments(data->weight, data->n, 1).mean;
    double *weight = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        weight[i] = data->weight[i] / mean;
    return weight;
}

// XGBoost makes no split that gains under 1e-6, so the scale is a typical distance from the median,
// which an outlier does not move. It is raised if a squared sum would overflow a float.
static void scale_target(Trees *model, const Data *data) {
    const size_t n = data->n;
    double *y = sorted_copy(data->y, n);
    const double median = y[n / 2];
    for (size_t i = 0; i < n; i++)
        y[i] = fabs(y[i] - median);
    double *distance = sorted_copy(y, n);
    const size_t zeros = count_below(distance, n, DBL_MIN);
    model->target_scale =
        zeros == n ? 1 : fmax(distance[(zeros + n) / 2], distance[n - 1] / 1e18 * (double)n);
    // Boosting starts from the centre. A forest's leaves are means, whatever the centre is.
    model->target_center =
        model->method == TREES_FOREST ? median : weighted_mean(data->y, data->weight, n);
    FREE(distance);
    FREE(y);
}

static void grow(Trees *model, const Data *data, const TreeSettings *settings) {
    char *config = silence();
    DMatrixHandle train = features_of(model, data->x, data->n);
    set_targets(model, data, train);
    create_booster(model, &train);
    configure(model, data, settings);
    const size_t rounds = model->method == TREES_FOREST ? 1 : settings->trees;
    for (size_t round = 0; round < rounds; round++) {
        progress("growing trees", (double)round / (double)rounds);
        CHECK_IN_OWN_TEAM(XGBoosterUpdateOneIter(model->booster, (int)round, train));
    }
    release(train, free_matrix);
    end_silence(config);
}

// A count over its mean under one common rate, weighted by that mean to the power 2 − p, has the
// gradient and the curvature that it would have with that mean's logarithm as its base margin. So
// XGBoost needs no offset, and every version starts from a margin of 0. Changes the weights, and
// returns the ratios.
static double *relative_counts(Trees *model, const Data *data) {
    const double power = data_power(data), average = weighted_mean(data->y, data->weight, data->n);
    // Counts weigh what they are expected to be, as long as a squared sum of gradients fits a
    // float. Amounts have no unit of their own, so they weigh about 1 for each row that is above 0.
    const double average_weight = power == 1 ? fmin(average, 1e9) : data_positive_share(data);
    double *ratio = NEW(double, data->n);
    model->target_center = data_log_rate(data);
    for (size_t i = 0; i < data->n; i++) {
        const double mean = exp(model->target_center + offset_of(data, i));
        ratio[i] = data->y[i] / mean;
        data->weight[i] *= average_weight * pow(mean / average, 2 - power);
    }
    return ratio;
}

void trees_fit(Trees *model, const Data *data, const TreeSettings *settings) {
    const double nodes =
        fmin(ldexp(2, (int)settings->depth), (double)data->n / fmax(settings->min_leaf, 1));
    memory_require(3 * bytes_for(data->n, data->p) +
                       64 * nodes * (double)settings->trees * (double)score_count(data->classes),
                   "growing the trees", GROW_SMALLER_TREES);
    *model = (Trees){.method = settings->method,
                     .p = data->p,
                     .classes = data->classes,
                     .cuts = cuts_of(data, settings->bins),
                     .target_scale = 1,
                     .are_counts = data->are_counts};
    Data evened = *data;
    evened.weight = weights_of_mean_one(data);
    if (data->are_counts)
        evened.y = relative_counts(model, &evened);
    else if (!data->classes)
        scale_target(model, &evened);
    grow(model, &evened, settings);
    if (data->are_counts)
        FREE(evened.y);
    FREE(evened.weight);
}

// A margin per row, or per row and class.
static double *margins(const Trees *model, const double *x, size_t rows, size_t rounds) {
    const size_t size = rows * score_count(model->classes);
    char *config = silence();
    DMatrixHandle matrix = features_of(model, x, rows);
    char *request = text_format("{\"type\": 1, \"training\": false, \"iteration_begin\": 0, "
                                "\"iteration_end\": %zu, \"strict_shape\": true}",
                                rounds);
    const bst_ulong *shape = NULL;
    bst_ulong dimensions = 0;
    const float *found = NULL;
    CHECK_IN_OWN_TEAM(
        XGBoosterPredictFromDMatrix(model->booster, matrix, request, &shape, &dimensions, &found));
    if (dimensions != 2 || shape[0] * shape[1] != size)
        fail("the trees do not match the model's classes");
    double *margin = NEW(double, size);
    for (size_t i = 0; i < size; i++)
        margin[i] = found[i];
    FREE(request);
    release(matrix, free_matrix);
    end_silence(config);
    return margin;
}

// A forest has separate trees for each class, so its shares need not add up to 1.
static void normalize(double *shares, size_t classes) {
    for (size_t c = 0; c < classes; c++)
        shares[c] = fmax(shares[c], 0);
    const double total = sum(shares, classes);
    for (size_t c = 0; c < classes; c++)
        shares[c] = total > 0 ? shares[c] / total : 1 / (double)classes;
}

// A forest's outputs for classes are their shares of the rows, and not log odds.
static Prediction prediction_of_shares(const double *shares, size_t rows, size_t classes) {
    if (classes > 2) {
        const Prediction prediction = prediction_of_probabilities(shares, rows, classes);
        for (size_t i = 0; i < rows; i++)
            normalize(prediction.class_prob + i * classes, classes);
        return prediction;
    }
    const Prediction prediction = {.pred = NEW(double, rows), .prob = NEW(double, rows)};
    for (size_t i = 0; i < rows; i++) {
        prediction.prob[i] = fmin(fmax(shares[i], 0), 1);
        prediction.pred[i] = 2 * prediction.prob[i] - 1;
    }
    return prediction;
}

// Overwrites the margins.
static Prediction prediction_of_margins(const Trees *model, double *f, size_t rows) {
    if (model->classes && model->method == TREES_FOREST)
        return prediction_of_shares(f, rows, model->classes);
    if (model->classes > 2)
        return prediction_by_softmax(f, rows, model->classes);
    for (size_t i = 0; i < rows; i++)
        f[i] = model->target_center + model->target_scale * f[i];
    return model->are_counts ? prediction_of_log_means(f, rows)
                             : prediction_of_scores(f, rows, model->classes == 2);
}

Prediction trees_predict(const Trees *model, const double *x, size_t rows, size_t rounds) {
    double *f = margins(model, x, rows, rounds);
    const Prediction prediction = prediction_of_margins(model, f, rows);
    FREE(f);
    return prediction;
}

// From 3.1, XGBoost writes "base_score":"[a,a]", with a value for each output. Older versions
// silently read that as 0.5, and all versions read "a". Ours are always equal.
static void unlist_base_score(char *json) {
    static const char KEY[] = "\"base_score\":\"[";
    char *key = strstr(json, KEY), *close = key ? strchr(key, ']') : NULL;
    if (!close)
        return;
    char *first = key + strlen(KEY);
    const size_t length = strcspn(first, ",]");
    memmove(first - 1, first, length);
    memmove(first - 1 + length, close + 1, strlen(close + 1) + 1);
}

char *trees_export(const Trees *model) {
    bst_ulong length = 0;
    const char *buffer = NULL;
    char *config = silence();
    CHECK_IN_OWN_TEAM(
        XGBoosterSaveModelToBuffer(model->booster, "{\"format\": \"json\"}", &length, &buffer));
    char *json = memcpy(NEW(char, length + 1), buffer, length);
    end_silence(config);
    return json;
}

void trees_import(Trees *model, const char *json) {
    char *portable = text_copy(json);
    unlist_base_score(portable);
    char *config = silence();
    create_booster(model, NULL);
    CHECK_IN_OWN_TEAM(XGBoosterLoadModelFromBuffer(model->booster, portable, strlen(portable)));
    end_silence(config);
    FREE(portable);
}

double trees_probe(const Trees *model) {
    double *origin = NEW(double, model->p);
    double *margin = margins(model, origin, 1, 0);
    const double first = margin[0];
    FREE(margin);
    FREE(origin);
    return first;
}

void trees_free(Trees *model) {
    release(model->booster, free_booster);
    if (model->cuts)
        for (size_t d = 0; d < model->p; d++)
            FREE(model->cuts[d].at);
    FREE(model->cuts);
    FREE(model->center);
}

char *trees_library_version(void) {
    int major = 0, minor = 0, patch = 0;
    XGBoostVersion(&major, &minor, &patch);
    return text_format("%d.%d.%d", major, minor, patch);
}
