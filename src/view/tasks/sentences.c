#include "view/tasks/sentences.h"

#include "base/plain-text.h"

#define MAX_NAME_CHARACTERS 90

StalSentences
stal_sentences_new (void)
{
  return (StalSentences){ g_string_new (NULL) };
}

void
stal_sentences_clear (StalSentences *self)
{
  g_string_free (self->text, TRUE);
  g_free (self->links.data);
}

static void
append_name (StalSentences *self, const char *name)
{
  g_autofree char *shortened = stal_text_dup_shortened (name, MAX_NAME_CHARACTERS);

  stal_text_append_printable (self->text, shortened);
}

static char *
dup_thread_label (const StalThread *thread)
{
  if (thread->tid == STAL_NO_NUMBER)
    return g_strdup (*thread->name ? thread->name : "?");
  return *thread->name ? g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", thread->name, thread->tid)
                       : g_strdup_printf ("%" G_GINT64_FORMAT, thread->tid);
}

static char *
dup_actor_label (const StalActor *actor)
{
  return *actor->name ? g_strdup (actor->name)
                      : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) actor->number);
}

/* Takes @label. */
static void
append_link (StalSentences *self, StalLinkKind kind, guint32 id, guint32 detail, char *label)
{
  gsize start = self->text->len;

  append_name (self, label);
  stal_array_push (&self->links, (StalLink){ kind, id, detail, start, self->text->len });
  g_free (label);
}

static gboolean
take (const char **text, const char *placeholder)
{
  if (!g_str_has_prefix (*text, placeholder))
    return FALSE;
  *text += strlen (placeholder);
  return TRUE;
}

/* "parse (reader.c:12)" is a link to that line. */
static void
append_place (StalSentences *self, const StalTrace *trace, StalFunctionId function, StalLineId line)
{
  const char *name = stal_trace_get_function (trace, function)->short_name;

  if (line == STAL_NONE)
    {
      append_name (self, name);
      return;
    }
  g_autofree char *shortened = stal_text_dup_shortened (name, MAX_NAME_CHARACTERS / 2);
  g_autofree char *place = stal_line_dup_label (trace, line);
  append_link (self, STAL_LINK_PLACE, function, line,
               g_strdup_printf ("%s (%s)", shortened, place));
}

void
stal_sentences_add (StalSentences *self, const StalTrace *trace, const char *sentence,
                    StalSentenceValues values)
{
  if (self->text->len > 0)
    g_string_append_c (self->text, ' ');
  while (*sentence)
    if (*sentence != '{')
      g_string_append_c (self->text, *sentence++);
    else if (take (&sentence, "{task}"))
      append_link (self, STAL_LINK_TASK, values.task,
                   stal_trace_find_task_span (trace, values.task, values.moment),
                   stal_trace_dup_task_label (trace, values.task));
    else if (take (&sentence, "{thread}"))
      append_link (self, STAL_LINK_THREAD, values.thread, STAL_NONE,
                   dup_thread_label (&trace->threads.data[values.thread]));
    else if (take (&sentence, "{actor}"))
      append_link (self, STAL_LINK_ACTOR, values.actor, STAL_NONE,
                   dup_actor_label (&trace->actors.data[values.actor]));
    else if (take (&sentence, "{function}"))
      append_place (self, trace, values.function, values.line);
    else if (take (&sentence, "{duration}"))
      g_string_append (self->text, stal_format_duration (values.duration).text);
    else if (take (&sentence, "{count}"))
      g_string_append (self->text, stal_format_count (values.count).text);
    else if (take (&sentence, "{words}"))
      append_name (self, values.words);
    else if (take (&sentence, "{times}"))
      stal_text_append_printable (self->text, values.times);
    else
      g_string_append_len (self->text, sentence++, 1);
}

char *
stal_source_line_dup_label (StalSourceLine line)
{
  g_autofree char *file = g_path_get_basename (line.path);

  return g_strdup_printf ("%s:%u", file, line.number);
}

char *
stal_line_dup_label (const StalTrace *trace, StalLineId line)
{
  return stal_source_line_dup_label (trace->lines.data[line]);
}
