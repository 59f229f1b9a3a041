// --target, --ignore, --keep and --positive, which every tool takes.
#pragma once

#include "cli/options.h"
#include "frame/roles.h"
#include "frame/target.h"

extern const Option ROLE_OPTIONS[];

NameList option_names(const char *flag); // the columns that an option such as --ignore was given

RoleNames given_roles(void);
void rename_as_given(Table *table);
Recoder *given_recoder(void);       // of the tool's input, by --positive
void recode_as_given(Table *table); // a whole table, in one process
