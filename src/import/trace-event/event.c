#include "import/trace-event/event.h"

#include "base/i18n.h"
#include "import/functions.h"

void
stal_event_warn (const StalEvent *self, StalEventReader *reader, const char *what)
{
  stal_diagnostics_count (reader->import->diagnostics, what, STAL_PLACE_BYTE, self->offset);
}

void
stal_event_warn_harmless (const StalEvent *self, StalEventReader *reader, const char *what)
{
  stal_diagnostics_count_harmless (reader->import->diagnostics, what, STAL_PLACE_BYTE,
                                   self->offset);
}

static StalFunctionId
create_function (StalImport *import, StalStringId name, gboolean is_off_cpu)
{
  const char *placeholder = name == STAL_STRING_EMPTY ? "[unnamed]" : NULL;

  /* Time off the CPU stays a slice, or the wait would count as its caller's own time. */
  if (is_off_cpu)
    placeholder = "[off CPU]";
  if (!placeholder)
    return stal_import_function (import, name, STAL_NONE, 0);
  return stal_import_function (import, stal_import_intern (import, placeholder), STAL_NONE,
                               STAL_FUNCTION_PLACEHOLDER);
}

StalFunctionId
stal_event_intern_name (StalEventReader *reader, const StalJsonValue *name)
{
  StalStringId id = stal_json_intern (name, reader->import->strings);

  if (id >= reader->functions.len)
    stal_array_resize (&reader->functions, (gsize) id + 1);
  if (reader->functions.data[id] == 0)
    reader->functions.data[id] =
        create_function (reader->import, id, stal_event_is_off_cpu (name)) + 1;
  return reader->functions.data[id] - 1;
}

gboolean
stal_event_get_key (const StalEvent *self, StalEventReader *reader, guint64 *key)
{
  StalJsonValue id = self->members[STAL_MEMBER_ID];

  *key = self->key;
  if (self->key)
    return TRUE;
  *key = stal_event_hash (stal_event_hash (0, &self->members[STAL_MEMBER_CAT]),
                          &self->members[STAL_MEMBER_SCOPE]);
  if (!stal_json_is_text (&id))
    {
      id = stal_json_get_member (&self->members[STAL_MEMBER_ID2], "local");
      if (stal_json_is_text (&id))
        *key = stal_hash_mix (*key, self->pid);
      else
        id = stal_json_get_member (&self->members[STAL_MEMBER_ID2], "global");
    }
  *key = stal_event_hash (*key, &id);
  if (!stal_json_is_text (&id))
    stal_event_warn_harmless (self, reader, _ ("Async and flow events without an id were skipped"));
  return stal_json_is_text (&id);
}
