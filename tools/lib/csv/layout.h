// Finds the table among a file's records, without any title, index column or empty column.
#pragma once

#include "csv/missing.h"
#include "csv/records.h"
#include "table/table.h"

#include <stdint.h>

typedef struct {
    bool no_header;
    bool is_header_known; // the first record is the header, whatever it looks like
    bool has_row_names;   // each row starts with a cell that the header has no name for
    bool pads;            // a short row's last cells are empty
    Missing missing;
    size_t after_header; // records to drop from below the header
    size_t footer;       // records to drop from the end; SIZE_MAX if the user has not said
} Layout;

// Trims and aligns the records, of which there is at least one. The table's cells point into their
// bytes, and missing ones are NA.
Table *layout_table(Records *records, const Layout *layout);
