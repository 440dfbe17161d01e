/* A .cpuprofile: V8's CPU profile as a file of its own. */
#pragma once

#include "import/json/format.h"

extern const StalJsonFormat stal_cpuprofile_format;
