#include "import/pprof/message.h"

#include "base/error.h"
#include "base/i18n.h"

/* Protobuf's own limit. */
#define MAX_LENGTH ((gsize) G_MAXINT32)
#define CONVINCING_ENTRIES 64
/* The key of a varint in field 1, with which most entries start. It does not occur in text. */
#define ID_KEY 0x08

static gboolean
is_sample_type (StalByteReader entry)
{
  gboolean has_field = FALSE;

  for (StalProtobufField field; stal_protobuf_next_field (&entry, &field); has_field = TRUE)
    if (field.number > 2 || !field.is_varint)
      return FALSE;
  return has_field && !entry.failed;
}

/* There is no magic number. A sample type tells, but may come after more than the head holds. */
gboolean
stal_pprof_sniff (const char *head, gsize length)
{
  StalByteReader reader = { (const guint8 *) head, (const guint8 *) head + length };
  gboolean has_strings = FALSE;
  guint n_entries = 0;

  for (StalProtobufField field;
       n_entries < CONVINCING_ENTRIES && stal_protobuf_next_field (&reader, &field);)
    {
      if (field.number > STAL_PPROF_STRING)
        continue;
      if (!field.is_delimited)
        return FALSE;
      if (field.number == STAL_PPROF_SAMPLE_TYPE)
        return is_sample_type (field.bytes);
      if (field.number == STAL_PPROF_STRING)
        {
          if (!has_strings && stal_byte_reader_has_more (&field.bytes))
            return FALSE;
          has_strings = TRUE;
        }
      n_entries += has_strings || field.number == STAL_PPROF_SAMPLE ||
                   stal_read_byte (&field.bytes) == ID_KEY;
    }
  return n_entries == CONVINCING_ENTRIES;
}

static gboolean
read_bytes (StalBytes *bytes, StalSource *source, GError **error)
{
  do
    {
      gsize length = source->end - source->cursor;
      if (length > MAX_LENGTH - bytes->len)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                       _ ("The pprof profile is larger than the format’s limit of 2 GiB. Record a "
                          "shorter one."));
          return FALSE;
        }
      stal_array_reserve (bytes, bytes->len + length + 1);
      memcpy (bytes->data + bytes->len, source->cursor, length);
      bytes->len += length;
      source->cursor = source->end;
    }
  while (stal_source_refill (source));
  return TRUE;
}

static void
add_entry (StalPprofMessage *self, const StalProtobufField *field)
{
  StalPprofList *list = &self->lists[field->number];

  if (field->number >= STAL_PPROF_MAPPING && field->number <= STAL_PPROF_FUNCTION)
    {
      guint64 values[2];
      stal_pprof_read_numbers (self, field->bytes, values, G_N_ELEMENTS (values));
      if (stal_int_map_get (&list->by_id, values[1]) != STAL_NONE)
        {
          stal_diagnostics_count (self->import->diagnostics,
                                  _ ("Entries that repeat an id were skipped"), STAL_PLACE_BYTE,
                                  stal_pprof_get_offset (self, field->bytes));
          return;
        }
      stal_int_map_set (&list->by_id, values[1], list->entries.len);
    }
  stal_array_push (&list->entries, field->bytes);
}

gboolean
stal_pprof_message_read (StalPprofMessage *self, StalSource *source, GError **error)
{
  if (!read_bytes (&self->bytes, source, error))
    return FALSE;
  StalByteReader reader = { self->bytes.data, self->bytes.data + self->bytes.len };

  guint16 count = 0;
  for (StalProtobufField field; stal_protobuf_next_field (&reader, &field);)
    {
      if (++count == 0 && !stal_progress_check (self->import->progress, error))
        return FALSE;
      if (field.is_delimited && field.number <= STAL_PPROF_STRING &&
          field.number != STAL_PPROF_SAMPLE)
        add_entry (self, &field);
      else if (field.number == STAL_PPROF_TIME)
        self->time = (gint64) field.value;
      else if (field.number == STAL_PPROF_DEFAULT_TYPE)
        self->default_type = field.value;
      else if (field.number == STAL_PPROF_PERIOD_TYPE)
        self->period_type = field.bytes;
      else if (field.number == STAL_PPROF_PERIOD)
        self->period = (gint64) field.value;
      self->intact_length = stal_pprof_get_offset (self, reader);
    }
  if (reader.failed)
    stal_diagnostics_warn (
        self->import->diagnostics,
        _ ("The profile is cut off or damaged at byte %s, and the rest was not read."),
        stal_format_count ((gint64) self->intact_length).text);
  for (gsize i = 0; i < self->lists[STAL_PPROF_STRING].entries.len; i++)
    stal_array_push (&self->string_ids, STAL_NONE);
  return TRUE;
}

void
stal_pprof_message_clear (StalPprofMessage *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->lists); i++)
    {
      stal_array_clear (&self->lists[i].entries);
      stal_int_map_clear (&self->lists[i].by_id);
    }
  stal_array_clear (&self->string_ids);
  stal_array_clear (&self->bytes);
}

void
stal_pprof_read_numbers (StalPprofMessage *self, StalByteReader entry, guint64 *values,
                         gsize n_values)
{
  gsize offset = stal_pprof_get_offset (self, entry);

  memset (values, 0, n_values * sizeof *values);
  for (StalProtobufField field; stal_protobuf_next_field (&entry, &field);)
    if (field.number < n_values)
      values[field.number] = field.value;
  if (entry.failed)
    stal_diagnostics_count (self->import->diagnostics, _ ("Damaged entries were read in part"),
                            STAL_PLACE_BYTE, offset);
}

guint32
stal_pprof_find (StalPprofMessage *self, guint list, guint64 id)
{
  guint32 position = stal_int_map_get (&self->lists[list].by_id, id);

  if (position == STAL_NONE)
    stal_diagnostics_count (
        self->import->diagnostics,
        _ ("Locations, functions or mappings that the profile lacks are shown as unknown"),
        STAL_PLACE_NONE, 0);
  return position;
}

StalStringId
stal_pprof_get_string (StalPprofMessage *self, guint64 index)
{
  if (index == 0)
    return STAL_STRING_EMPTY;
  if (index >= self->string_ids.len)
    {
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Names that the profile’s string table lacks were left out"),
                              STAL_PLACE_NONE, 0);
      return STAL_STRING_EMPTY;
    }
  if (self->string_ids.data[index] == STAL_NONE)
    {
      StalByteReader text = self->lists[STAL_PPROF_STRING].entries.data[index];
      self->string_ids.data[index] = stal_string_pool_add (
          self->import->strings, (const char *) text.cursor, text.end - text.cursor);
    }
  return self->string_ids.data[index];
}

const char *
stal_pprof_get_text (StalPprofMessage *self, guint64 index)
{
  return stal_string_pool_get (self->import->strings, stal_pprof_get_string (self, index));
}
