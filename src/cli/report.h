/* A command's result on standard output: a few facts and a table, in the format asked for. */
#pragma once

#include "cli/options.h"
#include "view/table-writer.h"

/* JSON is one object: the members of @facts, then the rows under @key. Text has @heading, if there
 * is one, above the rows. CSV has the rows alone. */
void stal_report_print (StalFormat format, const char *heading, json_object *facts, const char *key,
                        const StalTable *table);
