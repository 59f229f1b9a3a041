// The list of what a study wrote, by which the next one knows that it would destroy nothing else.
#pragma once

// `entries` are files and folders in the current folder, and end with NULL.
void manifest_write(const char *const *entries);
// Fails if anything in them was not written by a study, or has changed. `out` names the folder.
void manifest_check(const char *const *entries, const char *out);
