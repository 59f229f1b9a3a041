#include "cli/descriptors.h"

#include "base/message.h"

#include <fcntl.h>
#include <unistd.h>

void descriptors_guard(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) != descriptor)
            fail("descriptor %d is closed, and /dev/null cannot stand in for it", descriptor);
}

bool descriptor_is_given(int descriptor) {
    return fcntl(descriptor, F_GETFD) == 0;
}
