/* A row for each function of a profile, heaviest self weight first. A row's key is its function. */
#pragma once

#include "analysis/profile.h"
#include "view/table.h"

#define STAL_FUNCTION_TABLE_SORT ((StalSort){ 0, TRUE })

StalTable *stal_function_table_new (const StalProfile *profile);
