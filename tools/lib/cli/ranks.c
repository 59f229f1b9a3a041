#include "cli/ranks.h"

#include "base/message.h"

static Team *team;

void ranks_join(bool can_share) {
    if (has_other_ranks() && !can_share)
        fail_usage("started on %zu ranks, but only krr shares its work among them",
                   team_launched());
    team = team_start();
    if (!is_first_rank())
        message_set_verbosity(SAY_ERRORS);
}

void ranks_leave(void) {
    team_free(team);
}

const Team *ranks_team(void) {
    return team;
}

bool has_other_ranks(void) {
    return team_launched() > 1;
}

bool is_first_rank(void) {
    return team_rank(team) == 0;
}

bool on_any_rank(bool condition) {
    return !team_all(team, !condition);
}

void ranks_divide_input(TsvReader *reader) {
    if (team)
        reader->line +=
            team_place(team, tsv_confine(reader, team_rank(team), team_size(team))).first;
}

void ranks_collect_output(FILE *spool) {
    if (!is_first_rank())
        rewind(spool);
    team_relay(team, spool, spool);
}
