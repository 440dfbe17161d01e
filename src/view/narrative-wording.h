/* What a narrative says about each step of a task's life. */
#pragma once

#include "view/sentence.h"

void stal_tell_creation (StalSentences *out, const StalTrace *trace, const StalTask *task);
/* @duration is the part of @span that lies in the range. */
void stal_tell_span (StalSentences *out, const StalTrace *trace, const StalTaskSpan *span,
                     gint64 duration);
/* An actor ran @n_turns times while the task was queued for it, and last for the task @last. */
void stal_tell_holders (StalSentences *out, const StalTrace *trace, StalTaskId last, gsize n_turns);
void stal_tell_end (StalSentences *out, const StalTrace *trace, const StalTask *task);
