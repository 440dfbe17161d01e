/* Merges the threads' events into one order, generation by generation, and adds the CPU samples. */
#pragma once

#include "import/go/goroutines.h"
#include "import/go/tracks.h"

typedef struct
{
  StalImport *import;
  StalGoroutines goroutines;
  StalGoTracks *tracks;
  gint64 now; /* never steps back, though the threads' clocks may disagree */
} StalGoReplay;

void stal_go_replay_init (StalGoReplay *self, StalImport *import);
/* @generation has its tables and a frequency. FALSE, with a warning, if nothing can follow it. */
gboolean stal_go_replay_generation (StalGoReplay *self, StalGoGeneration *generation);
void stal_go_replay_finish (StalGoReplay *self);
