/* A track for each table that has a time column and that no other consumer lists. */
#pragma once

#include "import/instruments/recording.h"

extern const StalConsumer stal_generic_tracks_consumer;
