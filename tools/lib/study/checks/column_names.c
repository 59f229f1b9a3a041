#include "study/checks/column_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

#include <ctype.h>

// Each word stands between spaces.
#define TIME_INDEXES " date datetime timestamp day week period t ts datum fecha "
#define TIMES                                                                                      \
    TIME_INDEXES "time year yr quarter month hour minute second epoch step yyyymm yyyymmdd "       \
                 "created updated posted elapsed jahr "
#define ORIGINS                                                                                    \
    " birth birthdate birthday birthyear born dob yob built yrbuilt founded vintage "              \
    "geburtsdatum geburtstag geburtsjahr baujahr geboortedatum naissance nacimiento nascita "
#define IDS " id uid uuid guid pid "
#define LABELS IDS "no nr num number code key name "
#define PEOPLE                                                                                     \
    " subject patient participant person respondent student pupil employee player speaker user "   \
    "customer client member animal "
#define INDIVIDUALS                                                                                \
    PEOPLE "household family account firm company device sensor machine "                          \
           "unit batch session site plot school hospital clinic store station group cluster "
#define PLACES                                                                                     \
    " place location suburb town city village borough district neighborhood neighbourhood county " \
    "state province region country zip zipcode postcode municipality "                             \
    "ort wohnort stadt gemeinde kreis bezirk bundesland plz plaats gemeente ville commune "        \
    "ciudad municipio provincia pais comune cidade "
#define CATEGORIES                                                                                 \
    PLACES "category type kind brand make model occupation job industry "                          \
           "kategorie typ marke beruf categorie marque categoria tipo marca "
#define ROW_NUMBERS " row rowid rownames index idx order rank no nr number unnamed "

typedef struct {
    size_t words, listed; // in the name, and how many of those are in the list
    bool ends_with_one;
} Match;

static Match match(const char *name, const char *list) {
    Match found = {0};
    for (const char *start = name, *end = name; *start; start = end) {
        for (end = start + 1; is_letter(*start) && is_letter(*end); end++)
            if (isupper(*end) && islower(end[-1]))
                break;
        if (!is_letter(*start))
            continue;
        char *word = text_format(" %.*s ", (int)(end - start), start);
        found.ends_with_one = strcasestr(list, word) != NULL;
        found.listed += found.ends_with_one;
        found.words++;
        FREE(word);
    }
    return found;
}

static bool has_only(const char *name, const char *list) {
    const Match found = match(name, list);
    return found.words > 0 && found.listed == found.words;
}

bool names_a_time(const char *name) {
    return match(name, TIMES).listed > 0;
}

bool names_only_a_time(const char *name) {
    return match(name, TIME_INDEXES).listed > 0 &&
           has_only(name, TIME_INDEXES "time index no nr num number ");
}

bool names_an_origin(const char *name) {
    return match(name, ORIGINS).listed > 0;
}

double length_of_cycle(const char *name) {
    static const struct {
        const char *word;
        double length;
    } CYCLES[] = {{" quarter ", 4}, {" month ", 12},  {" hour ", 24},  {" day ", 31},
                  {" week ", 53},   {" minute ", 60}, {" second ", 60}};
    for (size_t k = 0; k < LENGTH(CYCLES); k++)
        if (match(name, CYCLES[k].word).listed > 0)
            return CYCLES[k].length;
    return 0;
}

bool names_an_individual(const char *name) {
    return match(name, IDS).ends_with_one ||
           (match(name, INDIVIDUALS).listed > 0 && has_only(name, INDIVIDUALS LABELS));
}

bool names_a_person(const char *name) {
    return match(name, PEOPLE).listed > 0 && has_only(name, PEOPLE LABELS);
}

bool names_a_category(const char *name) {
    return match(name, CATEGORIES).listed > 0;
}

bool names_a_row_number(const char *name) {
    return match(name, IDS ROW_NUMBERS).listed > 0;
}
