// An encoding's fields in a model file.
#include "prep/encoding.h"

#include "table/cells.h"

static const char *const KINDS[] = {[ENCODE_NUMBER] = "number",
                                    [ENCODE_MARKED_NUMBER] = "marked-number",
                                    [ENCODE_LEVELS] = "levels",
                                    [ENCODE_SET_ASIDE] = "set-aside",
                                    NULL};

static const double FARTHEST_MOMENT = 1e12; // in seconds; no year of four digits is so far

static bool is_profile_value(const Encoding *encoding, double value) {
    if (encoding->kind == ENCODE_LEVELS)
        return value >= 0 && value < (double)encoding->count;
    return !encoding->date_format || fabs(value) < FARTHEST_MOMENT;
}

static void store_profile(Archive *file, Encoding *encoding) {
    Profile *profile = &encoding->profile;
    profile_store(file, profile);
    archive_check(
        file, is_profile_value(encoding, profile->low) && is_profile_value(encoding, profile->high),
        "limits");
    for (size_t k = 0; profile->donors && k < DONORS; k++)
        archive_check(file, is_profile_value(encoding, profile->donors[k]), "donors");
}

static void store_donors_with_gaps(Archive *file, Encoding *encoding) {
    bool has_gaps = encoding->donors_with_gaps != NULL;
    store_optional_flag(file, "had-gaps", &has_gaps);
    if (!has_gaps)
        return;
    store_numbers(file, "donors-with-gaps", &encoding->donors_with_gaps, 1, DONORS);
    for (size_t k = 0; k < DONORS; k++)
        archive_check(
            file,
            is_profile_value(encoding, fmax(encoding->donors_with_gaps[k], encoding->profile.low)),
            "donors-with-gaps");
}

static void store_quantity(Archive *file, Encoding *encoding) {
    store_text(file, "fill", &encoding->fill);
    archive_check(file, is_number(encoding->fill), "fill");
    store_optional_text(file, "date-format", &encoding->date_format);
    if (encoding->date_format)
        calendar_store(file, &encoding->calendar);
}

static void store_levels(Archive *file, Encoding *encoding) {
    store_texts(file, "levels", &encoding->levels, &encoding->count);
    archive_check(file, encoding->count > 0, "levels");
    if (encoding->method != AS_TARGET_MEANS)
        return;
    store_texts(file, "classes", &encoding->labels, &encoding->classes);
    archive_check(file, encoding->classes == 0 || encoding->classes > 2, "classes");
    target_means_store(file, &encoding->means, encoding->classes);
    archive_check(file, encoding->means.levels == encoding->count, "target-means");
}

void encoding_store(Archive *file, Encoding *encoding) {
    store_choice(file, "kind", &encoding->kind, KINDS);
    if (encoding->kind == ENCODE_SET_ASIDE)
        return;
    if (encoding->kind == ENCODE_LEVELS)
        store_levels(file, encoding);
    else
        store_quantity(file, encoding);
    store_profile(file, encoding);
    if (encoding->kind != ENCODE_LEVELS)
        store_donors_with_gaps(file, encoding);
}
