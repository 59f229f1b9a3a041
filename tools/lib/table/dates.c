#include "table/dates.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

#include <math.h>
#include <time.h>

enum { TM_EPOCH = 1900, LONGEST_DATE = 256 };

// strptime puts a year of two digits in the century from 1969. That is not trusted for a year as
// late as the first of these, or where it spreads a column over more years than the second.
enum { DOUBTFUL_YEAR = 2050, DOUBTFUL_SPAN = 60 };

static const char SINCE[] = " since ";

typedef struct {
    struct tm tm;    // as written, so perhaps impossible
    double fraction; // of a second
} Written;

// Each take_ steps past what it reads, or else stays where it is.
static bool take_mark(const char **text, const char *marks) {
    const bool is_there = **text && strchr(marks, **text);
    *text += is_there;
    return is_there;
}

static bool take_digits(const char **text, size_t count, int *value) {
    if (strspn(*text, DIGITS) < count)
        return false;
    for (*value = 0; count > 0; count--)
        *value = 10 * *value + (*(*text)++ - '0');
    return true;
}

static bool take_fraction(const char **text, double *fraction) {
    const char *start = *text;
    double place = 1;
    for (int digit = 0; take_digits(text, 1, &digit); *fraction += digit * place)
        place /= 10;
    return *text > start;
}

static bool take_time(const char **text, Written *date) {
    if (!take_digits(text, 2, &date->tm.tm_hour))
        return false;
    if (take_mark(text, ":") && !take_digits(text, 2, &date->tm.tm_min))
        return false;
    if (!take_mark(text, ":"))
        return true;
    return take_digits(text, 2, &date->tm.tm_sec) &&
           (!take_mark(text, ".,") || take_fraction(text, &date->fraction));
}

static bool take_any_zone(const char **text, struct tm *tm) {
    *text += strspn(*text, " ");
    const long sign = **text == '-' ? -1 : 1;
    int hours = 0, minutes = 0;
    if (take_mark(text, "Zz") || !take_mark(text, "+-"))
        return true;
    if (!take_digits(text, 2, &hours))
        return false;
    const bool has_colon = take_mark(text, ":"), has_minutes = take_digits(text, 2, &minutes);
    tm->tm_gmtoff = sign * 60 * (60 * hours + minutes);
    return (has_minutes || !has_colon) && hours < 24 && minutes < 60;
}

static bool is_blank(const char *text) {
    return text[strspn(text, " ")] == '\0';
}

// 2024Q1 or 2024-Q1, as its first day.
static bool read_quarter(const char *text, int year, Written *date) {
    int quarter = 0;
    take_mark(&text, "- ");
    if (!take_mark(&text, "Q") || !take_digits(&text, 1, &quarter) || quarter < 1 || quarter > 4)
        return false;
    date->tm = (struct tm){.tm_year = year - TM_EPOCH, .tm_mon = 3 * (quarter - 1), .tm_mday = 1};
    return is_year(year) && is_blank(text);
}

// 2024-W05, as its Monday. The first week is the one that has 4 January.
static bool read_week(const char *text, int year, Written *date) {
    int week = 0;
    if (!take_mark(&text, "-") || !take_mark(&text, "W") || !take_digits(&text, 2, &week))
        return false;
    date->tm = (struct tm){.tm_year = year - TM_EPOCH, .tm_mday = 4};
    timegm(&date->tm);
    date->tm.tm_mday += 7 * (week - 1) - (date->tm.tm_wday + 6) % 7;
    timegm(&date->tm);
    return is_year(year) && week >= 1 && week <= 53 && is_blank(text);
}

static bool read_iso(const char *text, Written *date) {
    int year = 0, month = 0;
    if (!take_digits(&text, 4, &year))
        return false;
    if (read_quarter(text, year, date) || read_week(text, year, date))
        return true;
    if (!take_mark(&text, "-") || !take_digits(&text, 2, &month))
        return false;
    date->tm = (struct tm){.tm_year = year - TM_EPOCH, .tm_mon = month - 1, .tm_mday = 1};
    if (is_blank(text))
        return true;
    if (!take_mark(&text, "-") || !take_digits(&text, 2, &date->tm.tm_mday))
        return false;
    return is_blank(text) || (take_mark(&text, "Tt ") && take_time(&text, date) &&
                              take_any_zone(&text, &date->tm) && is_blank(text));
}

