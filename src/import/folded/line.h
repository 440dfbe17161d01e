/* The parts of one line of folded stacks. */
#pragma once

#include "io/line-scanner.h"

typedef struct
{
  gint64 whole;
  int thousandths;     /* of the same sign */
  gboolean is_rounded; /* it had further decimals */
  gboolean overflows;  /* then the rest means nothing */
} StalFoldedCount;

/* Whether the trimmed @line is neither blank nor a comment. */
gboolean stal_folded_is_content (StalTextSpan line);
/* Takes the number off the end of the trimmed @text. FALSE, changing nothing, if there is none or
 * nothing comes before it. */
gboolean stal_folded_take_count (StalTextSpan *text, StalFoldedCount *count);
/* Takes the outermost frame off @stack. FALSE if only the leaf is left. */
gboolean stal_folded_take_caller (StalTextSpan *stack, StalTextSpan *caller);
