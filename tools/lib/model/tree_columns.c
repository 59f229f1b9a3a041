#include "model/tree_columns.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/packed.h"
#include "data/target_means.h"
#include "numeric/array.h"

enum {
    MOST_NAMED_LEVELS = 32,
    FEWEST_ENCODED_LEVELS = 16,
    INNER_FOLDS = 8,
};

static size_t plain_count(const TreeColumns *columns) {
    return columns->p + columns->ratio_count;
}

static size_t first_column_of(const TreeColumns *columns, size_t encoded) {
    return plain_count(columns) + encoded * target_means_width(columns->classes);
}

size_t tree_columns_count(const TreeColumns *columns) {
    return first_column_of(columns, columns->encoded_count);
}

// Of a feature or a ratio.
static double plain_value(const TreeColumns *columns, const double *x, size_t row, size_t d) {
    const double *features = x + row * columns->p;
    return d < columns->p ? features[d] : ratio_of(columns->ratios[d - columns->p], features);
}

static uint8_t bin_of(const FeatureBins *feature, double value) {
    if (feature->named_levels == 0)
        return (uint8_t)cuts_bin(&feature->cuts, value);
    const bool is_named = value >= 0 && value < (double)feature->named_levels;
    return (uint8_t)(is_named ? (size_t)value : feature->named_levels);
}

void tree_columns_bin(const TreeColumns *columns, const double *x, const BinnedRows *binned) {
    const size_t rows = binned->rows, width = target_means_width(columns->classes);
    for (size_t d = 0; d < plain_count(columns); d++)
        for (size_t i = 0; i < rows; i++)
            binned->bin[d * rows + i] =
                bin_of(&columns->features[d], plain_value(columns, x, i, d));
    for (size_t e = 0; e < columns->encoded_count; e++) {
        const EncodedCategory *encoded = &columns->encoded[e];
        uint8_t *bin = binned->bin + first_column_of(columns, e) * rows;
        for (size_t i = 0; i < rows; i++) {
            const size_t level = category_level(&encoded->category, x + i * columns->p);
            for (size_t c = 0; c < width; c++)
                bin[c * rows + i] = (uint8_t)encoded->bins[level * width + c];
        }
    }
}

static void store_feature(Archive *file, FeatureBins *feature) {
    store_count(file, "named-levels", &feature->named_levels);
    archive_check(file, feature->named_levels < MOST_BINS, "named-levels");
    if (feature->named_levels > 0)
        return;
    cuts_store(file, &feature->cuts);
    archive_check(file, feature->cuts.count < MOST_BINS, "cuts");
}

static void store_encoded(Archive *file, EncodedCategory *encoded, size_t p, size_t classes) {
    category_store(file, &encoded->category, p);
    const size_t size = (encoded->category.levels + 1) * target_means_width(classes);
    size_t count = size;
    store_packed(file, "level-bins", &encoded->bins, &count);
    archive_check(file, count == size, "level-bins");
    for (size_t k = 0; k < size; k++)
        archive_check(file, encoded->bins[k] < MOST_BINS, "level-bins");
}

void tree_columns_store(Archive *file, TreeColumns *columns, size_t p, size_t classes) {
    store_length(file, "ratios", &columns->ratio_count);
    if (file->is_loading) {
        columns->p = p;
        columns->classes = classes;
        columns->ratios = NEW(Ratio, columns->ratio_count);
        columns->features = NEW(FeatureBins, plain_count(columns));
    }
    for (size_t r = 0; r < columns->ratio_count; r++)
        ratio_store(file, &columns->ratios[r], p);
    for (size_t d = 0; d < plain_count(columns); d++)
        store_feature(file, &columns->features[d]);
    store_length(file, "encoded-categories", &columns->encoded_count);
    if (file->is_loading)
        columns->encoded = NEW(EncodedCategory, columns->encoded_count);
    for (size_t e = 0; e < columns->encoded_count; e++)
        store_encoded(file, &columns->encoded[e], p, classes);
}

void tree_columns_free(TreeColumns *columns) {
    for (size_t d = 0; d < plain_count(columns); d++)
        FREE(columns->features[d].cuts.at);
    for (size_t e = 0; e < columns->encoded_count; e++) {
        category_free(&columns->encoded[e].category);
        FREE(columns->encoded[e].bins);
    }
    FREE(columns->ratios);
    FREE(columns->features);
    FREE(columns->encoded);
}

static void bin_feature(void *context, size_t d) {
    const TrainColumns *train = context;
    const Data *data = train->data;
    FeatureBins *feature = &train->columns->features[d];
    double *values = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        values[i] = plain_value(train->columns, data->x, i, d);
    if (d < data->p)
        feature->named_levels = min_size(levels_of_feature(data, d), MOST_NAMED_LEVELS);
    if (feature->named_levels == 0)
        feature->cuts = cuts_new(values, data->n, train->most_bins);
    train->shapes[d] = (ColumnShape){.bins = feature->named_levels + feature->cuts.count + 1,
                                     .is_nominal = feature->named_levels > 0};
    for (size_t i = 0; i < data->n; i++)
        train->binned.bin[d * data->n + i] = bin_of(feature, values[i]);
    FREE(values);
}

// The folds within some rows that give each its target means. They keep groups whole, or else are
// stretches of time that look forward.
static Folds inner_folds(const Data *data, bool look_forward, QuickRandom *random) {
    const Folds folds = {.count = INNER_FOLDS,
                         .of_row = NEW(size_t, data->n),
                         .look_forward = look_forward && data->time};
    const size_t *unit = folds.look_forward ? data->time : data->group;
    const size_t units = unit ? count_codes(unit, data->n) : data->n;
    size_t *place = first_numbers(units);
    for (size_t k = 1; !folds.look_forward && k < units; k++) {
        const size_t other = quick_below(random, k + 1);
        place[k] = place[other];
        place[other] = k;
    }
    for (size_t i = 0; i < data->n; i++)
        folds.of_row[i] = place[unit ? unit[i] : i] * folds.count / units;
    FREE(place);
    return folds;
}

