// Each remedy in words, in terms of the tools and their flags.
#pragma once

#include "base/remedy.h"

const char *advice_for(Remedy remedy);
