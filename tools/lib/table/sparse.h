// Rows of cells that are mostly 0, which several columns of a table can share.
#pragma once

#include <stddef.h>

typedef struct {
    size_t index;
    const char *text; // borrowed
} SparseCell;

typedef struct {
    size_t *starts;    // row i has cells[starts[i]] up to cells[starts[i + 1]]
    SparseCell *cells; // by rising index within each row
    size_t holders;
} SparseRows;

SparseRows *sparse_new(size_t rows, size_t cells); // the caller is its first holder
SparseRows *sparse_hold(SparseRows *sparse);
void sparse_release(SparseRows *sparse); // the last holder's call frees it

static inline const char *sparse_cell(const SparseRows *sparse, size_t row, size_t index) {
    size_t low = sparse->starts[row], high = sparse->starts[row + 1];
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (sparse->cells[middle].index == index)
            return sparse->cells[middle].text;
        if (sparse->cells[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return "0";
}
