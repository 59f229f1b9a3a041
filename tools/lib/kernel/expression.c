#include "kernel/expression.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "numeric/array.h"

#include <stdarg.h>

const char *const LEAF_NAMES[] = {[KERNEL_RBF] = "rbf",
                                  [KERNEL_LINEAR] = "linear",
                                  [KERNEL_POLY] = "poly",
                                  [KERNEL_MATERN12] = "matern12",
                                  [KERNEL_MATERN32] = "matern32",
                                  [KERNEL_MATERN52] = "matern52",
                                  [KERNEL_RQ] = "rq",
                                  [KERNEL_PERIODIC] = "periodic",
                                  [KERNEL_LAPLACE] = "",
                                  [KERNEL_BROWNIAN] = "",
                                  [KERNEL_CONSTANT] = "constant",
                                  NULL};

static const double LARGEST_SETTING = 1e100;

typedef struct {
    const char *text, *at;
    const Vocabulary *features;
    size_t leaves;
    Status status; // after an error, the text reads as if it had ended
} Parser;

static void parse_error(Parser *parser, const char *place, const char *format, ...)
    PRINTF_LIKE_AT(3);

static void parse_error(Parser *parser, const char *place, const char *format, ...) {
    if (parser->status.failed)
        return;
    char cause[sizeof parser->status.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t characters = 1;
    for (const char *c = parser->text; c < place; c++)
        characters += (*c & 0xC0) != 0x80;
    parser->status = failure(NO_REMEDY, "the kernel, at character %zu: %s", characters, cause);
}

static char peek(Parser *parser) {
    parser->at += strspn(parser->at, " \t\r\n");
    if (parser->status.failed)
        return '\0';
    return *parser->at;
}

static bool consume(Parser *parser, char wanted) {
    const bool is_there = peek(parser) == wanted;
    parser->at += is_there;
    return is_there;
}

static void expected(Parser *parser, const char *wanted) {
    if (peek(parser))
        parse_error(parser, parser->at, "expected %s before '%.*s'", wanted,
                    (int)strcspn(parser->at + 1, " ,()") + 1, parser->at);
    else
        parse_error(parser, parser->at, "expected %s, but the kernel ends", wanted);
}

bool is_bare_character(char c) {
    return (unsigned char)c > ' ' && !strchr("()+*,=~'\"", c);
}

// Bare, or in either kind of quotes, within which a quote is doubled.
static char *read_name(Parser *parser, const char *wanted) {
    const char quote = peek(parser), *start = parser->at;
    char *name = NEW(char, strlen(start) + 1), *out = name;
    if (quote != '"' && quote != '\'') {
        while (quote && is_bare_character(*parser->at))
            *out++ = *parser->at++;
        if (out == name)
            expected(parser, wanted);
        return name;
    }
    for (parser->at++; *parser->at && (*parser->at != quote || parser->at[1] == quote);) {
        parser->at += *parser->at == quote;
        *out++ = *parser->at++;
    }
    if (*parser->at)
        parser->at++;
    else
        parse_error(parser, start, "this quote is never closed");
    return name;
}

static double read_number(Parser *parser) {
    peek(parser);
    char *text = text_format("%.*s", (int)strspn(parser->at, "0123456789.eE+-"), parser->at);
    double value = 1;
    if (number_parse(text, &value))
        parser->at += strlen(text);
    else
        expected(parser, "a number");
    FREE(text);
    return value;
}

// A leaf as it is being read.
enum { VARIANCE, LENGTH_SCALE, GAMMA, ALPHA, PERIOD, DEGREE, COEF0, ORIGIN, SETTING_COUNT };
static const char *const SETTING_NAMES[] = {"variance", "length", "gamma", "alpha",
                                            "period",   "degree", "coef0", "origin"};

typedef struct {
    const char *place; // NULL if it was not given
    bool is_held;
    size_t count;
    double *values;
} Setting;

typedef struct {
    Leaf leaf;
    Setting settings[SETTING_COUNT];
} LeafSpec;

static bool has_setting(int kind, int setting) {
    const LeafTraits *traits = leaf_traits(kind);
    const bool multiplies = kind == KERNEL_LINEAR || kind == KERNEL_POLY;
    const bool applies[] = {[VARIANCE] = true,
                            [LENGTH_SCALE] = traits->is_stationary,
                            [GAMMA] = traits->has_degree,
                            [ALPHA] = kind == KERNEL_RQ,
                            [PERIOD] = kind == KERNEL_PERIODIC,
                            [DEGREE] = traits->has_degree,
                            [COEF0] = multiplies,
                            [ORIGIN] = multiplies};
    return applies[setting];
}

static void unknown_setting(Parser *parser, const char *place, int kind, const char *name) {
    char known[80] = "";
    for (int s = 0; s < SETTING_COUNT; s++)
        if (has_setting(kind, s))
            snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", s ? ", " : "",
                     SETTING_NAMES[s]);
    parse_error(parser, place, "%s has no setting '%.30s', only %s", LEAF_NAMES[kind], name, known);
}

