/* What C99 lacks, for the Lua module: a lock, a number that threads share, and the process's id. */
#pragma once

#ifdef _WIN32
#include "system/windows/for_c.h"
#else
#include "system/linux/for_c.h"
#endif
