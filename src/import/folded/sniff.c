#include "import/folded/sniff.h"

#include "import/folded/line.h"

#define MAX_LINES 200

typedef struct
{
  guint lines;   /* with content */
  guint counted; /* that end in a number */
  guint stacks;  /* of those, with several frames */
  guint names;   /* of those, with one frame that looks like code */
} Tally;

/* Outside brackets, code has none of the blanks and punctuation of prose, logs and tables. */
static gboolean
is_code (StalTextSpan name)
{
  gssize depth = 0;
  gboolean has_letter = FALSE;

  for (const char *c = name.start; c < name.end; c++)
    {
      depth += (*c == '(' || *c == '[' || *c == '<') - (*c == ')' || *c == ']' || *c == '>');
      has_letter |= g_ascii_isalpha (*c) || (guchar) *c >= 0x80;
      if (depth <= 0 && strchr (" \t,=\"", *c))
        return FALSE;
    }
  return has_letter && name.end[-1] != ':';
}

/* Prose and source code put a blank after a semicolon, and tables have numbers between them. */
static gboolean
is_stack (StalTextSpan stack)
{
  StalTextSpan caller;
  gboolean has_name = FALSE;

  while (stal_folded_take_caller (&stack, &caller))
    {
      if (stal_span_is_empty (stack) || stal_is_blank (*stack.start))
        return FALSE;
      for (const char *c = stack.start; !has_name && c < stack.end && *c != ';'; c++)
        has_name = g_ascii_isalpha (*c) || (guchar) *c >= 0x80;
    }
  return has_name;
}

static void
tally_line (Tally *tally, StalTextSpan line)
{
  StalFoldedCount count;

  tally->lines++;
  if (memchr (line.start, '\0', stal_span_length (line)) || !stal_folded_take_count (&line, &count))
    return;
  tally->counted++;
  if (is_stack (line))
    {
      tally->stacks++;
      return;
    }
  stal_folded_take_count (&line, &count);
  tally->names += !memchr (line.start, ';', stal_span_length (line)) && is_code (line);
}

static Tally
tally_lines (const char *head, gsize length)
{
  const char *end = head + length;
  Tally tally = { 0 };

  while (head < end && tally.lines < MAX_LINES)
    {
      const char *feed = memchr (head, '\n', end - head);
      StalTextSpan line = { head, feed ? feed : end };
      head = feed ? feed + 1 : end;
      stal_span_strip_suffix (&line, "\r");
      line = stal_span_trim (line);
      if (stal_folded_is_content (line))
        tally_line (&tally, line);
    }
  return tally;
}

gboolean
stal_folded_is_ambiguous (const char *head, gsize length)
{
  Tally tally = tally_lines (head, length);

  return tally.lines > 1 && tally.counted == tally.lines && tally.stacks == 0;
}

gboolean
stal_folded_sniff (const char *head, gsize length)
{
  Tally tally = tally_lines (head, length);

  /* Without any stack of several frames, there is too little evidence to excuse a single line. One
   * unfinished line, such as "go 1", may be the stump of any format. */
  if (tally.stacks == 0)
    return tally.lines > 0 && tally.names == tally.lines &&
           (tally.lines > 1 || head[length - 1] == '\n');
  return tally.counted * 2 >= tally.lines && (tally.stacks + tally.names) * 3 >= tally.lines;
}