static void read_value(Parser *parser, int which, Setting *setting) {
    peek(parser);
    const char *place = parser->at;
    const double value = read_number(parser);
    if (which == DEGREE && (value < 1 || value > HIGHEST_DEGREE || value != floor(value)))
        parse_error(parser, place, "the degree must be a whole number from 1 to %d",
                    HIGHEST_DEGREE);
    else if (which == ORIGIN && fabs(value) > LARGEST_SETTING)
        parse_error(parser, place, "the origin must be within 1e100 of 0");
    else if (which != ORIGIN && !(value >= 1 / LARGEST_SETTING && value <= LARGEST_SETTING) &&
             !(which == COEF0 && value == 0))
        parse_error(parser, place, "%s must be above 0, and from 1e-100 to 1e100",
                    SETTING_NAMES[which]);
    setting->values = RESIZE(double, setting->values, setting->count + 1);
    setting->values[setting->count++] = parser->status.failed ? 1 : value;
}

static void read_setting(Parser *parser, LeafSpec *spec, const char *name, const char *place) {
    int which = 0;
    while (which < SETTING_COUNT &&
           !(text_equals(name, SETTING_NAMES[which]) && has_setting(spec->leaf.kind, which)))
        which++;
    if (which == SETTING_COUNT) {
        unknown_setting(parser, place, spec->leaf.kind, name);
        return;
    }
    Setting *setting = &spec->settings[which];
    if (setting->place)
        parse_error(parser, place, "%s is given twice", name);
    setting->place = place;
    setting->is_held = *parser->at++ == '=';
    if (!setting->is_held && which >= DEGREE)
        parse_error(parser, parser->at - 1, "%s is not learned, so it takes =", name);
    const bool is_list =
        (which == ORIGIN || (which == LENGTH_SCALE && spec->leaf.kind != KERNEL_PERIODIC)) &&
        consume(parser, '(');
    do
        read_value(parser, which, setting);
    while (is_list && consume(parser, ','));
    if (is_list && !consume(parser, ')'))
        expected(parser, "a comma or )");
}

static void add_column(Parser *parser, Leaf *leaf, size_t column, const char *place) {
    for (size_t k = 0; k < leaf->column_count; k++)
        if (leaf->columns[k] == column)
            parse_error(parser, place, "this column is listed twice");
    leaf->columns = RESIZE(size_t, leaf->columns, leaf->column_count + 1);
    leaf->columns[leaf->column_count++] = column;
}

// A column that has been encoded is all its features NAME=LEVEL.
static void add_named_column(Parser *parser, Leaf *leaf, const char *name, const char *place) {
    const Vocabulary *features = parser->features;
    const size_t before = leaf->column_count, length = strlen(name);
    if (leaf->kind == KERNEL_CONSTANT)
        parse_error(parser, place, "constant takes no columns");
    if (!features->names)
        return;
    Suggestion suggestion = {.typed = name};
    for (size_t d = 0; d < features->count; d++) {
        if (text_equals(features->names[d], name)) {
            add_column(parser, leaf, d, place);
            return;
        }
        suggest(&suggestion, features->names[d]);
    }
    for (size_t d = 0; d < features->count; d++)
        if (strncmp(features->names[d], name, length) == 0 && features->names[d][length] == '=')
            add_column(parser, leaf, d, place);
    if (leaf->column_count > before)
        return;
    if (suggestion_is_near(&suggestion))
        parse_error(parser, place, "there is no feature '%.40s'; the nearest is '%.40s'", name,
                    suggestion.nearest);
    else
        parse_error(parser, place, "there is no feature '%.40s'", name);
}

