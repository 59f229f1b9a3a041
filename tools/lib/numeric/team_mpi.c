// MPI's default handler aborts the job on any error, and the launcher does so when a rank exits
// early, so no status is checked here. Only the main thread calls MPI.
#include "numeric/team.h"

#include "base/memory.h"
#include "base/message.h"

#include <mpi.h>

enum { MESSAGE_ITEMS = 1 << 20 };

static int rank = 0, size = 1;

void team_start(void) {
    if (team_launched() <= 1)
        return;
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

void team_finish(void) {
    if (size > 1)
        MPI_Finalize();
}

size_t team_rank(void) {
    return (size_t)rank;
}

size_t team_size(void) {
    return (size_t)size;
}

void team_sum(double *values, size_t count) {
    for (size_t done = 0; size > 1 && done < count; done += MESSAGE_ITEMS)
        MPI_Allreduce(MPI_IN_PLACE, values + done, (int)min_size(MESSAGE_ITEMS, count - done),
                      MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

// An empty message ends a rank's text.
void team_relay(FILE *from, FILE *to) {
    char *buffer = NEW(char, MESSAGE_ITEMS);
    for (int length = 1; rank != 0 && length > 0;) {
        length = (int)fread(buffer, 1, MESSAGE_ITEMS, from);
        if (ferror(from))
            fail("cannot read back the temporary file of rank %d", rank);
        MPI_Ssend(buffer, length, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
    for (int sender = 1; rank == 0 && sender < size; sender++)
        for (int length = 1; length > 0;) {
            MPI_Status status;
            MPI_Recv(buffer, MESSAGE_ITEMS, MPI_CHAR, sender, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_CHAR, &length);
            fwrite(buffer, 1, (size_t)length, to);
        }
    free(buffer);
}
