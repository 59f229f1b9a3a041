// What surrounds a figure's layers: the terminal and its size, the axes, the labels and the key.
#include "base/memory.h"
#include "base/text.h"
#include "plot/figure.h"
#include "plot/quote.h"

enum { LETTER_PIXELS = 8, ROW_PIXELS = 24, FRAME_PIXELS = 120 };
enum { KEY_SAMPLE = 7, LIST_LETTERS = 68 };

// The look of plots/style.gnuplot, with viridis for the palette.
static const char PICTURE_LOOK[] =
    "set border 3 lc rgb '#222222'\n"
    "set tics nomirror out scale 0.6\n"
    "set grid lt 1 lc rgb '#E8E8E8'\n"
    "set style fill solid noborder\n"
    "set palette defined (0 '#440154', 1 '#472D7B', 2 '#3B528B', 3 '#2C728E', 4 '#21918C', "
    "5 '#28AE80', 6 '#5EC962', 7 '#ADDC30', 8 '#FDE725')\n"
    "BAR = 0.35\n";

static const char TEXT_LOOK[] = "set border 3\n"
                                "set tics nomirror scale 0\n"
                                "unset colorbox\n"
                                "BAR = 0\n";

typedef struct {
    size_t width, height; // in pixels, or characters of text
    size_t letters;       // that fit across, beside any list of names
} Page;

static bool has_colors(const Figure *figure) {
    return extent_length(figure->color.extent) >= 0;
}

// The key goes below the figure if it fits on one line, and else beside it.
static void place_key(const Figure *figure, Page *page) {
    const size_t entry = figure->key_width + KEY_SAMPLE;
    fputs("set key reverse Left samplen 2\n", figure->out);
    if (figure->keys * entry > page->letters) {
        fputs("set key outside right top\n", figure->out);
        page->width += LETTER_PIXELS * entry;
        page->height = max_size(page->height, FRAME_PIXELS + ROW_PIXELS * figure->keys);
    } else if (figure->keys > 0) {
        fputs("set bmargin 5.5\nset key horizontal center bottom at screen 0.5, 0.015\n",
              figure->out);
        page->height += ROW_PIXELS;
    }
}

// In text a list has one line for each row, or names would overwrite each other.
static Page write_text_page(const Figure *figure) {
    const size_t columns = figure->settings->columns;
    const size_t above = 2, below = 4 + figure->keys;
    const size_t lines = figure->is_list ? figure->y.categories + 2 + above + below
                                         : max_size(figure->settings->lines, 12 + above + below);
    fprintf(figure->out, "set terminal dumb nofeed noenhanced size %zu, %zu\n%s", columns, lines,
            TEXT_LOOK);
    fprintf(figure->out, "set tmargin %zu\nset bmargin %zu\n", above, below);
    fputs("set key reverse Left samplen 2 vertical center bottom at screen 0.5, 0\n", figure->out);
    return (Page){columns, lines, columns - min_size((size_t)figure->name_width, columns / 3)};
}

static Page write_picture_page(const Figure *figure) {
    const size_t width = figure->has_equal_units && !has_colors(figure) ? 600 : 720;
    Page page = {width, figure->has_equal_units ? 580 : 520, width / LETTER_PIXELS};
    if (figure->is_list) {
        const size_t margin = (size_t)figure->name_width + (figure->y.label ? 8 : 5);
        fprintf(figure->out, "set lmargin %zu\n", margin);
        page = (Page){LETTER_PIXELS * (LIST_LETTERS + margin),
                      FRAME_PIXELS + ROW_PIXELS * figure->y.categories, LIST_LETTERS};
    }
    place_key(figure, &page);
    fprintf(figure->out, "set terminal %s noenhanced background '#FFFFFF' size %zu, %zu\n%s",
            figure->settings->medium == AS_PNG ? "pngcairo font 'DejaVu Sans,10'"
                                               : "svg font 'DejaVu Sans,13'",
            page.width, page.height, PICTURE_LOOK);
    if (figure->has_equal_units)
        fputs("set size ratio -1\n", figure->out);
    return page;
}

static void write_label(const Figure *figure, const char *which, const char *text, size_t width) {
    fprintf(figure->out, "set %s ", which);
    write_quoted(figure->out, figure->settings->medium, text ? text : "", width);
    fputc('\n', figure->out);
}

// Text cannot be turned on its side, so there the y label stands above its axis.
static void write_labels(const Figure *figure, Page page) {
    const size_t room = page.letters * 3 / 4, taken = min_size(strlen(figure->note), room / 2);
    char *label = shortened(figure->x.label, room - taken);
    char *xlabel = text_format(*figure->note ? "%s (%s)" : "%s", label, figure->note);
    write_label(figure, "xlabel", xlabel, page.letters);
    if (figure_is_text(figure)) {
        write_label(figure, "label at screen 0.5, 1 center", figure->title, page.width - 2);
        write_label(figure, "label at screen 0, 1 offset 0, -1", figure->y.label, room);
    } else {
        const size_t upright = max_size(page.height * 3 / 4 / LETTER_PIXELS, 20);
        write_label(figure, "title", figure->title, room);
        write_label(figure, "ylabel", figure->y.label, upright);
        write_label(figure, "cblabel", figure->color.label, upright);
    }
    FREE(label);
    FREE(xlabel);
}

static void write_shades(Figure *figure) {
    const Extent range = axis_range(&figure->color);
    const size_t last = strlen(SHADE_RAMP);
    fprintf(figure->out, "step(v) = 1 + int(%zu * (v - %.17e) / %.17e)\n", last, range.low,
            extent_length(range) * (1 + 1e-9));
    fputs("shade(v) = substr('" SHADE_RAMP "', step(v), step(v))\n", figure->out);
    char *name = shortened(figure->color.label, 8);
    figure_note(figure, "%s: %.4g " SHADE_RAMP " %.4g", name, range.low, range.high);
    FREE(name);
}

static void write_color_bar(const Figure *figure) {
    const size_t widest = axis_write(figure->out, &figure->color, 8, SIZE_MAX);
    fprintf(figure->out, "set rmargin %zu\nset cblabel offset 1.5\n", widest + 2);
}

void figure_write_page(Figure *figure) {
    const bool is_text = figure_is_text(figure);
    const Page page = is_text ? write_text_page(figure) : write_picture_page(figure);
    const double beyond = is_text ? 1 : 0.6; // the ends of a list, in rows
    axis_write(figure->out, &figure->x, 9, page.letters * 8 / 10);
    if (figure->is_list)
        fprintf(figure->out, "set yrange [%g:%g]\n", (double)figure->y.categories - 1 + beyond,
                -beyond);
    else
        axis_write(figure->out, &figure->y, is_text ? 6 : 9, SIZE_MAX);
    if (has_colors(figure) && is_text)
        write_shades(figure);
    else if (has_colors(figure))
        write_color_bar(figure);
    write_labels(figure, page);
    fprintf(figure->out, "%s\n", figure->plot);
}
