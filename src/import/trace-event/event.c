#include "import/trace-event/event.h"

#include "base/i18n.h"
#include "import/functions.h"

static const StalJsonKey keys[STAL_N_MEMBERS] = {
  [STAL_MEMBER_TS] = STAL_JSON_KEY ("ts"),
  [STAL_MEMBER_PH] = STAL_JSON_KEY ("ph"),
  [STAL_MEMBER_PID] = STAL_JSON_KEY ("pid"),
  [STAL_MEMBER_TID] = STAL_JSON_KEY ("tid"),
  [STAL_MEMBER_NAME] = STAL_JSON_KEY ("name"),
  [STAL_MEMBER_CAT] = STAL_JSON_KEY ("cat"),
  [STAL_MEMBER_ARGS] = STAL_JSON_KEY ("args"),
  [STAL_MEMBER_DUR] = STAL_JSON_KEY ("dur"),
  [STAL_MEMBER_ID] = STAL_JSON_KEY ("id"),
  [STAL_MEMBER_ID2] = STAL_JSON_KEY ("id2"),
  [STAL_MEMBER_S] = STAL_JSON_KEY ("s"),
  [STAL_MEMBER_SCOPE] = STAL_JSON_KEY ("scope"),
  [STAL_MEMBER_BP] = STAL_JSON_KEY ("bp"),
  [STAL_MEMBER_BIND_ID] = STAL_JSON_KEY ("bind_id"),
  [STAL_MEMBER_FLOW_IN] = STAL_JSON_KEY ("flow_in"),
  [STAL_MEMBER_FLOW_OUT] = STAL_JSON_KEY ("flow_out"),
};

gboolean
stal_event_scan (StalEvent *self, StalJsonScanner *scanner)
{
  return stal_json_read_members (scanner, &self->whole, keys, STAL_N_MEMBERS, self->members);
}

void
stal_event_warn (const StalEvent *self, StalEventReader *reader, const char *what)
{
  stal_diagnostics_count (reader->import->diagnostics, what, STAL_PLACE_BYTE, self->offset);
}

static StalFunctionId
create_function (StalImport *import, StalStringId name, gboolean is_off_cpu)
{
  const char *placeholder = name == STAL_STRING_EMPTY ? "[unnamed]" : NULL;

  /* It stays a slice, or the wait would count as its caller's own time. */
  if (is_off_cpu)
    placeholder = "[off CPU]";
  if (!placeholder)
    return stal_import_function (import, name, STAL_NONE, 0);
  return stal_import_function (import, stal_string_pool_add (import->strings, placeholder, -1),
                               STAL_NONE, STAL_FUNCTION_PLACEHOLDER);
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
    stal_event_warn (self, reader, _ ("Async and flow events without an id were skipped"));
  return stal_json_is_text (&id);
}
