// MPI's default handler aborts the job on any error, and the launcher does so when a rank exits
// early, so no status is checked here. Only the main thread calls MPI.
#include "numeric/team.h"

#include "base/memory.h"
#include "base/message.h"

#include <mpi.h>

enum { MESSAGE_ITEMS = 1 << 20 };

Team *team_start(void) {
    if (team_launched() <= 1)
        return NULL;
    int provided = 0, rank = 0, size = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const Team team = {(size_t)rank, (size_t)size};
    return COPY(Team, &team, 1);
}

void team_free(Team *team) {
    if (team)
        MPI_Finalize();
    free(team);
}

void team_sum(const Team *team, double *values, size_t count) {
    if (!team)
        return;
    for (size_t done = 0; done < count; done += MESSAGE_ITEMS)
        MPI_Allreduce(MPI_IN_PLACE, values + done, (int)min_size(MESSAGE_ITEMS, count - done),
                      MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

// An empty message ends a rank's text.
static void send_text(const Team *team, FILE *from, char *buffer) {
    int length = 0;
    do {
        length = (int)fread(buffer, 1, MESSAGE_ITEMS, from);
        if (ferror(from))
            fail("cannot read back the temporary file of rank %zu", team->rank);
        MPI_Ssend(buffer, length, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    } while (length > 0);
}

static void receive_text(size_t sender, FILE *to, char *buffer) {
    int length = 0;
    do {
        MPI_Status status;
        MPI_Recv(buffer, MESSAGE_ITEMS, MPI_CHAR, (int)sender, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_CHAR, &length);
        fwrite(buffer, 1, (size_t)length, to);
    } while (length > 0);
}

void team_relay(const Team *team, FILE *from, FILE *to) {
    char *buffer = NEW(char, MESSAGE_ITEMS);
    if (team_rank(team) != 0)
        send_text(team, from, buffer);
    else
        for (size_t sender = 1; sender < team_size(team); sender++)
            receive_text(sender, to, buffer);
    free(buffer);
}