static void read_arguments(Parser *parser, LeafSpec *spec) {
    if (!consume(parser, '(') || consume(parser, ')'))
        return;
    do {
        peek(parser);
        const char *place = parser->at;
        char *name = read_name(parser, "a column or a setting");
        if (peek(parser) == '=' || peek(parser) == '~')
            read_setting(parser, spec, name, place);
        else if (is_bare_character(peek(parser)))
            expected(parser, "a comma (a name with spaces needs quotes)");
        else
            add_named_column(parser, &spec->leaf, name, place);
        FREE(name);
    } while (consume(parser, ','));
    if (!consume(parser, ')'))
        expected(parser, "a comma or )");
}

static int read_kind(Parser *parser) {
    peek(parser);
    const char *place = parser->at;
    char *name = read_name(parser, "a kernel, such as rbf,");
    int kind = 0;
    while (kind <= KERNEL_CONSTANT && !(*name && text_equals(name, LEAF_NAMES[kind])))
        kind++;
    if (number_parse(name, &(double){0}))
        parse_error(parser, place, "a factor goes inside its kernel, as in rbf(variance=%.20s)",
                    name);
    if (text_equals(name, "white") || text_equals(name, "noise"))
        parse_error(parser, place, "noise is no part of the kernel; the learner has its own");
    if (kind > KERNEL_CONSTANT)
        parse_error(
            parser, place,
            "'%.30s' is not one of rbf|matern12|matern32|matern52|rq|periodic|linear|poly|constant",
            name);
    if (++parser->leaves > MOST_LEAVES)
        parse_error(parser, place, "there are more than %d kernels, which is the limit",
                    MOST_LEAVES);
    FREE(name);
    return parser->status.failed ? KERNEL_CONSTANT : kind;
}

static double value_of(const Setting *setting, size_t k, double fallback) {
    return setting->count == 0 ? fallback : setting->values[min_size(k, setting->count - 1)];
}

static Expression variance_of(const Setting *setting) {
    return (Expression){kernel_constant(value_of(setting, 0, NAN)),
                        COPY(bool, &setting->is_held, 1)};
}

// A list has a value for each of the leaf's columns.
static void check_count(Parser *parser, const Setting *setting, const char *what, size_t width) {
    if (parser->features->names && setting->count > 1 && setting->count != width)
        parse_error(parser, setting->place, "there are %zu %s for %zu features", setting->count,
                    what, width);
}

static void take_origin(Parser *parser, const Setting *origin, Leaf *leaf) {
    const size_t width = leaf_width(leaf, parser->features->count);
    check_count(parser, origin, "origins", width);
    leaf->origin_count = origin->place ? width : 0;
    leaf->origin = NEW(double, leaf->origin_count);
    for (size_t d = 0; d < leaf->origin_count; d++)
        leaf->origin[d] = value_of(origin, d, 0);
}

