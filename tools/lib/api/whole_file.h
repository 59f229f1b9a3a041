// A file that appears whole or not at all. Unlike cli/output.h, it needs no signal handler and does
// not touch the umask, since both are the host's.
#pragma once

void write_whole_file(const char *path, const char *text); // links are followed
