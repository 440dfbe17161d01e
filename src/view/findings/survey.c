#include "view/findings/survey.h"

#include "base/plain-text.h"
#include "view/profile/summary.h"

StalShortName
stal_survey_shorten (const StalTrace *trace, const char *text)
{
  g_autofree char *shortened = stal_text_dup_shortened (stal_trace_translate (trace, text),
                                                        STAL_MAX_FINDING_NAME_CHARACTERS);
  StalShortName name;

  g_strlcpy (name.text, shortened, sizeof name.text);
  return name;
}

StalShortName
stal_survey_name_function (const StalTrace *trace, StalFunctionId function)
{
  return stal_survey_shorten (trace, stal_trace_get_function (trace, function)->short_name);
}

StalShortName
stal_survey_name_measure (const StalSurvey *self)
{
  g_autofree char *title = stal_measure_dup_title (self->profile->measure);

  return stal_survey_shorten (self->trace, title);
}

void
stal_survey_append (char **text, const char *separator, const char *format, ...)
{
  g_autofree char *before = *text;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *part = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_autofree char *printable = stal_text_dup_printable (part);
  *text = g_strconcat (before, *before ? separator : "", printable, NULL);
}

StalFinding *
stal_survey_add (StalSurvey *self, StalFindingKind kind)
{
  stal_array_push (&self->findings->list, (StalFinding){ .kind = kind,
                                                         .text = g_strdup (""),
                                                         .function = STAL_NONE,
                                                         .line = STAL_NONE,
                                                         .line_function = STAL_NONE,
                                                         .slice = { STAL_NONE },
                                                         .frame = STAL_NONE,
                                                         .track = STAL_NONE,
                                                         .measure = STAL_NONE });
  return &stal_array_last (&self->findings->list);
}

gboolean
stal_survey_has_enough (const StalSurvey *self)
{
  return self->findings->list.len >= STAL_ENOUGH_FINDINGS;
}
