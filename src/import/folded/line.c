#include "import/folded/line.h"

#define MAX_EXPONENT 99

gboolean
stal_folded_is_content (StalTextSpan line)
{
  if (stal_span_is_empty (line))
    return FALSE;
  if (*line.start != '#' && !stal_span_has_prefix (line, "//"))
    return TRUE;
  /* A stack may begin with a name such as Ruby's #<Class:Oven>. */
  StalTextSpan word = stal_span_take_word (&line);
  return memchr (word.start, ';', stal_span_length (word)) != NULL;
}

static gboolean
take_sign (StalTextSpan *text)
{
  if (stal_span_is_empty (*text) || (*text->start != '-' && *text->start != '+'))
    return FALSE;
  return *text->start++ == '-';
}

static StalTextSpan
take_digits (StalTextSpan *text)
{
  const char *start = text->start;

  while (text->start < text->end && g_ascii_isdigit (*text->start))
    text->start++;
  return (StalTextSpan){ start, text->start };
}

/* Reads what follows the digits: nothing, or the likes of "e+06", which awk and Perl print. */
static gboolean
parse_exponent (StalTextSpan text, int *exponent)
{
  *exponent = 0;
  if (stal_span_is_empty (text))
    return TRUE;
  if (g_ascii_tolower (*text.start++) != 'e')
    return FALSE;
  gboolean is_negative = take_sign (&text);
  StalTextSpan digits = take_digits (&text);
  for (const char *c = digits.start; c < digits.end; c++)
    *exponent = MIN (*exponent * 10 + (*c - '0'), MAX_EXPONENT);
  *exponent *= is_negative ? -1 : 1;
  return !stal_span_is_empty (digits) && stal_span_is_empty (text);
}

/* @place is the digit's power of ten; those of the whole part must come in descending order. */
static void
add_digit (StalFoldedCount *count, int digit, gint64 place)
{
  static const int values[] = { 100, 10, 1 };

  if (place >= 0)
    count->overflows |= __builtin_mul_overflow (count->whole, 10, &count->whole) ||
                        __builtin_add_overflow (count->whole, digit, &count->whole);
  else if (place >= -3)
    count->thousandths += digit * values[-place - 1];
  else
    {
      count->thousandths += place == -4 && digit >= 5;
      count->is_rounded |= digit != 0;
    }
}

/* In integers throughout, so that neither the locale nor a double's precision matters. */
static gboolean
parse_count (StalTextSpan text, StalFoldedCount *count)
{
  gboolean is_negative = take_sign (&text);
  StalTextSpan whole = take_digits (&text);
  int exponent;

  if (stal_span_has_prefix (text, "."))
    {
      text.start++;
      take_digits (&text);
    }
  if (stal_span_is_empty (whole) || !parse_exponent (text, &exponent))
    return FALSE;
  *count = (StalFoldedCount){ 0 };
  gint64 place = (gint64) stal_span_length (whole) - 1 + exponent;
  for (const char *c = whole.start; c < text.start; c++)
    if (*c != '.')
      add_digit (count, *c - '0', place--);
  while (place >= 0)
    add_digit (count, 0, place--);
  if (is_negative && !count->overflows)
    {
      count->whole = -count->whole;
      count->thousandths = -count->thousandths;
    }
  return TRUE;
}

gboolean
stal_folded_take_count (StalTextSpan *text, StalFoldedCount *count)
{
  const char *word = text->end;

  while (word > text->start && !stal_is_blank (word[-1]))
    word--;
  if (word == text->start || !parse_count ((StalTextSpan){ word, text->end }, count))
    return FALSE;
  *text = stal_span_trim ((StalTextSpan){ text->start, word });
  return TRUE;
}

/* Whether @semicolon is that of a Rust array type, "[u8; 4]". */
static gboolean
is_in_array_type (StalTextSpan stack, const char *semicolon)
{
  if (stack.end - semicolon < 2 || semicolon[1] != ' ')
    return FALSE;
  for (const char *c = semicolon + 1; c < stack.end && *c != ';' && *c != '['; c++)
    if (*c == ']')
      return TRUE;
  return FALSE;
}

gboolean
stal_folded_take_caller (StalTextSpan *stack, StalTextSpan *caller)
{
  for (const char *c = stack->start; (c = memchr (c, ';', stack->end - c)); c++)
    if (!is_in_array_type (*stack, c))
      {
        *caller = stal_span_trim ((StalTextSpan){ stack->start, c });
        stack->start = c + 1;
        return TRUE;
      }
  return FALSE;
}
