#include "plot/layer.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "plot/downsample.h"

#include <math.h>

enum { SERIES_COLORS = INK + 1, FEW_CELLS = 2500 };

typedef struct {
    const char *axes, *using, *picture, *text; // the last two follow gnuplot's `with`
} MarkStyle;

// A mark that has only axes here is styled by its series or its count. In text, line type 0 is
// dots and −1 is strokes.
static const MarkStyle MARK_STYLES[] = {
    [SCATTER] = {.axes = "xy"},
    [POINTS] = {.axes = "xy"},
    [LINE] = {.axes = "xy"},
    [DASHED_LINE] = {"xy", "1:2", "lines lw 1.2 dt 2", "lines lt 0"},
    [BARS] = {"xy", "1:2:(0):1:($2-BAR):($2+BAR)", "boxxyerror", "boxxyerror lt 7 fs empty"},
    [SPANS] = {"yxx", "2:1:2:3:($1-BAR):($1+BAR)", "boxxyerror", "boxxyerror lt 7 fs empty"},
    [RIBBON] = {"xyy", "1:2:3", "filledcurves", "filledcurves lt 0"},
    [Y_ERROR_BARS] = {"xyy", "1:2:(0):($3-$2)", "vectors nohead lw 1.4", "vectors nohead lt -1"},
    [X_ERROR_BARS] = {"yxx", "2:1:($3-$2):(0)", "vectors nohead lw 1.4", "vectors nohead lt -1"},
    [COLORED_SCATTER] = {.axes = "xyc"},
    [HEAT_MAP] = {.axes = "xyc"},
};

unsigned color_code(Color color) {
    static const unsigned CODES[] = {0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0xCC79A7,
                                     0x56B4E9, 0x222222, 0x888888, 0xC5DFF0, 0xFFFFFF};
    return CODES[color];
}

static unsigned tinted(unsigned code, double tint) {
    unsigned mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const unsigned channel = code >> shift & 0xFF;
        mixed |= (channel + (unsigned)(tint * (0xFF - channel))) << shift;
    }
    return mixed;
}

const char *layer_axes(const Layer *layer) {
    return MARK_STYLES[layer->mark].axes;
}

static bool has_gap(const Layer *layer, size_t row) {
    for (size_t c = 0; layer_axes(layer)[c]; c++)
        if (isnan(layer->columns[c][row]))
            return true;
    return false;
}

static void write_row(FILE *out, const Layer *layer, size_t row) {
    for (size_t c = 0; layer_axes(layer)[c]; c++) {
        char text[NUMBER_TEXT];
        number_print(layer->columns[c][row], text);
        fprintf(out, "%s%c", text, layer_axes(layer)[c + 1] ? ' ' : '\n');
    }
}

size_t layer_write_data(FILE *out, const Layer *layer, size_t number, Medium medium) {
    const bool keeps_gaps =
        layer->mark == HEAT_MAP && medium != AS_TEXT; // an image has every pixel
    size_t count = 0, *rows = NEW(size_t, layer->count);
    for (size_t k = 0; k < layer->count; k++)
        if (keeps_gaps || !has_gap(layer, k))
            rows[count++] = k;
    if (layer->mark == SCATTER || layer->mark == COLORED_SCATTER)
        count = downsample_scatter(layer->columns[0], layer->columns[1], rows, count);
    if (layer->mark == LINE || layer->mark == RIBBON || layer->mark == DASHED_LINE)
        count = downsample_line(rows, count);
    fprintf(out, "$d%zu << END\n", number);
    for (size_t k = 0; k < count; k++)
        write_row(out, layer, rows[k]);
    fputs("END\n", out);
    FREE(rows);
    return count;
}

static char *text_style(const Layer *layer) {
    static const char SYMBOLS[MOST_SERIES + 1] = "ox#@%&ABCDEFGHJKLMNPQ";
    const MarkStyle *style = &MARK_STYLES[layer->mark];
    const size_t index = layer->look.series ? layer->look.series - 1 : layer->look.color % INK;
    switch (layer->mark) {
    case SCATTER:
    case POINTS:
        return text_format("using 1:2 with points pt '%c'", SYMBOLS[index]);
    case LINE:
        return text_format("using 1:2 with lines lt %zu",
                           layer->look.series ? layer->look.series : 1);
    case COLORED_SCATTER:
    case HEAT_MAP:
        return text_copy("using 1:2:(shade($3)) with labels");
    default:
        return text_format("using %s with %s", style->using, style->text);
    }
}

// The more points there are, the smaller and the fainter they are drawn.
static char *picture_style(const Layer *layer, size_t rows) {
    static const int POINT_TYPES[] = {7, 5, 9}, DASHES[] = {1, 4, 3};
    const MarkStyle *style = &MARK_STYLES[layer->mark];
    const size_t index = layer->look.series ? layer->look.series - 1 : 0,
                 round = index / SERIES_COLORS;
    const unsigned color =
        tinted(color_code(layer->look.series ? (Color)(index % SERIES_COLORS) : layer->look.color),
               layer->look.tint);
    const double crowding = fmin(1, fmax(0, log10((double)rows / 30) / 2.5));
    switch (layer->mark) {
    case SCATTER:
        return text_format("using 1:2 with points pt 7 ps %.2f lw 0 lc rgb '#%02X%06X'",
                           0.9 - 0.55 * crowding, (unsigned)(40 + 140 * crowding), color);
    case POINTS:
        return text_format("using 1:2 with points pt %d ps 0.9 lc rgb '#%06X'", POINT_TYPES[round],
                           color);
    case LINE:
        return text_format("using 1:2 with lines lw 2 dt %d lc rgb '#%06X'", DASHES[round], color);
    case COLORED_SCATTER:
        return text_format("using 1:2:3 with points pt 7 ps %.2f lc palette", 1.3 - 0.9 * crowding);
    case HEAT_MAP: // a viewer would blur a small bitmap
        return text_format("using 1:2:3 with image%s", rows <= FEW_CELLS ? " pixels" : "");
    default:
        return text_format("using %s with %s lc rgb '#%06X'", style->using, style->picture, color);
    }
}

char *layer_style(const Layer *layer, size_t rows, Medium medium) {
    return medium == AS_TEXT ? text_style(layer) : picture_style(layer, rows);
}
