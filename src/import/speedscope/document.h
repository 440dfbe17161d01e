/* speedscope's own JSON, as py-spy, rbspy and dotnet-trace write it. */
#pragma once

#include "import/json/format.h"

extern const StalJsonFormat stal_speedscope_format;
