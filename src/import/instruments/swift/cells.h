/* The tasks, actors, states and symbols that Swift Concurrency's cells name, as model ids. */
#pragma once

#include "import/instruments/tables/rows.h"

/* Its number as an actor. */
#define STAL_SWIFT_GLOBAL_EXECUTOR 0

typedef STAL_ARRAY (StalTaskSpan) StalSwiftSpans;

/* What the readers of the several sources share. */
typedef struct
{
  StalImport *import;
  StalInstruments *recording;
  StalValues *values;
  StalIntMap binaries_by_name;
  StalIntMap states_by_name;
  StalSwiftSpans spans; /* not yet in the builder */
} StalSwift;

void stal_swift_init (StalSwift *self, StalInstruments *recording);
void stal_swift_clear (StalSwift *self);

/* These return STAL_NONE if @value is something else. */

/* Also notes the name, function and creation stack that @value gives. */
StalTaskId stal_swift_get_task (StalSwift *self, StalProcessId process, StalValueId value);
StalActorId stal_swift_get_actor (StalSwift *self, StalProcessId process, StalValueId value);
StalFunctionId stal_swift_get_function (StalSwift *self, StalValueId value);

/* Accepts any name. */
guint32 stal_swift_get_state (StalSwift *self, const char *name);
StalTaskPhase stal_swift_get_phase (const StalSwift *self, const StalTaskSpan *span);
/* From the column "process", or else from the row's task or thread. */
StalProcessId stal_swift_get_process (StalSwift *self, const StalRow *row);
/* STAL_NONE if the row has none. */
StalThreadId stal_swift_get_thread (const StalRow *row);
