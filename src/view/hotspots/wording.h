/* What to say about a hotspot. Texts are translated, plain and on one line; names are for scripts.
 */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "model/recorder.h"

const char *stal_hotspot_class_get_name (StalHotspotClass class);
const char *stal_hotspot_class_get_title (StalHotspotClass class);
/* The title of its pattern on a heap, or else of its class. */
const char *stal_hotspot_get_title (const StalHotspot *self);
/* NULL for STAL_PATTERN_NONE. */
const char *stal_heap_pattern_get_name (StalHeapPattern pattern);
const char *stal_confidence_get_name (StalConfidence confidence);
const char *stal_confidence_get_title (StalConfidence confidence);
const char *stal_cost_get_title (StalCost cost);

/* A weight in the @report's unit. */
StalFigure stal_hotspots_format (const StalHotspots *report, gint64 weight);

/* Appends the function's name, or a pool's, such as "unknown caller of malloc". With @for_scripts,
 * it is in full and not translated. */
void stal_hotspot_append_name (const StalHotspot *self, const StalHotspots *report,
                               gboolean for_scripts, GString *out);
/* Sentences with the figures behind the verdict. */
GStrv stal_hotspot_dup_evidence (const StalHotspot *self, const StalHotspots *report);
/* Whether it has the waits of others because it released their lock, as in a mutex profile. */
gboolean stal_hotspot_is_charged_as_holder (const StalHotspot *self, const StalHotspots *report);
/* At most three, the likeliest first. */
GStrv stal_hotspot_dup_fixes (const StalHotspot *self, const StalHotspots *report);
/* "main.c:12", with its share and, if it is in another function, that function's name. */
char *stal_hot_line_dup_title (const StalHotLine *self, const StalHotspot *hotspot,
                               const StalTrace *trace);
/* The text of @line without its indentation, or NULL if it is not at hand. It blocks. @folders and
 * @recording are those of stal_source_find(). */
char *stal_source_line_dup_quote (StalSourceLine line, const char *const *folders,
                                  const char *recording);
/* "3 tasks have leaked in poll (main.go:12)." */
char *stal_leak_dup_sentence (const StalLeak *self, const StalTrace *trace);

/* The factor by which the report's total shrinks if the fixable part goes: infinite if that
 * is all of it, and 0 for bytes, which promise no speed. */
double stal_hotspot_get_gain (const StalHotspot *self, const StalHotspots *report);
/* "1.8×", rounded up; empty for bytes. */
StalFigure stal_hotspot_format_gain (const StalHotspot *self, const StalHotspots *report);
/* The gain as a sentence; NULL for bytes. */
char *stal_hotspot_dup_gain (const StalHotspot *self, const StalHotspots *report);

/* What a verdict or a whole report leaves open, and the command that records what is missing. */

typedef struct
{
  char *text;           /* translated and plain */
  const char *command;  /* static, to be copied as it is; or NULL */
  const char *template; /* the name of the template that records the same; or NULL */
} StalNote;

typedef STAL_ARRAY (StalNote) StalNotes;

/* @recorder comes from stal_trace_find_recorder(). */
StalNotes stal_hotspots_list_notes (const StalHotspots *report, StalRecorder recorder);
StalNotes stal_hotspot_list_notes (const StalHotspot *self, const StalHotspots *report,
                                   StalRecorder recorder);
/* The command that records a CPU profile of such a program, or NULL if none is known. */
const char *stal_trace_find_profile_command (const StalTrace *trace, StalRecorder recorder);
void stal_notes_clear (StalNotes *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalNotes, stal_notes_clear)
