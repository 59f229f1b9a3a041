// Guesses what separates a file's cells.
#pragma once

// The delimiter that cuts the first lines most evenly, or 0 if none cuts most of them. Fails if
// two do equally well.
char delimiter_find(const char *text, char comment);