// The cuts come from the train rows' own encodings, and new rows get those of all the train rows.
static void bin_category(void *context, size_t e) {
    const TrainColumns *train = context;
    const Data *data = train->data;
    EncodedCategory *encoded = &train->columns->encoded[e];
    const size_t levels = encoded->category.levels, width = target_means_width(data->classes);
    const size_t *level = train->levels[e] = category_levels(&encoded->category, data);
    const Folds folds = inner_folds(data, train->folds->look_forward, &(QuickRandom){train->seed});
    double *encodings = target_means_out_of_fold(data, level, levels, &folds);
    TargetMeans means = target_means_fit(data, level, levels);
    encoded->bins = NEW(uint32_t, (levels + 1) * width);
    for (size_t c = 0; c < width; c++) {
        const size_t d = first_column_of(train->columns, e) + c;
        double *values = column_of(encodings, data->n, width, c);
        Cuts *cuts = &train->cuts[e * width + c];
        *cuts = cuts_new(values, data->n, train->most_bins);
        train->shapes[d] = (ColumnShape){.bins = cuts->count + 1};
        for (size_t i = 0; i < data->n; i++)
            train->binned.bin[d * data->n + i] = (uint8_t)cuts_bin(cuts, values[i]);
        for (size_t l = 0; l <= levels; l++)
            encoded->bins[l * width + c] =
                (uint32_t)cuts_bin(cuts, target_means_of(&means, (double)l)[c]);
        FREE(values);
    }
    target_means_free(&means);
    FREE(encodings);
    FREE(folds.of_row);
}

static TreeColumns choose_columns(const Data *data) {
    TreeColumns columns = {.p = data->p, .classes = data->classes};
    columns.ratios = ratios_choose(data, &columns.ratio_count);
    columns.features = NEW(FeatureBins, plain_count(&columns));
    Category *categories = categories_choose(data, FEWEST_ENCODED_LEVELS, &columns.encoded_count);
    columns.encoded = NEW(EncodedCategory, columns.encoded_count);
    for (size_t e = 0; e < columns.encoded_count; e++)
        columns.encoded[e].category = categories[e];
    FREE(categories);
    return columns;
}

TrainColumns train_columns_new(TreeColumns *columns, const Data *data, const Folds *folds,
                               const TreeSettings *settings) {
    *columns = choose_columns(data);
    const size_t count = tree_columns_count(columns);
    TrainColumns train = {
        .data = data,
        .folds = folds,
        .columns = columns,
        .most_bins = min_size(settings->bins, MOST_BINS),
        .seed = settings->seed,
        .shapes = NEW(ColumnShape, count),
        .binned = {.rows = data->n, .columns = count, .bin = NEW(uint8_t, data->n * count)},
        .levels = NEW(size_t *, columns->encoded_count),
        .cuts = NEW(Cuts, count - plain_count(columns))};
    const bool is_large = deserves_threads(data->n, count);
    parallel_for(bin_feature, &train, plain_count(columns), is_large);
    parallel_for(bin_category, &train, columns->encoded_count, is_large);
    return train;
}

// The counts give no target away, and stay as they are.
static void encode_again(const TrainColumns *train, size_t e, const size_t *rows,
                         const Data *fitted, QuickRandom *random, const BinnedRows *binned) {
    const size_t levels = train->columns->encoded[e].category.levels;
    size_t *level = gather_counts(train->levels[e], rows, binned->rows);
    const Folds folds = inner_folds(fitted, train->folds->look_forward, random);
    double *encodings = target_means_out_of_fold(fitted, level, levels, &folds);
    TargetMeans means = target_means_fit(fitted, level, levels);
    for (size_t c = 0; c < score_count(fitted->classes); c++) {
        uint8_t *bin = binned->bin + (first_column_of(train->columns, e) + c) * binned->rows;
        for (size_t i = 0; i < binned->rows; i++) {
            const double *encoding = i < fitted->n ? encodings + i * means.width
                                                   : target_means_of(&means, (double)level[i]);
            bin[i] = (uint8_t)cuts_bin(&train->cuts[e * means.width + c], encoding[c]);
        }
    }
    target_means_free(&means);
    FREE(encodings);
    FREE(folds.of_row);
    FREE(level);
}

BinnedRows train_columns_of(const TrainColumns *train, const size_t *rows, size_t count,
                            const Data *fitted, QuickRandom *random) {
    const BinnedRows *all = &train->binned;
    const BinnedRows binned = {
        .rows = count, .columns = all->columns, .bin = NEW(uint8_t, count * all->columns)};
    for (size_t d = 0; d < all->columns; d++)
        for (size_t i = 0; i < count; i++)
            binned.bin[d * count + i] = all->bin[d * all->rows + rows[i]];
    for (size_t e = 0; e < train->columns->encoded_count; e++)
        encode_again(train, e, rows, fitted, random, &binned);
    return binned;
}

void train_columns_free(TrainColumns *train) {
    for (size_t e = 0; e < train->columns->encoded_count; e++)
        FREE(train->levels[e]);
    for (size_t k = 0; k < train->binned.columns - plain_count(train->columns); k++)
        FREE(train->cuts[k].at);
    FREE(train->levels);
    FREE(train->cuts);
    FREE(train->shapes);
    FREE(train->binned.bin);
}
