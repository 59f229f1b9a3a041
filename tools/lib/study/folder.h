// The folder that a study leaves. It is built aside, and takes the last one's place only when
// whole.
#pragma once

typedef struct {
    char *path; // absolute
} Folder;

// Refuses a folder that has files of the same names which no study made. The current folder is then
// the one being built.
Folder folder_begin(const char *out);
void folder_finish(Folder *folder);
