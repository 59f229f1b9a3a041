#include "table/binary.h"

#include "base/memory.h"
#include "base/message.h"

#include <string.h>

#define BYTES(literal) (literal), (sizeof(literal) - 1)
#define ZIP "PK\3\4"

enum { SEARCHED_BYTES = 4096 };

static const char FROM_WORKBOOK[] = "ssconvert FILE out.csv";
static const char FROM_PACKAGE[] = "readstat FILE out.csv";

typedef struct {
    const char *magic;
    size_t length;
    const char *name, *converter;
    const char *inside; // a text that soon follows, where formats share their first bytes
} Format;

static const Format FORMATS[] = {
    {BYTES("\x1f\x8b"), "compressed with gzip", "gzip -dc FILE", ""},
    {BYTES("BZh"), "compressed with bzip2", "bzip2 -dc FILE", "1AY&SY"},
    {BYTES("\xfd\x37zXZ\0"), "compressed with xz", "xz -dc FILE", ""},
    {BYTES("\x28\xb5\x2f\xfd"), "compressed with zstd", "zstd -dc FILE", ""},
    {BYTES(ZIP), "an Excel workbook", FROM_WORKBOOK, "[Content_Types].xml"},
    {BYTES(ZIP), "an Excel workbook", FROM_WORKBOOK, "docProps/"},
    {BYTES(ZIP), "an Excel workbook", FROM_WORKBOOK, "_rels/"},
    {BYTES(ZIP), "an Excel workbook", FROM_WORKBOOK, "xl/w"},
    {BYTES(ZIP), "an OpenDocument workbook", FROM_WORKBOOK, "opendocument.spreadsheet"},
    {BYTES(ZIP), "a zip archive", "unzip -p FILE", ""},
    {BYTES("\xd0\xcf\x11\xe0"), "an Excel 97 workbook", FROM_WORKBOOK, ""},
    {BYTES("$FL2"), "an SPSS file", FROM_PACKAGE, ""},
    {BYTES("$FL3"), "an SPSS file", FROM_PACKAGE, ""},
    {BYTES("<stata_dta>"), "a Stata file", FROM_PACKAGE, ""},
    {BYTES("\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"), "a SAS file", FROM_PACKAGE, ""},
    {BYTES("PAR1\x15"), "a Parquet file", "duckdb -csv -c \"from 'FILE'\"", ""},
    {BYTES("SQLite format 3\0"), "an SQLite database",
     "sqlite3 -csv -header FILE 'select * from TABLE'", ""}};

// Before Stata 13 a file starts with its format's number, its byte order and a 1.
static bool is_old_stata(const char *start, size_t size) {
    enum { FIRST_FORMAT = 102, LAST_FORMAT = 115 };
    return size > 3 && start[0] >= FIRST_FORMAT && start[0] <= LAST_FORMAT &&
           (start[1] == 1 || start[1] == 2) && start[2] == 1;
}

static bool starts_with(const char *start, size_t size, const char *magic, size_t length) {
    return size >= length && memcmp(start, magic, length) == 0;
}

// The names in an archive may lie past a byte that a reader of lines took for a newline.
static size_t read_on(FILE *file, const char *start, size_t size, char head[SEARCHED_BYTES]) {
    size = min_size(size, SEARCHED_BYTES);
    memcpy(head, start, size);
    return size + fread(head + size, 1, SEARCHED_BYTES - size, file);
}

void refuse_binary_formats(FILE *file, const char *start, size_t size) {
    if (is_old_stata(start, size))
        fail_with_value(CONVERT_THE_FILE, FROM_PACKAGE, "the input is a Stata file");
    char head[SEARCHED_BYTES];
    if (starts_with(start, size, BYTES(ZIP))) {
        size = read_on(file, start, size, head);
        start = head;
    }
    for (const Format *format = FORMATS; format < FORMATS + LENGTH(FORMATS); format++)
        if (starts_with(start, size, format->magic, format->length) &&
            memmem(start, min_size(size, SEARCHED_BYTES), format->inside, strlen(format->inside)))
            fail_with_value(CONVERT_THE_FILE, format->converter, "the input is %s", format->name);
}
