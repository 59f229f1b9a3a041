#include "study/report/document.h"

#include "study/run/files.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

static const char STYLE[] =
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 56em;\n"
    "       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
    "h2 { border-bottom: 1px solid #ccc; margin-top: 1.8em }\n"
    "div { overflow-x: auto } table { border-collapse: collapse; margin: 1em 0 }\n"
    "th, td { padding: .25em .7em; border-bottom: 1px solid #e4e4e4; text-align: left }\n"
    "th { border-bottom-color: #888; vertical-align: bottom } .r { text-align: right }\n"
    "td:first-child, td.r { white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    "pre { background: #f4f4f4; padding: .8em; white-space: pre-wrap } img { max-width: 100% }\n";

static void put_html_character(FILE *html, char c) {
    if (strchr("<>&\"'", c))
        fprintf(html, "&#%d;", c);
    else
        fputc(c, html);
}

static char printable(char c) {
    if ((unsigned char)c < ' ')
        return ' ';
    return c;
}

static void put_html(FILE *html, const char *text) {
    for (; *text; text++)
        put_html_character(html, printable(*text));
}

// An underscore within a word is no markup.
static bool needs_backslash(const char *text, const char *c) {
    if (*c == '_')
        return c == text || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
    return strchr("\\`*[]<>|#$&~", *c) != NULL;
}

static void put_text(const Document *document, const char *text) {
    bool is_bold = false, is_code = false;
    for (const char *c = text; *c; c++) {
        if (*c == *BOLD && (is_bold || strchr(c + 1, *BOLD))) {
            is_bold = !is_bold;
            fputs("**", document->markdown);
            fputs(is_bold ? "<b>" : "</b>", document->html);
        } else if (*c == *CODE && (is_code || strchr(c + 1, *CODE))) {
            is_code = !is_code;
            fputs("`", document->markdown);
            fputs(is_code ? "<code>" : "</code>", document->html);
        } else {
            const bool is_escaped = (!is_code || *c == '`') && needs_backslash(text, c);
            fprintf(document->markdown, "%s%c", is_escaped ? "\\" : "", printable(*c));
            put_html_character(document->html, printable(*c));
        }
    }
}

static void put_markup(const Document *document, const char *markdown, const char *html) {
    fputs(markdown, document->markdown);
    fputs(html, document->html);
}

static void close_block(Document *document) {
    if (document->open != NO_BLOCK)
        put_markup(document, "\n", document->open == IN_LIST ? "</ul>\n" : "</table></div>\n");
    document->open = NO_BLOCK;
}

Document document_open(const char *title) {
    Document document = {.markdown = file_create("README.md"), .html = file_create("report.html")};
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>",
          document.html);
    put_html(document.html, title);
    fprintf(document.html, "</title>\n<style>\n%s</style>\n", STYLE);
    put_heading(&document, 1, title);
    return document;
}

void document_close(Document *document) {
    close_block(document);
    fputs("</html>\n", document->html);
    file_finish(document->markdown, "README.md");
    file_finish(document->html, "report.html");
}

void put_heading(Document *document, int level, const char *text) {
    close_block(document);
    fprintf(document->markdown, "%.*s ", level, "###");
    fprintf(document->html, "<h%d>", level);
    put_text(document, text);
    fputs("\n\n", document->markdown);
    fprintf(document->html, "</h%d>\n", level);
}

void put_paragraph_text(Document *document, const char *text) {
    close_block(document);
    put_markup(document, "", "<p>");
    put_text(document, text);
    put_markup(document, "\n\n", "</p>\n");
}

void put_item_text(Document *document, const char *text) {
    if (document->open != IN_LIST) {
        close_block(document);
        put_markup(document, "", "<ul>\n");
    }
    document->open = IN_LIST;
    put_markup(document, "- ", "<li>");
    put_text(document, text);
    put_markup(document, "\n", "</li>\n");
}

void put_command(Document *document, const char *line) {
    close_block(document);
    put_markup(document, "```sh\n", "<pre>");
    for (const char *c = line; *c; c++)
        fputc(*c == '\n' ? ' ' : *c, document->markdown);
    put_html(document->html, line);
    put_markup(document, "\n```\n\n", "</pre>\n");
}

static void put_base64(FILE *out, FILE *in) {
    static const char SYMBOLS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char bytes[3] = {0};
    for (size_t got = 0; (got = fread(bytes, 1, 3, in)) > 0; memset(bytes, 0, 3)) {
        const int bits = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        for (size_t k = 0; k < 4; k++)
            fputc(k <= got ? SYMBOLS[bits >> (18 - 6 * k) & 63] : '=', out);
    }
}

void put_figure(Document *document, const char *path, const char *description) {
    FILE *png = fopen(path, "re");
    if (!png)
        return;
    close_block(document);
    fprintf(document->markdown, "![%s](%s)\n\n", description, path);
    fprintf(document->html, "<p><img alt=\"%s\" src=\"data:image/png;base64,", description);
    put_base64(document->html, png);
    fputs("\"></p>\n", document->html);
    fclose(png);
}

void put_table(Document *document, const char *alignment) {
    close_block(document);
    put_markup(document, "", "<div><table>\n");
    document->open = IN_TABLE;
    document->alignment = alignment;
    document->cells = 0;
}

static void put_cell(Document *document, const char *text) {
    const size_t width = strlen(document->alignment), column = document->cells % width;
    const char *tag = document->cells < width ? "th" : "td";
    put_markup(document, "| ", column == 0 ? "<tr>" : "");
    fprintf(document->html, "<%s%s>", tag,
            document->alignment[column] == 'r' ? " class=\"r\"" : "");
    put_text(document, text);
    fprintf(document->html, "</%s>", tag);
    put_markup(document, column + 1 == width ? " |\n" : " ", column + 1 == width ? "</tr>\n" : "");
    if (++document->cells != width)
        return;
    for (const char *side = document->alignment; *side; side++)
        fputs(*side == 'r' ? "|--:" : "|---", document->markdown);
    fputs("|\n", document->markdown);
}

void put_cells(Document *document, ...) {
    va_list texts;
    va_start(texts, document);
    for (const char *text = NULL; (text = va_arg(texts, const char *));)
        put_cell(document, text);
    va_end(texts);
}
