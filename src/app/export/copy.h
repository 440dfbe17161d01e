/* The actions "copy" and "copy-rows", and their keys. */
#pragma once

#include "app/export/exporter.h"
#include "app/export/subjects.h"

void stal_copy_install (StalExporter *self);
/* Whether "copy" has anything to copy. */
gboolean stal_copy_has_selection (StalExporter *self, const StalSubjects *subjects);
