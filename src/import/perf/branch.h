/* What follows the event in a line of a branch trace:
 *
 *   KIND FRAME => FRAME IPC: RATIO (INSTRUCTIONS/CYCLES)
 *
 * and the line that reports lost data. */
#pragma once

#include "import/perf/frame.h"

typedef enum
{
  STAL_BRANCH_UNSTATED, /* the line has no flags, or only those for the trace's start or end */
  STAL_BRANCH_JUMP,
  STAL_BRANCH_CALL,
  STAL_BRANCH_RETURN,
  STAL_BRANCH_SYSCALL,
  STAL_BRANCH_INTERRUPT,
  STAL_BRANCH_RESUME, /* from a system call or an interrupt */
} StalBranchKind;

/* Where in its function a branch lands. */
typedef enum
{
  STAL_LANDING_UNKNOWN,
  STAL_LANDING_ENTRY,
  STAL_LANDING_INSIDE,
} StalLanding;

typedef struct
{
  StalBranchKind kind;
  gboolean starts_trace; /* then `from` means nothing */
  gboolean ends_trace;   /* then `to` means nothing */
  gboolean switches_stack;
  StalPerfFrame from;
  StalPerfFrame to;
  StalLanding landing;
  gint64 instructions; /* since the last line that had them; else 0 */
  gint64 cycles;
} StalPerfBranch;

gboolean stal_perf_branch_parse (StalTextSpan payload, StalPerfBranch *branch);

/* "instruction trace error ... tid TID ... code 7: REASON". @tid may become STAL_NO_NUMBER. */
gboolean stal_perf_decode_error_parse (StalTextSpan line, gint64 *tid, StalTextSpan *reason);
