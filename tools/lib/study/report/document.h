// A report, written as README.md and as a self-contained report.html at once. Text is escaped in
// both, and its only markup is a pair of BOLD marks or of CODE marks.
#pragma once

#include "study/run/pool.h"

#include <stdio.h>

#define BOLD "\001"
#define CODE "\002" // never around a user's text

typedef enum { NO_BLOCK, IN_LIST, IN_TABLE } OpenBlock;

typedef struct {
    FILE *markdown, *html;
    OpenBlock open;
    const char *alignment; // of the open table's columns: l or r for each
    size_t cells;          // that the open table has so far
} Document;

Document document_open(const char *title);
void document_close(Document *document);

void put_heading(Document *document, int level, const char *text);
void put_paragraph_text(Document *document, const char *text);
void put_item_text(Document *document, const char *text); // of a list
#define put_paragraph(document, ...) put_paragraph_text(document, phrase(__VA_ARGS__))
#define put_item(document, ...) put_item_text(document, phrase(__VA_ARGS__))
void put_command(Document *document, const char *line);
// Passes over a PNG that is not there.
void put_figure(Document *document, const char *path, const char *description);

// A table's cells follow row by row, the header's first. `alignment` must outlast them.
void put_table(Document *document, const char *alignment);
void put_cells(Document *document, ...) __attribute__((sentinel)); // texts, and then NULL
