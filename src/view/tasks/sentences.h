/* Plain text in which some names are links to a task, a thread, an actor or a place in the code. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_LINK_TASK, /* its detail is the task's span at the moment that the sentence is about */
  STAL_LINK_THREAD,
  STAL_LINK_ACTOR,
  STAL_LINK_PLACE, /* a function; its detail is a line */
} StalLinkKind;

typedef struct
{
  StalLinkKind kind;
  guint32 id;
  guint32 detail;
  gsize start; /* bytes of the text */
  gsize end;
} StalLink;

typedef struct
{
  GString *text;               /* printable, on one line */
  STAL_ARRAY (StalLink) links; /* in the order of the text */
} StalSentences;

/* What a sentence's placeholders stand for; each is named after its member. */
typedef struct
{
  StalTaskId task;
  gint64 moment; /* of the task's life */
  StalThreadId thread;
  StalActorId actor;
  StalFunctionId function;
  StalLineId line; /* in the function, or STAL_NONE */
  gint64 duration;
  gint64 count;
  const char *words;
  const char *times; /* a list of durations, which is never shortened */
} StalSentenceValues;

StalSentences stal_sentences_new (void);
void stal_sentences_clear (StalSentences *self);
/* Appends a translated @sentence such as "It waited {duration} for {task}." */
void stal_sentences_add (StalSentences *self, const StalTrace *trace, const char *sentence,
                         StalSentenceValues values);

/* "reader.c:12" */
char *stal_line_dup_label (const StalTrace *trace, StalLineId line);
char *stal_source_line_dup_label (StalSourceLine line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalSentences, stal_sentences_clear)
