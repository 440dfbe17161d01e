/* What was recorded, and how good the recording is. */
#include "view/findings/survey.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/profile/summary.h"

/* perf's own options say nothing about the program. FALSE if the command is not perf's. */
static gboolean
describe_perf_target (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  const char *command = trace->facts[STAL_FACT_COMMAND];
  const char *program = strstr (command, " -- ");

  if (!g_regex_match_simple ("^\\S*perf\\S* record ", command, G_REGEX_RAW, 0))
    return FALSE;
  if (program)
    stal_survey_append (&self->findings->recorded, " · ", "%s",
                        stal_survey_shorten (trace, program + strlen (" -- ")).text);
  else if (trace->processes.len == 1 && *trace->processes.data[0].name)
    stal_survey_append (&self->findings->recorded, " · ", "%s",
                        stal_survey_shorten (trace, trace->processes.data[0].name).text);
  return TRUE;
}

void
stal_survey_describe_recording (StalSurvey *self, const char *format)
{
  static const StalFact facts[] = { STAL_FACT_TARGET, STAL_FACT_COMMAND, STAL_FACT_TEMPLATE,
                                    STAL_FACT_PROFILE_KIND, STAL_FACT_DEVICE };
  const StalTrace *trace = self->trace;
  char **text = &self->findings->recorded;
  gint64 counts[STAL_N_TRACK_KINDS] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    if (trace->facts[facts[i]] && !(facts[i] == STAL_FACT_COMMAND && describe_perf_target (self)))
      {
        g_autofree char *fact = stal_text_dup_shortened (
            stal_trace_translate (trace, trace->facts[facts[i]]), STAL_MAX_FINDING_LONG_CHARACTERS);
        stal_survey_append (text, " · ", "%s", fact);
      }
  stal_survey_append (text, " · ", "%s", format);
  if (trace->has_time && trace->duration_ns > 0)
    stal_survey_append (text, " · ", "%s", stal_format_duration (trace->duration_ns).text);
  STAL_ARRAY_FOREACH (track, &trace->tracks)
    counts[track->kind]++;
  gint64 n_processes = counts[STAL_TRACK_PROCESS], n_threads = counts[STAL_TRACK_THREAD];
  if (n_processes > 1)
    stal_survey_append (text, " · ", ngettext ("%s process", "%s processes", n_processes),
                        stal_format_count (n_processes).text);
  if (n_threads > 1)
    stal_survey_append (text, " · ", ngettext ("%s thread", "%s threads", n_threads),
                        stal_format_count (n_threads).text);
  if (trace->tasks.len > 0 && !trace->tasks_are_threads)
    stal_survey_append (text, " · ", ngettext ("%s task", "%s tasks", trace->tasks.len),
                        stal_format_count ((gint64) trace->tasks.len).text);
}

static void
describe_symbols (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  char **text = &self->findings->quality;
  double unnamed = 0, whole = 0;

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = stal_trace_get_function (trace, id);
      double weight = ABS ((double) self->weights[id].self);
      whole += weight;
      /* V8's states, such as (idle), stand for no missing name. */
      if (function->flags & (STAL_FUNCTION_UNNAMED | STAL_FUNCTION_PLACEHOLDER) &&
          *function->name != '(')
        unnamed += weight;
    }
  if (whole == 0)
    return;
  if (unnamed == 0)
    stal_survey_append (text, " ", _ ("All of it is in functions with names."));
  else if (unnamed < whole)
    stal_survey_append (text, " ", _ ("%s of it is in functions with names."),
                        stal_format_percent (whole - unnamed, whole).text);
  else
    stal_survey_append (text, " ", _ ("None of it is in functions with names."));
  if (trace->has_deferred_lines)
    stal_survey_append (text, " ", _ ("Source lines are being read."));
  else
    stal_survey_append (text, " ",
                        trace->lines.len > 0 ? _ ("It has source lines.")
                                             : _ ("It has no source lines."));
}

void
stal_survey_describe_quality (StalSurvey *self)
{
  const StalTrace *trace = self->trace;
  char **text = &self->findings->quality;

  if (self->profile)
    {
      g_autofree char *amount = stal_summary_describe_profile (self->profile);
      stal_survey_append (text, " ", "%s: %s.", stal_survey_name_measure (self).text, amount);
      describe_symbols (self);
    }
  else
    stal_survey_append (text, " ",
                        _ ("It has no samples or calls, so it does not say which code ran."));
  if (self->hotspots && self->hotspots->ranked.len == 0 && self->hotspots->too_few > 0)
    stal_survey_append (text, " ", _ ("There are too few samples to judge hotspots."));
  if (trace->loss)
    {
      g_autofree char *loss =
          stal_text_dup_shortened (trace->loss, STAL_MAX_FINDING_LONG_CHARACTERS);
      stal_survey_append (text, " ", "%s", loss);
    }
  else if (trace->warnings.len > 0)
    stal_survey_append (text, " ",
                        ngettext ("Reading it gave %s warning.", "Reading it gave %s warnings.",
                                  trace->warnings.len),
                        stal_format_count ((gint64) trace->warnings.len).text);
  else
    stal_survey_append (text, " ", _ ("It reports no lost data."));
}
