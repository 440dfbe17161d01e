/* What was recorded, how good the recording is, and what stands out in it. Every finding repeats
 * what a page shows for the same selection, and says where. Texts are translated and printable. */
#pragma once

#include "view/state.h"

#define STAL_MAX_FINDINGS 5

/* In the order in which they are told. */
typedef enum
{
  STAL_FINDING_COMPARISON,
  STAL_FINDING_HANGS,
  STAL_FINDING_FRAMES,
  STAL_FINDING_LEAK,
  STAL_FINDING_CRITICAL_PATH,
  STAL_FINDING_LIBRARY,
  STAL_FINDING_HOTSPOT,
  STAL_FINDING_ALLOCATIONS,
  STAL_FINDING_FUNCTION,
  STAL_FINDING_CALLS,
  STAL_FINDING_INTERVALS,
  STAL_FINDING_TASKS,
  STAL_FINDING_COUNTER,
  STAL_FINDING_INSTANTS,
  STAL_FINDING_TABLES,
  STAL_N_FINDING_KINDS,
} StalFindingKind;

typedef struct
{
  StalFindingKind kind;
  char *text;
  /* What backs it. Each may be STAL_NONE. */
  StalFunctionId function;
  StalLineId line;
  StalFunctionId line_function; /* may be a caller or a callee of `function` */
  StalSliceRef slice;
  StalFrameId frame;
  StalTrackId track;
  StalMeasureId measure;
} StalFinding;

typedef struct
{
  const StalTrace *trace;
  char *recorded;
  char *quality;
  STAL_ARRAY (StalFinding) list;
} StalFindings;

/* NULL if cancelled. Blocks. @profiles is of @trace, and @format is the title of its format. */
StalFindings *stal_findings_new (const StalTrace *trace, const char *format,
                                 const StalViewState *state, StalProfileCache *profiles,
                                 GCancellable *cancellable);
void stal_findings_free (StalFindings *self);

/* For scripts. */
const char *stal_finding_get_name (const StalFinding *self);
const char *stal_finding_get_title (const StalFinding *self);
/* What the action "page" takes, or NULL if the timeline backs it. */
const char *stal_finding_get_page (const StalFinding *self);
/* What to say in place of an empty list. */
const char *stal_findings_get_empty_text (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalFindings, stal_findings_free)
