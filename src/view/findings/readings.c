/* Findings from counters, instants and tables, which no analysis judges. */
#include "view/findings/survey.h"

#include "base/i18n.h"

/* The mean and the peak of a counter in the selected range. It is zero before its first value. */
static void
measure_counter (const StalSurvey *self, const StalCounter *counter, double *mean, double *peak)
{
  StalRange range = self->selection->range;
  gint64 span = stal_range_overlap (range, 0, self->trace->duration_ns);

  *mean = *peak = 0;
  for (gsize i = 0; i < counter->time.len; i++)
    {
      gint64 length = stal_range_overlap (range, counter->time.data[i],
                                          i + 1 < counter->time.len ? counter->time.data[i + 1]
                                                                    : self->trace->duration_ns);
      if (length == 0)
        continue;
      *mean += counter->value.data[i] * (double) length / (double) span;
      *peak = MAX (*peak, counter->value.data[i]);
    }
}

/* A system monitor gives each process a graph of its CPU use, and under it one of its memory. */
static void
find_heaviest_process (StalSurvey *self, gboolean by_memory)
{
  const StalTrack *tracks = self->trace->tracks.data;
  StalTrackId best = STAL_NONE;
  double best_mean = 0, best_peak = 0, mean, peak;

  for (StalTrackId id = 0; id < self->trace->tracks.len; id++)
    {
      if (tracks[id].kind != STAL_TRACK_COUNTER || tracks[id].parent == STAL_NONE ||
          !g_str_equal (tracks[id].detail, by_memory ? "Memory footprint" : "CPU use"))
        continue;
      measure_counter (self, &tracks[id].counter, &mean, &peak);
      if (by_memory ? peak <= best_peak : mean <= best_mean)
        continue;
      best = id;
      best_mean = mean;
      best_peak = peak;
    }
  if (best == STAL_NONE)
    return;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_COUNTER);
  StalTrackId parent = tracks[best].parent;
  StalShortName name = stal_survey_shorten (
      self->trace, tracks[tracks[parent].kind == STAL_TRACK_COUNTER ? parent : best].name);
  StalUnit unit = tracks[best].counter.unit;

  finding->track = best;
  if (by_memory)
    STAL_SAY (finding, _ ("%s used the most memory: %s at its peak."), name.text,
              stal_format_value (best_peak, unit).text);
  else
    STAL_SAY (finding, _ ("%s used the most CPU: %s of a core on average, and %s at its peak."),
              name.text, stal_format_value (best_mean, unit).text,
              stal_format_value (best_peak, unit).text);
}

void
stal_survey_find_processes (StalSurvey *self)
{
  find_heaviest_process (self, FALSE);
  find_heaviest_process (self, TRUE);
}

/* A graph that is named after a process says in its detail, or in its own name, what it shows. */
static char *
dup_counter_name (const StalTrace *trace, const StalTrack *track)
{
  const StalTrack *parent = track->parent == STAL_NONE ? NULL : &trace->tracks.data[track->parent];

  if (parent && parent->kind == STAL_TRACK_COUNTER)
    return g_strdup_printf ("%s · %s", stal_survey_shorten (trace, parent->name).text,
                            stal_survey_shorten (trace, track->name).text);
  if (parent && *track->detail)
    return g_strdup_printf ("%s · %s", stal_survey_shorten (trace, track->name).text,
                            stal_survey_shorten (trace, track->detail).text);
  return g_strdup (stal_survey_shorten (trace, track->name).text);
}

void
stal_survey_find_counters (StalSurvey *self)
{
  const StalTrace *trace = self->trace;

  /* Counters that change come first. */
  for (int is_constant = 0; is_constant < 2; is_constant++)
    for (StalTrackId id = 0; id < trace->tracks.len && !stal_survey_has_enough (self); id++)
      {
        const StalTrack *track = &trace->tracks.data[id];
        const StalCounter *counter = &track->counter;
        if (track->kind != STAL_TRACK_COUNTER || counter->time.len == 0 ||
            (counter->least == counter->most) != is_constant)
          continue;
        StalFinding *finding = stal_survey_add (self, STAL_FINDING_COUNTER);
        StalFigure most = stal_format_value (counter->most, counter->unit);
        g_autofree char *name = dup_counter_name (trace, track);
        if (is_constant)
          STAL_SAY (finding, _ ("“%s” stays at %s."), name, most.text);
        else
          STAL_SAY (finding, _ ("Over the whole recording, “%s” lies between %s and %s."), name,
                    stal_format_value (counter->least, counter->unit).text, most.text);
        finding->track = id;
      }
}

void
stal_survey_find_instants (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  StalLaneId first = STAL_NONE;
  gsize count = 0;

  for (StalLaneId id = 0; id < trace->lanes.len; id++)
    if (trace->lanes.data[id].role == STAL_LANE_INSTANTS && trace->lanes.data[id].start.len > 0)
      {
        count += trace->lanes.data[id].start.len;
        first = MIN (first, id);
      }
  if (count == 0 || stal_survey_has_enough (self))
    return;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_INSTANTS);
  finding->slice = (StalSliceRef){ first, 0 };
  STAL_SAY (finding,
            ngettext ("The timeline marks %s moment: “%s”.",
                      "The timeline marks %s moments, such as “%s”.", count),
            stal_format_count ((gint64) count).text,
            stal_survey_shorten (trace, stal_trace_get_slice_title (trace, finding->slice)).text);
}

void
stal_survey_find_tables (StalSurvey *self)
{
  const StalRawTable *last = NULL;
  gsize count = 0;

  if (!self->trace->raw_tables || self->findings->list.len > 1)
    return;
  STAL_ARRAY_FOREACH (table, &self->trace->raw_tables->list)
    if (table->n_rows > 0)
      {
        count++;
        last = table;
      }
  if (!last)
    return;
  StalFinding *finding = stal_survey_add (self, STAL_FINDING_TABLES);
  if (count > 1)
    STAL_SAY (finding,
              ngettext ("%s table lists what was recorded, row by row.",
                        "%s tables list what was recorded, row by row.", count),
              stal_format_count ((gint64) count).text);
  else
    STAL_SAY (finding,
              ngettext ("The table “%s” has %s row.", "The table “%s” has %s rows.", last->n_rows),
              stal_survey_shorten (self->trace, last->name).text,
              stal_format_count ((gint64) last->n_rows).text);
}
