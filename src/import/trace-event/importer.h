/* Trace Event JSON, as Chromium, node, clang and uftrace write it. */
#pragma once

#include "import/importer.h"

/* It takes any JSON, to say if that is no trace, so other JSON formats must be tried first. */
extern const StalImporter stal_trace_event_importer;
