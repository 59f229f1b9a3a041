#include "learn/trees.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"

#include <omp.h>
#include <xgboost/c_api.h>

static void check(int status) {
    if (status != 0)
        fail("XGBoost: %.*s", (int)strcspn(XGBGetLastError(), "\n"), XGBGetLastError());
}

static void set_text(const Trees *model, const char *name, const char *value) {
    check(XGBoosterSetParam(model->booster, name, value));
}

static void set(const Trees *model, const char *name, double value) {
    char *text = text_format("%.17g", value);
    set_text(model, name, text);
    free(text);
}

static void create_booster(Trees *model, DMatrixHandle *train) {
    check(XGBSetGlobalConfig("{\"verbosity\": 0}"));
    check(XGBoosterCreate(train, train ? 1 : 0, &model->booster));
    set(model, "nthread", omp_get_max_threads());
}

static DMatrixHandle features_of(const Trees *model, const double *x, size_t rows) {
    float *values = NEW(float, rows * model->p);
    for (size_t i = 0; i < rows * model->p; i++)
        values[i] = (float)fmin(fmax(x[i] - model->center[i % model->p], -1e38), 1e38);
    DMatrixHandle matrix = NULL;
    check(XGDMatrixCreateFromMat_omp(values, rows, model->p, NAN, &matrix, omp_get_max_threads()));
    free(values);
    return matrix;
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
        else
            label[i] = (float)((data->y[i] - model->target_mean) / model->target_sd);
    }
    char *array = text_format("{\"data\": [%zu, true], \"shape\": [%zu, %zu], "
                              "\"typestr\": \"<f4\", \"version\": 3}",
                              (size_t)label, n, columns);
    check(XGDMatrixSetInfoFromInterface(matrix, "label", array));
    check(XGDMatrixSetFloatInfo(matrix, "weight", weight, n));
    free(array);
    free(label);
    free(weight);
}

// Everything is set explicitly, because XGBoost's defaults differ between versions.
static void configure(const Trees *model, const Data *data, const TreeSettings *settings) {
    const bool is_forest = model->method == TREES_FOREST;
    const bool is_softmax = !is_forest && data->classes > 2;
    set_text(model, "tree_method", "hist");
    set_text(model, "objective",
             is_softmax                    ? "multi:softprob"
             : is_forest || !data->classes ? "reg:squarederror"
                                           : "binary:logistic");
    if (is_softmax)
        set(model, "num_class", (double)data->classes);
    const double positive_share = (1 + weighted_mean(data->y, data->weight, data->n)) / 2;
    set(model, "base_score", data->classes == 2 ? fmin(fmax(positive_share, 1e-6), 1 - 1e-6) : 0);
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

void trees_fit(Trees *model, const Data *data, const TreeSettings *settings) {
    const bool is_forest = settings->method == TREES_FOREST;
    const double nodes =
        fmin(ldexp(2, (int)settings->depth), (double)data->n / fmax(settings->min_leaf, 1));
    memory_require(3 * bytes_for(data->n, data->p) +
                       64 * nodes * (double)settings->trees *
                           (double)(data->classes > 2 ? data->classes : 1),
                   "growing the trees", "use fewer --trees, or a smaller --depth");
    *model =
        (Trees){settings->method, data->p, data->classes, NEW(double, data->p), .target_sd = 1};
    for (size_t d = 0; d < data->p; d++)
        model->center[d] = moments(data->x + d, data->n, data->p).mean;
    if (!data->classes) {
        const double sd = moments(data->y, data->n, 1).sd;
        model->target_mean = weighted_mean(data->y, data->weight, data->n);
        model->target_sd = sd > 0 ? sd : 1;
    }
    DMatrixHandle train = features_of(model, data->x, data->n);
    set_targets(model, data, train);
    create_booster(model, &train);
    configure(model, data, settings);
    const size_t rounds = is_forest ? 1 : settings->trees;
    for (size_t round = 0; round < rounds; round++) {
        progress("growing trees", (double)round / (double)rounds);
        check(XGBoosterUpdateOneIter(model->booster, (int)round, train));
    }
    check(XGDMatrixFree(train));
}

// A margin per row, or per row and class.
static double *margins(const Trees *model, const double *x, size_t rows, size_t rounds) {
    const size_t size = rows * (model->classes > 2 ? model->classes : 1);
    DMatrixHandle matrix = features_of(model, x, rows);
    char *request = text_format("{\"type\": 1, \"training\": false, \"iteration_begin\": 0, "
                                "\"iteration_end\": %zu, \"strict_shape\": true}",
                                rounds);
    const bst_ulong *shape = NULL;
    bst_ulong dimensions = 0;
    const float *found = NULL;
    check(
        XGBoosterPredictFromDMatrix(model->booster, matrix, request, &shape, &dimensions, &found));
    if (dimensions != 2 || shape[0] * shape[1] != size)
        fail("the trees do not match the model's classes");
    double *margin = NEW(double, size);
    for (size_t i = 0; i < size; i++)
        margin[i] = found[i];
    free(request);
    check(XGDMatrixFree(matrix));
    return margin;
}

Prediction trees_predict(const Trees *model, const double *x, size_t rows, size_t rounds) {
    const bool is_forest = model->method == TREES_FOREST;
    double *f = margins(model, x, rows, rounds);
    if (model->classes > 2) {
        for (size_t i = 0; i < rows && !is_forest; i++)
            softmax(f + i * model->classes, model->classes);
        const Prediction prediction = prediction_of_shares(f, rows, model->classes);
        free(f);
        return prediction;
    }
    if (model->classes == 2 && is_forest) {
        double *prob = NEW(double, rows);
        for (size_t i = 0; i < rows; i++) {
            prob[i] = fmin(fmax(f[i], 0), 1);
            f[i] = 2 * prob[i] - 1;
        }
        return (Prediction){.pred = f, .prob = prob};
    }
    for (size_t i = 0; i < rows; i++)
        f[i] = model->target_mean + model->target_sd * f[i];
    return prediction_of_scores(f, rows, model->classes == 2);
}

char *trees_export(const Trees *model) {
    bst_ulong length = 0;
    const char *json = NULL;
    check(XGBoosterSaveModelToBuffer(model->booster, "{\"format\": \"json\"}", &length, &json));
    return memcpy(NEW(char, length + 1), json, length);
}

void trees_import(Trees *model, const char *json) {
    create_booster(model, NULL);
    check(XGBoosterLoadModelFromBuffer(model->booster, json, strlen(json)));
}

void trees_free(Trees *model) {
    check(XGBoosterFree(model->booster));
    free(model->center);
}

char *trees_library_version(void) {
    int major = 0, minor = 0, patch = 0;
    XGBoostVersion(&major, &minor, &patch);
    return text_format("%d.%d.%d", major, minor, patch);
}
