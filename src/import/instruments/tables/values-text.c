/* Values as people read them. */
#include "base/plain-text.h"
#include "import/instruments/tables/values.h"

#include <math.h>

/* Values are shared, so a small file can describe a compound of any size. */
#define MAX_PARTS 1024
#define MAX_COMPOUND_BYTES 65536

gboolean
stal_values_find_unit (const StalValues *self, StalType type, StalUnit *unit)
{
  /* Parts of the names of engineering types. The first that fits counts. */
  static const struct
  {
    const char *part;
    StalUnit unit;
  } units[] = {
    { "bytes-per-second", STAL_UNIT_BYTES_PER_SECOND },
    { "frames-per-second", STAL_UNIT_FRAMES_PER_SECOND },
    { "fps", STAL_UNIT_FRAMES_PER_SECOND },
    { "per-second", STAL_UNIT_PER_SECOND },
    { "event-rate", STAL_UNIT_PER_SECOND },
    { "in-bytes", STAL_UNIT_BYTES },
    { "percent", STAL_UNIT_PERCENT },
    { "duration-on-core", STAL_UNIT_NANOSECONDS },
    { "event-count", STAL_UNIT_COUNT },
    { "in-pages", STAL_UNIT_COUNT },
    { "driver-counter", STAL_UNIT_COUNT },
  };
  const char *name = stal_string_pool_get (self->type_names, type);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (strstr (name, units[i].part))
      {
        *unit = units[i].unit;
        return TRUE;
      }
  return FALSE;
}

gboolean
stal_values_get_real (const StalValues *self, StalValueId value, double *real)
{
  if (value == STAL_NONE)
    return FALSE;
  const StalValueRecord *record = &self->records.data[value];
  if (record->kind == STAL_STORED_NUMBER)
    {
      *real = (double) record->content;
      return record->content <= G_MAXINT64;
    }
  if (record->kind != STAL_STORED_TEXT)
    return FALSE;
  const char *text = self->texts.data + (record->content >> 32);
  char *end;
  *real = g_ascii_strtod (text, &end);
  return end > text && end[strspn (end, " \t\r\n")] == '\0' && isfinite (*real);
}

/* FALSE unless @value is an amount with a unit. A count keeps all its digits. */
static gboolean
append_amount (const StalValues *self, StalValueId value, GString *out)
{
  const StalValueRecord *record = &self->records.data[value];
  StalUnit unit;
  double real;

  if (!stal_values_find_unit (self, record->type, &unit) || unit == STAL_UNIT_COUNT)
    return FALSE;
  if (stal_values_get_real (self, value, &real))
    g_string_append (out, stal_format_value (real, unit).text);
  else if (record->kind == STAL_STORED_NUMBER)
    g_string_append (out, "–");
  else
    return FALSE;
  return TRUE;
}

static void
append_bytes (GString *out, const char *bytes, gsize length)
{
  if (g_utf8_validate_len (bytes, length, NULL))
    {
      g_string_append_len (out, bytes, (gssize) length);
      return;
    }
  g_autofree char *repaired = stal_text_to_utf8 (bytes, length);
  g_string_append (out, repaired);
}

static void
append_code (const StalValues *self, StalType type, StalCode code, GString *out)
{
  const StalTrace *trace = self->trace;

  if (code.id == STAL_NONE)
    return;
  if (type == STAL_TYPE_BINARY)
    g_string_append (out, trace->libraries.data[trace->mappings.data[code.id].binary].name);
  else if (type == STAL_TYPE_FRAME)
    g_string_append (out, stal_trace_get_function (trace, code.detail)->name);
  else if (type == STAL_TYPE_SOURCE)
    {
      g_string_append (out, stal_string_pool_get (trace->strings, code.id));
      if (code.detail > 0)
        g_string_append_printf (out, ":%u", code.detail);
    }
  else
    for (StalStackId id = stal_trace_get_stack (trace, code.id); id != STAL_STACK_ROOT;
         id = trace->stacks.nodes.data[id].parent)
      {
        if (id != stal_trace_get_stack (trace, code.id))
          g_string_append (out, " ← ");
        g_string_append (
            out, stal_trace_get_function (trace, trace->stacks.nodes.data[id].function)->name);
      }
}

/* FALSE if @value has no text but that of its children. */
static gboolean
append_own_text (const StalValues *self, StalValueId value, GString *out)
{
  if (value == STAL_NONE)
    return TRUE;

  const StalValueRecord *record = &self->records.data[value];
  const char *label = stal_values_get_label (self, value);
  StalCode code;

  if (stal_values_get_code (self, value, &code))
    append_code (self, record->type, code, out);
  else if (record->label == STAL_LABEL_CLOCK)
    {
      g_string_set_size (out, out->len + STAL_CLOCK_LENGTH);
      stal_write_clock (record->content, out->str + out->len - STAL_CLOCK_LENGTH);
    }
  else if (*label)
    append_bytes (out, label, strlen (label));
  else if (record->kind == STAL_STORED_NUMBER && record->type < self->number_formats.len &&
           self->number_formats.data[record->type])
    self->number_formats.data[record->type](record->content, out);
  else if (append_amount (self, value, out))
    return TRUE;
  else if (record->kind == STAL_STORED_NUMBER)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, record->content);
  else if (record->kind == STAL_STORED_TEXT)
    append_bytes (out, self->texts.data + (record->content >> 32), (guint32) record->content);
  else
    return FALSE;
  return TRUE;
}

void
stal_values_append_text (const StalValues *self, StalValueId value, GString *out)
{
  StalValueId pending[MAX_PARTS]; /* the next part is last */
  gsize n_pending = 0;
  gsize budget = MAX_PARTS - 1;
  gsize start = out->len;
  gboolean is_cut = FALSE;

  pending[n_pending++] = value;
  while (n_pending > 0 && out->len - start < MAX_COMPOUND_BYTES)
    {
      StalValueId part = pending[--n_pending];
      gsize n_children;

      if (part != STAL_NONE && out->len > start && out->str[out->len - 1] != ' ')
        g_string_append_c (out, ' ');
      if (append_own_text (self, part, out))
        continue;
      const StalValueId *children = stal_values_get_children (self, part, &n_children);
      if (n_children > budget)
        {
          is_cut = TRUE;
          n_children = budget;
          n_pending = 0;
        }
      budget -= n_children;
      while (n_children > 0)
        pending[n_pending++] = children[--n_children];
    }
  if (is_cut || n_pending > 0)
    g_string_append (out, "…");
}
