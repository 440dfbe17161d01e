/* The frames of one stack, innermost first. */
#pragma once

#include "view/table.h"

StalTable *stal_stack_table_new (const StalTrace *trace, StalStackId stack);
