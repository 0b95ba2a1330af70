// What standard C++ cannot ask of the processor. These are inline, since quotes call them.
#pragma once

#ifdef _WIN32
#include "system/cpu/windows.hpp"
#else
#include "system/cpu/linux.hpp"
#endif
