// What a tool says on stderr: one-line messages under its name, and the progress bar. A failure
// that nothing catches ends the process here.
#pragma once

#include "base/message.h"

enum { EXIT_DATA = 1, EXIT_USAGE = 2 };

typedef enum { SAY_ALL, SAY_WARNINGS, SAY_ERRORS } Verbosity;

// Sets the default listener, which prints under this name unless a message has a speaker.
void console_start(const char *tool);
// The bar is drawn only with SAY_ALL, on a terminal, once the tool has run long enough to need one.
void console_set_verbosity(Verbosity wanted);
void progress_end(void); // wipes the bar

void console_report(const Failure *failure); // that was caught, and does not end the process
// So that quoted input neither breaks a line nor drives the terminal.
void make_printable(char *text);

// Ends the process without flushing stdout, after running the clean-up, if one is set.
_Noreturn void fail_silently(int status);
void on_failure(void (*clean_up)(void));
