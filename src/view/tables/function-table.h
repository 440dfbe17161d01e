/* A row for each function of a profile, heaviest self weight first. A row's key is its function. */
#pragma once

#include "analysis/profile.h"
#include "view/table.h"

StalTable *stal_function_table_new (const StalProfile *profile);
