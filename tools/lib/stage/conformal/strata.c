#include "stage/conformal/strata.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/roles.h"
#include "table/cells.h"

// The level that a column is the indicator of, or NULL.
static const char *indicated_level(const Column *column, const char *name) {
    const char *bare = name + strspn(name, ".");
    const size_t length = strlen(bare);
    return strncmp(column->name, bare, length) == 0 && column->name[length] == '='
               ? column->name + length + 1
               : NULL;
}

static bool has_indicators(const Table *table, const char *name) {
    for (size_t c = 0; c < table->width; c++)
        if (indicated_level(table->columns[c], name))
            return true;
    return false;
}

char *strata_column(const Table *table, NameList by) {
    const char *name = last_name(by);
    char *aside = aside_name(name);
    if (*name != '.' && table_find(table, aside)) // a copy that no stage has changed
        return aside;
    FREE(aside);
    const bool is_encoded = !find_as_named(table, name) && has_indicators(table, name);
    return text_copy(is_encoded ? name : sole_column(table, by)->name);
}

// An indicator that is on is above 0, whether or not it has been standardised.
static bool is_on(const Column *indicator, size_t row) {
    double value = 0;
    return cell_number(indicator, row, &value) && value > 0;
}

static Levels indicated_levels(const Table *table, const char *name) {
    const char **texts = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        texts[i] = "";
    for (size_t c = 0; c < table->width; c++) {
        const char *level = indicated_level(table->columns[c], name);
        for (size_t i = 0; level && i < table->rows; i++)
            if (is_on(table->columns[c], i))
                texts[i] = level;
    }
    const Levels levels = levels_of(texts, table->rows);
    FREE(texts);
    return levels;
}

// encode fills a number's gaps, and may mark them in NAME=missing.
static void restore_gaps(const Table *table, const Column *column, const Levels *levels) {
    char *name = text_format("%s=missing", column->name);
    const Column *mark = table_find(table, name);
    FREE(name);
    for (size_t i = 0; mark && i < table->rows; i++)
        if (is_on(mark, i))
            levels->code[i] = ABSENT;
}

// A number has one spelling, so that 1.0 in a new row finds the stratum 1.
static void respell_numbers(Levels *levels) {
    for (size_t k = 0; k < levels->count; k++) {
        double value = 0;
        char text[NUMBER_TEXT];
        if (!number_parse(levels->names[k], &value) || !strpbrk(levels->names[k], ".eE"))
            continue;
        number_print(value, text);
        FREE(levels->names[k]);
        levels->names[k] = text_copy(text);
    }
}

Levels strata_levels(const Table *table, const char *column) {
    const Column *own = find_as_named(table, column);
    if (!own && !has_indicators(table, column))
        fail("the table has no column '%.200s', by which the model was calibrated",
             column + strspn(column, "."));
    Levels levels = own ? column_levels(own, NULL, table->rows) : indicated_levels(table, column);
    respell_numbers(&levels);
    if (own)
        restore_gaps(table, own, &levels);
    bool has_gaps = false;
    for (size_t i = 0; i < table->rows; i++) {
        has_gaps |= levels.code[i] == ABSENT;
        levels.code[i] = min_size(levels.code[i], levels.count);
    }
    if (has_gaps) {
        levels.names = RESIZE(char *, levels.names, levels.count + 1);
        levels.names[levels.count++] = text_copy("NA");
    }
    return levels;
}

Stratum *new_stratum(Conformal *conformal, const char *name) {
    conformal->stratum = RESIZE(Stratum, conformal->stratum, conformal->strata + 1);
    Stratum *stratum = conformal->stratum + conformal->strata++;
    *stratum = (Stratum){.name = name ? text_copy(name) : NULL};
    return stratum;
}

size_t *strata_of_rows(const Conformal *conformal, const Table *table) {
    size_t *stratum = NEW(size_t, table->rows);
    if (!conformal->by || is_by_class(conformal))
        return stratum;
    Dictionary names = {0};
    size_t *of_name = NEW(size_t, conformal->strata);
    for (size_t s = POOLED + 1; s < conformal->strata; s++)
        of_name[dictionary_add(&names, conformal->stratum[s].name)] = s;
    Levels levels = strata_levels(table, conformal->by);
    for (size_t i = 0; i < table->rows; i++) {
        const size_t name = dictionary_find(&names, levels.names[levels.code[i]]);
        stratum[i] = name == ABSENT ? POOLED : of_name[name];
    }
    levels_free(&levels);
    FREE(of_name);
    dictionary_free(&names);
    return stratum;
}
