// MPI's default handler aborts the job on any error, and the launcher does so when a rank exits
// early, so no status is checked here. Only the main thread calls MPI.
#include "data/comm.h"

#include "base/memory.h"
#include "base/message.h"

#include <mpi.h>

enum { MESSAGE_ITEMS = 1 << 20 };

Communicator *comm_start(void) {
    if (comm_launched() <= 1)
        return NULL;
    int provided = 0, rank = 0, size = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const Communicator comm = {(size_t)rank, (size_t)size};
    return COPY(Communicator, &comm, 1);
}

void comm_free(Communicator *comm) {
    if (comm)
        MPI_Finalize();
    FREE(comm);
}

void comm_allreduce(const Communicator *comm, double *values, size_t count) {
    if (!comm)
        return;
    for (size_t done = 0; done < count; done += MESSAGE_ITEMS)
        MPI_Allreduce(MPI_IN_PLACE, values + done, (int)min_size(MESSAGE_ITEMS, count - done),
                      MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

// An empty message ends a rank's text.
static void send_text(const Communicator *comm, FILE *from, char *buffer) {
    int length = 0;
    do {
        length = (int)fread(buffer, 1, MESSAGE_ITEMS, from);
        if (ferror(from))
            fail("cannot read back the temporary file of rank %zu", comm->rank);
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

void comm_relay(const Communicator *comm, FILE *from, FILE *to) {
    char *buffer = NEW(char, MESSAGE_ITEMS);
    if (comm_rank(comm) != 0)
        send_text(comm, from, buffer);
    else
        for (size_t sender = 1; sender < comm_size(comm); sender++)
            receive_text(sender, to, buffer);
    FREE(buffer);
}
