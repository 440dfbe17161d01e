/* V8's CPU profile, which may arrive in pieces. */
#pragma once

#include "import/importer.h"
#include "io/json-scanner.h"

typedef struct StalV8Profile StalV8Profile;

StalV8Profile *stal_v8_profile_new (StalImport *import);
void stal_v8_profile_free (StalV8Profile *self);

/* Takes whichever of nodes, samples, timeDeltas, startTime and endTime @object has. */
void stal_v8_profile_read (StalV8Profile *self, const StalJsonValue *object);
/* Adds the samples. @start is used if the profile had no startTime. */
void stal_v8_profile_finish (StalV8Profile *self, StalThreadId thread, gint64 start);
