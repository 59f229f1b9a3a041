#include "base/report.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

void report_text(Report *report, const char *name, const char *value) {
    size_t row = dictionary_find(&report->index, name);
    if (row == ABSENT) {
        char *copy = text_copy(name);
        row = dictionary_add(&report->index, copy);
        report->names = RESIZE(char *, report->names, report->index.capacity);
        report->values = RESIZE(char *, report->values, report->index.capacity);
        report->names[row] = copy;
    } else {
        FREE(report->values[row]);
    }
    report->values[row] = text_copy(value);
}

void report_number(Report *report, const char *name, double value) {
    char text[NUMBER_TEXT];
    number_print(value, text);
    report_text(report, name, text);
}

void report_count(Report *report, const char *name, size_t value) {
    report_number(report, name, (double)value);
}

void report_each(Report *report, const char *prefix, char *const *names, const double *values,
                 size_t count) {
    for (size_t k = 0; k < count; k++) {
        char *name = text_format("%s:%s", prefix, names[k]);
        report_number(report, name, values[k]);
        FREE(name);
    }
}

void report_write(const Report *report, FILE *file) {
    fputs("name\tvalue\n", file);
    for (size_t row = 0; row < report->index.count; row++)
        fprintf(file, "%s\t%s\n", report->names[row], report->values[row]);
}

void report_free(Report *report) {
    texts_free(report->names, report->index.count);
    texts_free(report->values, report->index.count);
    dictionary_free(&report->index);
}
