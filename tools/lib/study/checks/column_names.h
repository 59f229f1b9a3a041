// What a column's name suggests that it holds. A word ends at any non-letter, and as in camelCase.
#pragma once

#include <stdbool.h>

bool names_a_time(const char *name);        // order_date, fiscalYear
bool names_only_a_time(const char *name);   // day, timestamp
bool names_an_origin(const char *name);     // date_of_birth, YearBuilt
double length_of_cycle(const char *name);   // 12 for month; 0 if it names no part of a calendar
bool names_an_individual(const char *name); // id, patient, account_no
bool names_a_person(const char *name);      // patient, subject_id; not store
bool names_a_category(const char *name);    // town, product_type
bool names_a_row_number(const char *name);  // index, Unnamed: 0