static bool print_date(const struct tm *tm, const char *format, char text[LONGEST_DATE]) {
    return strftime(text, LONGEST_DATE, format, tm) > 0;
}

static bool is_written_as(const struct tm *tm, const char *format, const char *text) {
    char written[LONGEST_DATE];
    return print_date(tm, format, written) && text_equals(written, text);
}

// Whether the format has a field with one of those letters.
static bool has_field(const char *format, const char *letters) {
    while ((format = strchr(format, '%'))) {
        format += 1 + strspn(format + 1, "_-^#EO" DIGITS);
        if (take_mark(&format, letters))
            return true;
        take_mark(&format, "%");
    }
    return false;
}

// Copies the format without its closing "since YEAR". Returns that year, or 0.
static int split_format(const char *format, char fields[LONGEST_DATE]) {
    const char *since = strstr(format, SINCE), *rest = since ? since + strlen(SINCE) : "";
    int year = 0;
    const bool has_year = take_digits(&rest, 4, &year) && *rest == '\0';
    snprintf(fields, LONGEST_DATE, "%.*s", has_year ? (int)(since - format) : LONGEST_DATE - 1,
             format);
    return has_year ? year : 0;
}

static bool lacks_century(const char *fields) {
    return has_field(fields, "yDx") && !has_field(fields, "C");
}

static bool guesses_century(const char *format) {
    char fields[LONGEST_DATE];
    return split_format(format, fields) == 0 && lacks_century(fields);
}

// strptime takes 24 for a %Y, and the price 123456 for a %Y%m%d. So a year has four digits, and a
// plain number must be a likely date, in full.
static bool read_formatted(const char *text, const char *format, struct tm *tm) {
    *tm = (struct tm){.tm_year = -TM_EPOCH, .tm_mday = 1};
    char fields[LONGEST_DATE];
    const int since = split_format(format, fields);
    const char *rest = strptime(text, fields, tm);
    if (since > 0)
        tm->tm_year = since - TM_EPOCH + (tm->tm_year % 100 - since % 100 + 100) % 100;
    const int year = tm->tm_year + TM_EPOCH;
    if (!rest || !is_blank(rest) || year < 1000)
        return false;
    return !is_number(text) || (is_year(year) && is_written_as(tm, fields, text));
}

// 24:00 is the end of a day, and a 60th second is a leap second.
static bool is_possible(const Written *date) {
    const struct tm *tm = &date->tm;
    struct tm day = {.tm_year = tm->tm_year, .tm_mon = tm->tm_mon, .tm_mday = tm->tm_mday};
    timegm(&day); // which carries 30 February into March
    const bool ends_day = tm->tm_hour == 24 && tm->tm_min + tm->tm_sec + date->fraction == 0;
    return day.tm_mon == tm->tm_mon && day.tm_mday == tm->tm_mday &&
           (tm->tm_hour < 24 || ends_day) && tm->tm_min < 60 && tm->tm_sec <= 60;
}

DateReading date_parse(const char *text, const char *format, double *moment) {
    Written date = {0};
    text += strspn(text, " ");
    if (!(text_equals(format, ISO_8601) ? read_iso(text, &date)
                                        : read_formatted(text, format, &date.tm)))
        return NO_DATE;
    if (!is_possible(&date))
        return IMPOSSIBLE_DATE;
    const long zone = date.tm.tm_gmtoff;
    *moment = (double)(timegm(&date.tm) - zone) + date.fraction;
    return REAL_DATE;
}

static struct tm calendar_of(double moment) {
    const time_t seconds = (time_t)floor(moment);
    struct tm tm = {0};
    gmtime_r(&seconds, &tm);
    return tm;
}

