/* What the finders of findings share. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "view/findings/findings.h"

#define STAL_MAX_FINDING_NAME_CHARACTERS 60
#define STAL_MAX_FINDING_LONG_CHARACTERS 160
/* With fewer findings than this, the list goes on with what else the trace holds. */
#define STAL_ENOUGH_FINDINGS 3

typedef struct
{
  StalFindings *findings;
  const StalTrace *trace;
  const StalViewState *state;
  const StalSelection *selection;
  StalProfileCache *profiles;
  GCancellable *cancellable;
  /* Each is NULL if the trace has none. */
  const StalProfile *profile;
  const StalWeight *weights; /* of each function in the profile */
  const StalHotspots *hotspots;
} StalSurvey;

/* A name that is short enough for a sentence. Like a StalFigure, it lasts for its statement. */
typedef struct
{
  char text[4 * STAL_MAX_FINDING_NAME_CHARACTERS + 8];
} StalShortName;

StalShortName stal_survey_shorten (const StalTrace *trace, const char *text);
StalShortName stal_survey_name_function (const StalTrace *trace, StalFunctionId function);
StalShortName stal_survey_name_measure (const StalSurvey *self);
/* Appends to @text, after @separator unless it is empty. */
void stal_survey_append (char **text, const char *separator, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* The result lasts until the next is added. */
StalFinding *stal_survey_add (StalSurvey *self, StalFindingKind kind);
gboolean stal_survey_has_enough (const StalSurvey *self);

#define STAL_SAY(finding, ...) stal_survey_append (&(finding)->text, " ", __VA_ARGS__)

void stal_survey_describe_recording (StalSurvey *self, const char *format);
void stal_survey_describe_quality (StalSurvey *self);

void stal_survey_find_processes (StalSurvey *self);
void stal_survey_find_counters (StalSurvey *self);
void stal_survey_find_instants (StalSurvey *self);
void stal_survey_find_tables (StalSurvey *self);
