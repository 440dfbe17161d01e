/* The family of tools that made a trace, which decides how to record what it lacks. */
#pragma once

typedef enum
{
  STAL_RECORDER_PERF, /* also stands in where the file does not say */
  STAL_RECORDER_INSTRUMENTS,
  STAL_RECORDER_GO,
  STAL_RECORDER_PPROF, /* of another language than Go */
  STAL_RECORDER_NODE,
} StalRecorder;
