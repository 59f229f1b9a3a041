// The descriptors that a tool starts with, and where a file's name leads.
#pragma once

#include <stdbool.h>

// Occupies any of stdin, stdout and stderr that is closed, so that no file takes its number and
// gets what was meant for it. Using one still fails.
void descriptors_guard(void);

// The tool opens its own files with close-on-exec, which no descriptor that it was given can have.
bool descriptor_is_given(int descriptor);

// The absolute path that writing to `path` reaches, through links, whether or not a file is there.
// It stops at a name for a descriptor, such as /dev/fd/3. NULL, with errno, if there is no way.
char *destination_of(const char *path);
int descriptor_at(const char *destination); // or −1