// %s would depend on the machine's zone. strptime skips a %Z, and a %p beside a 24-hour clock.
static bool has_unheeded_field(const char *fields) {
    return has_field(fields, "sZ") || (has_field(fields, "pP") && !has_field(fields, "Il"));
}

bool is_date_format(const char *format) {
    const struct tm sample = calendar_of(1700000000);
    struct tm read = {0};
    char fields[LONGEST_DATE], text[LONGEST_DATE];
    const bool has_since = split_format(format, fields) > 0;
    if ((has_since && !lacks_century(fields)) || has_unheeded_field(fields) ||
        strpbrk(fields, "\t\r\n") || !print_date(&sample, fields, text) ||
        !read_formatted(text, fields, &read))
        return false;
    timegm(&read);
    return is_written_as(&read, fields, text);
}

static double start_of(int tm_year) {
    return (double)timegm(&(struct tm){.tm_year = tm_year, .tm_mday = 1});
}

double decimal_year(double moment) {
    const int year = calendar_of(moment).tm_year;
    const double start = start_of(year);
    return year + TM_EPOCH + (moment - start) / (start_of(year + 1) - start);
}

char *date_in_iso(double moment) {
    const struct tm tm = calendar_of(moment);
    char text[LONGEST_DATE];
    print_date(&tm, tm.tm_hour + tm.tm_min + tm.tm_sec > 0 ? "%FT%T" : "%F", text);
    return text_copy(text);
}

bool column_has_dates(const Column *column, const size_t *rows, size_t count, const char *format) {
    if (column->numbers && text_equals(format, ISO_8601))
        return false;
    size_t dates = 0, present = 0;
    for (size_t k = 0; k < count; k++) {
        const char *text = CELL_TEXT(column, listed_row(rows, k));
        present += !is_missing(text);
        dates += date_parse(text, format, &(double){0}) != NO_DATE;
    }
    return 2 * dates > present;
}

double cell_moment(const Column *column, size_t row, const char *format) {
    double moment = 0;
    const DateReading reading = date_parse(CELL_TEXT(column, row), format, &moment);
    if (reading == IMPOSSIBLE_DATE)
        fail_at_cell(column, row, "is an impossible date");
    if (reading == NO_DATE)
        fail_at_cell(column, row, text_format("is not a date in the format %.80s", format));
    return moment;
}

// Returns the place of the latest moment if it may well be a century too late, and else `count`.
static size_t find_doubtful(const double *moments, size_t count) {
    size_t latest = count;
    double earliest = INFINITY;
    for (size_t k = 0; k < count; k++) {
        earliest = fmin(earliest, moments[k]);
        if (!isnan(moments[k]) && (latest == count || moments[k] > moments[latest]))
            latest = k;
    }
    if (latest == count)
        return count;
    const double year = decimal_year(moments[latest]);
    return year >= DOUBTFUL_YEAR || year - decimal_year(earliest) > DOUBTFUL_SPAN ? latest : count;
}

double *column_moments(const Column *column, const size_t *rows, size_t count, const char *format) {
    double *moments = NEW(double, count);
    for (size_t k = 0; k < count; k++) {
        const size_t row = listed_row(rows, k);
        moments[k] = cell_is_missing(column, row) ? NAN : cell_moment(column, row, format);
    }
    const size_t doubtful = guesses_century(format) ? find_doubtful(moments, count) : count;
    if (doubtful < count) {
        const size_t row = listed_row(rows, doubtful);
        const int year = (int)decimal_year(moments[doubtful]);
        fail_with_value(
            GIVE_THE_CENTURY, format, "line %zu, column '%.200s': '%.80s' could be in %d or in %d",
            column->table->lines[row], column->name, CELL_TEXT(column, row), year - 100, year);
    }
    return moments;
}

double *column_years(const Column *column, const size_t *rows, size_t count, const char *format) {
    double *years = column_moments(column, rows, count, format);
    for (size_t k = 0; k < count; k++)
        if (!isnan(years[k]))
            years[k] = decimal_year(years[k]);
    return years;
}
