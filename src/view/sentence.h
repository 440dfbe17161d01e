/* Plain text in which some names are links to a task, a thread or an actor. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_LINK_TASK,
  STAL_LINK_THREAD,
  STAL_LINK_ACTOR,
} StalLinkKind;

typedef struct
{
  StalLinkKind kind;
  guint32 id;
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
  StalThreadId thread;
  StalActorId actor;
  StalFunctionId function;
  gint64 duration;
  gint64 count;
  const char *words;
} StalSentenceValues;

StalSentences stal_sentences_new (void);
void stal_sentences_clear (StalSentences *self);

/* Appends a translated @sentence such as "It waited {duration} for {task}." */
void stal_sentences_add (StalSentences *self, const StalTrace *trace, const char *sentence,
                         StalSentenceValues values);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalSentences, stal_sentences_clear)
