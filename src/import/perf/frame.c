#include "import/perf/frame.h"

#include "base/units.h"

#define ADDRESS_DIGITS 16

/* Takes a word of hexadecimal digits off the start of @text. */
static inline gboolean
take_address (StalTextSpan *text, guint64 *address)
{
  const char *at = text->start;
  guint64 value = 0;

  for (; at < text->end && g_ascii_isxdigit (*at); at++)
    value = value << 4 | (guint) ((*at & 0xf) + 9 * (*at >> 6));
  if (at == text->start || at - text->start > ADDRESS_DIGITS ||
      (at < text->end && !stal_is_blank (*at)))
    return FALSE;
  *address = value;
  text->start = at;
  return TRUE;
}

/* The bracket that the last character of @text closes, or NULL. */
static const char *
find_opening (StalTextSpan text)
{
  gsize depth = 0;

  for (const char *at = text.end; at-- > text.start;)
    {
      if (*at == ')')
        depth++;
      else if (*at == '(' && --depth == 0)
        return at;
    }
  return NULL;
}

static inline StalTextSpan
strip_offset (StalTextSpan symbol)
{
  StalTextSpan name = symbol;

  while (name.end > name.start && g_ascii_isxdigit (name.end[-1]))
    name.end--;
  return name.end < symbol.end && stal_span_strip_suffix (&name, "+0x") ? name : symbol;
}

gboolean
stal_perf_frame_parse (StalTextSpan line, StalPerfFrame *frame)
{
  StalTextSpan text = stal_span_trim (line);

  if (!take_address (&text, &frame->address))
    return FALSE;
  const char *opening =
      !stal_span_is_empty (text) && text.end[-1] == ')' ? find_opening (text) : NULL;
  frame->binary = (StalTextSpan){ text.end, text.end };
  if (opening && stal_is_blank (opening[-1]))
    {
      frame->binary = (StalTextSpan){ opening + 1, text.end - 1 };
      text.end = opening;
    }
  frame->inlined = stal_span_equals (frame->binary, "inlined");
  if (frame->inlined)
    frame->binary.end = frame->binary.start;
  frame->symbol = strip_offset (stal_span_trim (text));
  return TRUE;
}

gboolean
stal_perf_frame_parse_payload (StalTextSpan payload, StalPerfFrame *frame)
{
  StalTextSpan rest = payload;
  guint64 address;

  /* `-F +addr` puts a data address before the padded one of the code. */
  if (take_address (&rest, &address))
    {
      StalTextSpan second = stal_span_trim (rest);
      if (take_address (&second, &address) && second.start - rest.start > ADDRESS_DIGITS)
        payload = rest;
    }
  return stal_perf_frame_parse (payload, frame);
}

gboolean
stal_perf_frame_is_whole (const StalPerfFrame *frame)
{
  /* A C++ name cut after "function<void (int)" seems to have a binary too. */
  return frame->inlined || stal_span_has_prefix (frame->binary, "[") ||
         memchr (frame->binary.start, '/', stal_span_length (frame->binary));
}

gboolean
stal_perf_source_line_parse (StalTextSpan line, StalPerfSourceLine *source)
{
  StalTextSpan text = stal_span_trim (line);
  gint64 number;

  if (!stal_span_has_prefix (line, "  ") || text.start != line.start + 2)
    return FALSE;
  source->inlined = stal_span_strip_suffix (&text, " (inlined)");
  source->path = text;
  source->number = 0;
  /* Without debugging information perf prints "BINARY[ADDRESS]" or "FILE:?". */
  if (stal_span_strip_suffix (&text, "]") || stal_span_strip_suffix (&text, ":?"))
    return TRUE;

  const char *digits = text.end;
  while (digits > text.start && g_ascii_isdigit (digits[-1]))
    digits--;
  source->path.end = digits;
  if (!stal_span_strip_suffix (&source->path, ":") ||
      !stal_parse_fixed (digits, text.end, 0, &number))
    return FALSE;
  if (number <= G_MAXUINT32 && !stal_span_is_empty (source->path) &&
      !stal_span_equals (source->path, "??"))
    source->number = number;
  return TRUE;
}

StalTextSpan
stal_perf_strip_version (StalTextSpan symbol)
{
  StalTextSpan name = symbol;

  while (name.end > name.start &&
         (g_ascii_isalnum (name.end[-1]) || name.end[-1] == '_' || name.end[-1] == '.'))
    name.end--;
  StalTextSpan version = { name.end, symbol.end };
  if (stal_span_is_empty (version) || !g_ascii_isupper (*version.start))
    return symbol;
  /* One @ also appears in "puts@plt" and in the names of scripts. */
  gboolean is_version = stal_span_strip_suffix (&name, "@@") ||
                        (memchr (version.start, '_', stal_span_length (version)) &&
                         stal_span_strip_suffix (&name, "@"));
  return is_version && !stal_span_is_empty (name) ? name : symbol;
}
