/* The sentences for each step of a task's life. */
#pragma once

#include "analysis/tasks/path-stacks.h"
#include "view/tasks/sentences.h"

void stal_tell_creation (StalSentences *out, const StalTrace *trace, const StalTask *task);
/* @duration is the part of @span that lies in the range. @cause may be NULL. */
void stal_tell_span (StalSentences *out, const StalTrace *trace, const StalTaskSpan *span,
                     gint64 duration, const StalCause *cause);
/* An actor ran @n_turns times while the task was queued for it, and @last was the last of them. */
void stal_tell_last_holder (StalSentences *out, const StalTrace *trace, const StalTaskSpan *last,
                            gsize n_turns);
void stal_tell_end (StalSentences *out, const StalTrace *trace, const StalTask *task);
