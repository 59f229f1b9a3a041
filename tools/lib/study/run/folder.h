// A study works in a temporary folder, whose entries replace the last study's only once complete.
#pragma once

// Enters a temporary folder, and returns the absolute path of `out`. Refuses an `out` in which it
// would replace a file that no study made, or one that was edited since.
const char *folder_begin(const char *out);
void folder_publish(const char *path);

void folder_begin_scratch(void); // for a study that publishes nothing; see scratch_remove

// A folder directly in stages/, with the same layout as the study's own.
void subfolder_enter(const char *path);
void subfolder_leave(void);