static Expression shape_of(Parser *parser, LeafSpec *spec) {
    Leaf *leaf = &spec->leaf;
    const bool has_length = has_setting(leaf->kind, LENGTH_SCALE);
    const Setting *scale = &spec->settings[has_length ? LENGTH_SCALE : GAMMA];
    const Setting *shape = &spec->settings[leaf->kind == KERNEL_RQ ? ALPHA : PERIOD];
    const size_t width = leaf_width(leaf, parser->features->count);
    check_count(parser, scale, "lengths", width);
    const bool has_own = parser->features->has_own_lengths && has_length &&
                         leaf->kind != KERNEL_PERIODIC && !scale->is_held;
    const size_t gammas = max_size(has_own ? width : scale->count, 1);
    double *values = NEW(double, gammas + 1);
    bool *is_held = NEW(bool, gammas + 1);
    for (size_t k = 0; k < gammas; k++) {
        values[k] = has_length ? 0.5 / square(value_of(scale, k, NAN)) : value_of(scale, k, NAN);
        is_held[k] = scale->is_held;
    }
    values[gammas] = value_of(shape, 0, NAN);
    is_held[gammas] = shape->is_held;
    leaf->degree = (size_t)value_of(&spec->settings[DEGREE], 0, 3);
    leaf->coef0 = value_of(&spec->settings[COEF0], 0, leaf->kind == KERNEL_LINEAR ? 0 : 1);
    take_origin(parser, &spec->settings[ORIGIN], leaf);
    const Expression expression = {kernel_of_leaf(*leaf, values, gammas), is_held};
    FREE(values);
    return expression;
}

// `left` becomes the two together, and `right` is freed.
static void join_and_free(Expression *left, Operation operation, Expression right) {
    const size_t first = left->kernel.parameter_count, more = right.kernel.parameter_count;
    const Expression both = {kernel_join(operation, &left->kernel, &right.kernel),
                             NEW(bool, first + more)};
    for (size_t k = 0; k < first + more; k++)
        both.is_held[k] = k < first ? left->is_held[k] : right.is_held[k - first];
    expression_free(left);
    expression_free(&right);
    *left = both;
}

static Expression read_leaf(Parser *parser) {
    LeafSpec spec = {.leaf.kind = read_kind(parser)};
    read_arguments(parser, &spec);
    const Setting *variance = &spec.settings[VARIANCE];
    const bool has_variance = variance->place || spec.leaf.kind == KERNEL_CONSTANT;
    Expression leaf = has_variance ? variance_of(variance) : shape_of(parser, &spec);
    if (has_variance && spec.leaf.kind != KERNEL_CONSTANT)
        join_and_free(&leaf, NODE_PRODUCT, shape_of(parser, &spec));
    for (int s = 0; s < SETTING_COUNT; s++)
        FREE(spec.settings[s].values);
    FREE(spec.leaf.columns);
    FREE(spec.leaf.origin);
    return leaf;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the brackets.
static Expression read_sum(Parser *parser, size_t depth);

static Expression read_factor(Parser *parser, size_t depth) {
    if (depth == DEEPEST_BRACKETS && peek(parser) == '(')
        parse_error(parser, parser->at, "brackets go more than %d deep, which is the limit",
                    DEEPEST_BRACKETS);
    if (!consume(parser, '('))
        return read_leaf(parser);
    const Expression inner = read_sum(parser, depth + 1);
    if (!consume(parser, ')'))
        expected(parser, "+, * or )");
    return inner;
}

static Expression read_term(Parser *parser, size_t depth) {
    Expression product = read_factor(parser, depth);
    while (consume(parser, '*'))
        join_and_free(&product, NODE_PRODUCT, read_factor(parser, depth));
    for (size_t k = 0; k < product.kernel.node_count; k++)
        if (node_is_constant(&product.kernel.nodes[k]))
            return product;
    Expression term = variance_of(&(Setting){0});
    join_and_free(&term, NODE_PRODUCT, product);
    return term;
}

static Expression read_sum(Parser *parser, size_t depth) {
    Expression sum = read_term(parser, depth);
    while (consume(parser, '+'))
        join_and_free(&sum, NODE_SUM, read_term(parser, depth));
    return sum;
}
// NOLINTEND(misc-no-recursion)

Status expression_parse(const char *text, const Vocabulary *features, Expression *expression) {
    Parser parser = {.text = text, .at = text, .features = features};
    *expression = read_sum(&parser, 0);
    if (peek(&parser))
        expected(&parser, "+ or *");
    return parser.status;
}

void expression_free(Expression *expression) {
    kernel_free(&expression->kernel);
    FREE(expression->is_held);
}
