/* The formats that Stalactite reads, and which of them an input has. */
#pragma once

#include "import/importer.h"

/* Each format defines stal_NAME_importer and has a line here. They are tried in this order. */
/* clang-format off */
#define STAL_FOR_EACH_FORMAT(F) \
  F (bundle) \
  F (perf_data) \
  F (go) \
  F (art) \
  F (jfr) \
  F (xctrace) \
  F (perfetto) \
  F (trace_event) \
  F (cpuprofile) \
  F (heapprofile) \
  F (speedscope) \
  F (firefox) \
  F (heaptrack) \
  F (presentmon) \
  F (mangohud) \
  F (deep_copy) \
  F (ftrace) \
  F (perf) \
  F (folded) \
  F (pprof)
/* clang-format on */

#define STAL_DECLARE_IMPORTER(name) extern const StalImporter stal_##name##_importer;
STAL_FOR_EACH_FORMAT (STAL_DECLARE_IMPORTER)

/* Ends in NULL. */
extern const StalImporter *const stal_importers[];

/* NULL if no format has that name. */
const StalImporter *stal_importer_find (const char *name);
/* The format whose folder @path is or stands for, or NULL. */
const StalImporter *stal_importer_find_bundle (const char *path);

/* The first importer that claims @source. Moves @source past any messages that a tool printed above
 * the data, and says so in @diagnostics unless that is NULL. */
const StalImporter *stal_import_detect (StalSource *source, StalDiagnostics *diagnostics,
                                        GError **error);
