// The release, which the tools, the library and the tarball all name.
#pragma once

#define KERNELPIPE_VERSION "0.1.0"
