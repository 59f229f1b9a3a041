// The folder that a study leaves. It is built aside, and takes the last one's place only when
// whole.
#pragma once

typedef struct {
    char *path; // absolute
} Folder;

// Refuses a folder that has files of the same names which no study made, or which were edited
// since. The current folder is then the one being built.
Folder folder_begin(const char *out);
void folder_finish(Folder *folder);

void folder_begin_unseen(void); // a temporary one, which scratch_remove removes

// A folder directly in stages/, with the same folders for tables and models as the study's own.
void subfolder_enter(const char *path);
void subfolder_leave(void);
