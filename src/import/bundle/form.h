/* What form.template says about a bundle's runs. The recorded environment is never read. */
#pragma once

#include "import/bundle/keyed-archive.h"
#include "import/importer.h"

/* The numbers of the runs that @form lists. */
StalIds stal_form_list_runs (const StalKeyedArchive *form);

/* Call it after the tables were consumed: gives the builder the run's duration, the facts for Trace
 * Info, and names for the processes and threads that still lack one. */
void stal_form_describe_run (const StalKeyedArchive *form, guint32 run, StalImport *import);

/* The name of a process or thread, or NULL: for the labels of cells. */
typedef struct StalFormNames StalFormNames;
StalFormNames *stal_form_names_new (const StalKeyedArchive *form, guint32 run);
void stal_form_names_free (StalFormNames *self);
const char *stal_form_names_get_process (const StalFormNames *self, gint64 pid);
const char *stal_form_names_get_thread (const StalFormNames *self, gint64 tid);
