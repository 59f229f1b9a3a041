// Where a file's name leads.
#pragma once

// The absolute path that writing to `path` reaches, through links, whether or not a file is there.
// It stops at a name for a descriptor, such as /dev/fd/3. NULL, with errno, if there is no way.
char *destination_of(const char *path);
int descriptor_at(const char *destination); // or −1
