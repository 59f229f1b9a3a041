#include "frame/dependence.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/projected.h"

void need_dependence(Table *head) {
    column_need_text(table_find(head, BY_GROUP));
    column_need_text(table_find(head, BY_TIME));
}

const Column *group_column(const Table *table, const size_t *rows, size_t count) {
    const Column *column = table_find(table, BY_GROUP);
    if (column)
        require_present(column, rows, count, "every row needs a group");
    return column;
}

const Column *time_column(const Table *table, const size_t *rows, size_t count) {
    const Column *column = table_find(table, BY_TIME);
    if (column)
        FREE(column_numbers(column, rows, count, "every row needs a number for its time"));
    return column;
}

size_t *column_codes(const Column *column, const size_t *rows, size_t count) {
    if (!column)
        return NULL;
    const Levels levels = column_levels(column, rows, count);
    texts_free(levels.names, levels.count);
    return levels.code;
}

size_t *groups_of(const Table *table, const size_t *rows, size_t count) {
    return column_codes(group_column(table, rows, count), rows, count);
}

size_t *times_of(const Table *table, const size_t *rows, size_t count) {
    return column_codes(time_column(table, rows, count), rows, count);
}

void warn_if_one_cluster(const size_t *group, const size_t *time, size_t count) {
    const size_t *codes = time ? time : group;
    size_t same = 0;
    while (codes && same < count && codes[same] == *codes)
        same++;
    if (same > 1 && same == count)
        warn("the rows that set the intervals are all of one %s, so those do not allow for how "
             "others differ",
             time ? "time" : "group");
}
