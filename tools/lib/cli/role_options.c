#include "cli/role_options.h"

static Recoder recoder;

const Option ROLE_OPTIONS[] = {
    {"target", "NAME", "rename this column to .y, the target", .text = LOOKED_UP},
    {"ignore", "NAME",
     "put a dot before these columns' names, so that they are carried along unused",
     .text = LOOKED_UP, .takes_list = true},
    {"keep", "NAME", "copy these columns to .NAME, so that score --by has them after encode",
     .text = LOOKED_UP, .takes_list = true},
    {"positive", "LABEL", "recode .y to 1 for this label and 0 for any other",
     .text = &recoder.positive},
    {0}};

NameList option_names(const char *flag) {
    const Given *given = option_given(flag + 2);
    return given ? (NameList){flag, given->count, given->texts} : (NameList){.source = flag};
}

RoleNames given_roles(void) {
    return (RoleNames){option_names("--target"), option_names("--ignore"), option_names("--keep")};
}

void rename_as_given(Table *table) {
    const RoleNames names = given_roles();
    roles_rename(table, &names);
}

Recoder *given_recoder(void) {
    return &recoder;
}

void recode_as_given(Table *table) {
    recode(&recoder, table);
    recoder_conclude(&recoder);
}
