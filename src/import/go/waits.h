/* The time that goroutines did not run, as the measures of waits. */
#pragma once

#include "model/builder.h"

/* Call it once all the spans of the tasks have been added. */
void stal_go_add_waits (StalBuilder *builder, StalProcessId process);
