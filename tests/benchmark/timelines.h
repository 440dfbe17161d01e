/* Synthetic traces whose timelines fill a screen. */
#pragma once

#include "model/trace.h"

/* 30 million calls in 50 lanes. */
const StalTrace *build_calls (void);
/* A million samples of the workload's eight threads, and four counters with as many values between
 * them. */
const StalTrace *build_samples (void);
/* An hour at 120 frames a second. */
const StalTrace *build_frames (void);
