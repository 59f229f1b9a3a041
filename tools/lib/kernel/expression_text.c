#include "base/text.h"
#include "kernel/expression.h"

#include <math.h>

typedef struct {
    FILE *out;
    const Kernel *kernel;
    char *const *features;
    const char *gap; // before the leaf's next argument
} Printer;

// A length has been through γ, which may have changed its last digits.
#define SETTING "%.14g"

static void begin_argument(Printer *printer) {
    fputs(printer->gap, printer->out);
    printer->gap = ", ";
}

static void put_setting(Printer *printer, const char *name, double value) {
    begin_argument(printer);
    fprintf(printer->out, "%s=" SETTING, name, value);
}

static void put_column(Printer *printer, const char *name) {
    bool is_bare = true;
    for (const char *c = name; *c; c++)
        is_bare = is_bare && is_bare_character(*c);
    begin_argument(printer);
    fputs(is_bare ? "" : "\"", printer->out);
    for (const char *c = name; *c; c++)
        fprintf(printer->out, "%s%c", *c == '"' ? "\"" : "", *c);
    fputs(is_bare ? "" : "\"", printer->out);
}

static void put_list(Printer *printer, const char *name, const double *values, size_t count,
                     bool gamma_as_length) {
    begin_argument(printer);
    fprintf(printer->out, count > 1 ? "%s=(" : "%s=", name);
    for (size_t k = 0; k < count; k++)
        fprintf(printer->out, "%s" SETTING, k > 0 ? ", " : "",
                gamma_as_length ? sqrt(0.5 / values[k]) : values[k]);
    fputs(count > 1 ? ")" : "", printer->out);
}

// `variance` is NaN for none.
static void put_leaf(Printer *printer, const Leaf *leaf, double variance) {
    const LeafTraits *traits = leaf_traits(leaf->kind);
    const double *own = printer->kernel->parameters + leaf->first_parameter;
    fprintf(printer->out, "%s(", LEAF_NAMES[leaf->kind]);
    printer->gap = "";
    for (size_t k = 0; k < leaf->column_count; k++)
        put_column(printer, printer->features[leaf->columns[k]]);
    if (leaf->kind == KERNEL_CONSTANT)
        variance = *own * (isnan(variance) ? 1 : variance);
    if (!isnan(variance))
        put_setting(printer, "variance", variance);
    if (traits->is_stationary)
        put_list(printer, "length", own, leaf->parameter_count, true);
    if (traits->has_shape)
        put_setting(printer, leaf->kind == KERNEL_RQ ? "alpha" : "period",
                    own[leaf->parameter_count]);
    if (traits->has_degree) {
        put_setting(printer, "gamma", *own);
        put_setting(printer, "degree", (double)leaf->degree);
    }
    if (traits->has_degree || (leaf->kind == KERNEL_LINEAR && leaf->coef0 > 0))
        put_setting(printer, "coef0", leaf->coef0);
    if (leaf->origin_count > 0 && !leaf->is_centered)
        put_list(printer, "origin", leaf->origin, leaf->origin_count, false);
    fputs(")", printer->out);
}

static bool starts_with_leaf(const Node *nodes, size_t at) {
    while (nodes[at].operation == NODE_PRODUCT)
        at = nodes[at].left;
    return nodes[at].operation == NODE_LEAF;
}

// A constant before a product is shown as its first leaf's variance.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void put_node(Printer *printer, size_t at, double variance, bool is_factor) {
    const Node *nodes = printer->kernel->nodes, *node = &nodes[at];
    const bool is_sum = node->operation == NODE_SUM;
    if (node->operation == NODE_LEAF) {
        put_leaf(printer, &node->leaf, variance);
    } else if (!is_sum && node_is_constant(&nodes[node->left]) &&
               starts_with_leaf(nodes, node->right)) {
        const double own = printer->kernel->parameters[nodes[node->left].leaf.first_parameter];
        put_node(printer, node->right, own * (isnan(variance) ? 1 : variance), true);
    } else {
        fputs(is_sum && is_factor ? "(" : "", printer->out);
        put_node(printer, node->left, variance, !is_sum);
        fputs(is_sum ? " + " : " * ", printer->out);
        put_node(printer, node->right, NAN, !is_sum);
        fputs(is_sum && is_factor ? ")" : "", printer->out);
    }
}

char *expression_text(const Kernel *kernel, char *const *features) {
    TextStream *stream = text_stream_open();
    Printer printer = {.out = stream->file, .kernel = kernel, .features = features, .gap = ""};
    put_node(&printer, kernel_root(kernel), NAN, false);
    return text_stream_close(stream);
}
