/* A negative reference is the string id of a category, for an event that has nothing else. Any
 * other holds the offset of a JSON object with "cat" and "args": the event itself, or a copy of
 * those two in a temporary file if the input cannot be read twice or had to be mended. */
#include "import/trace-event/arguments.h"

#include "base/append.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/plain-text.h"
#include "io/stream.h"

#include <errno.h>
#include <json.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_SIZE (64 << 10)
/* json-c frees and prints by recursion. */
#define DEPTH_LIMIT 256

enum
{
  REF_PRESENT = 1,
  REF_WITH_CATEGORY = 2,
  REF_SPILLED = 4,
  REF_OFFSET_SHIFT = 3
};

struct StalEventArguments
{
  StalArgumentSource source;
  StalStringPool *strings;
  int input_fd;        /* or -1 */
  StalFileStamp stamp; /* of the input, when it was opened */

  int spill_fd;
  GString *pending;
  guint64 n_written;
  int spill_errno;
};

static void
flush (StalEventArguments *self)
{
  if (self->spill_fd < 0 && !self->spill_errno && self->pending->len > 0)
    {
      self->spill_fd = stal_open_nameless_file ();
      self->spill_errno = self->spill_fd < 0 ? errno : 0;
    }
  for (gsize done = 0; done < self->pending->len && !self->spill_errno;)
    {
      gssize count = write (self->spill_fd, self->pending->str + done, self->pending->len - done);
      if (count >= 0)
        done += count;
      else if (errno != EINTR)
        self->spill_errno = errno;
    }
  self->n_written += self->pending->len;
  g_string_truncate (self->pending, 0);
}

static guint64
spill (StalEventArguments *self, const StalJsonValue *category, const StalJsonValue *args)
{
  guint64 offset = self->n_written + self->pending->len;

  stal_string_append_literal (self->pending, "{\"cat\":\"");
  if (category)
    stal_string_append (self->pending, category->text, category->length);
  stal_string_append_literal (self->pending, "\",\"args\":");
  stal_string_append (self->pending, args->text, args->length);
  g_string_append_c (self->pending, '}');
  if (self->pending->len >= CHUNK_SIZE)
    flush (self);
  return offset;
}

StalArgumentsRef
stal_event_arguments_keep (StalEventArguments *self, const StalEvent *event)
{
  const StalJsonValue *args = &event->members[STAL_MEMBER_ARGS];
  const StalJsonValue *category = &event->members[STAL_MEMBER_CAT];

  if (category->type != STAL_JSON_STRING || event->phase == 'E' || event->phase == 'e' ||
      event->phase == 'F')
    category = NULL;
  if (args->type != STAL_JSON_OBJECT || args->length == strlen ("{}"))
    return category ? -(gint64) stal_json_intern (category, self->strings) : STAL_NO_ARGUMENTS;
  gboolean spills = self->input_fd < 0 || event->is_mended;
  guint64 offset = spills ? spill (self, category, args) : event->offset;
  return (gint64) (offset << REF_OFFSET_SHIFT | (spills ? REF_SPILLED : 0) |
                   (category ? REF_WITH_CATEGORY : 0) | REF_PRESENT);
}

void
stal_event_arguments_finish (StalEventArguments *self, StalDiagnostics *diagnostics)
{
  flush (self);
  if (self->spill_errno)
    stal_diagnostics_warn_harmless (
        diagnostics,
        _ ("The events’ arguments could not be kept in a temporary file: %s. To "
           "see them, open the trace as an uncompressed file."),
        g_strerror (self->spill_errno));
}

static gboolean
has_changed (const StalEventArguments *self)
{
  struct stat now;

  return fstat (self->input_fd, &now) != 0 || !stal_file_stamp_matches (&self->stamp, &now);
}

static json_object *
parse_at (const StalEventArguments *self, StalArgumentsRef ref, GError **error)
{
  gboolean is_spilled = (ref & REF_SPILLED) != 0;
  off_t offset = ref >> REF_OFFSET_SHIFT;
  json_tokener *tokener = json_tokener_new_ex (DEPTH_LIMIT);
  g_autofree char *chunk = g_malloc (CHUNK_SIZE);
  json_object *object = NULL;
  const char *fault = is_spilled && self->spill_errno ? g_strerror (self->spill_errno) : NULL;

  for (gssize wanted = 1024; !object && !fault; wanted = CHUNK_SIZE)
    {
      gssize count = pread (is_spilled ? self->spill_fd : self->input_fd, chunk, wanted, offset);
      if (count <= 0)
        {
          fault = g_strerror (count < 0 ? errno : EIO);
          break;
        }
      offset += count;
      object = json_tokener_parse_ex (tokener, chunk, (int) count);
      if (!object && json_tokener_get_error (tokener) != json_tokener_continue)
        fault = json_tokener_error_desc (json_tokener_get_error (tokener));
    }
  gboolean is_too_deep = json_tokener_get_error (tokener) == json_tokener_error_depth;
  json_tokener_free (tokener);
  if (!is_spilled && has_changed (self))
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_UNREADABLE,
        _ ("The file has changed since it was opened. Open it again to see the arguments."));
  else if (is_too_deep)
    g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                 _ ("The event’s arguments are nested deeper than the limit of %d."), DEPTH_LIMIT);
  else if (fault)
    g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED,
                 _ ("The event’s arguments cannot be read: %s."), fault);
  else
    return object;
  json_object_put (object);
  return NULL;
}

static void
report (const char *name, json_object *value, StalArgumentFunc func, gpointer data)
{
  gboolean is_string = json_object_is_type (value, json_type_string);
  const char *text = is_string
                         ? json_object_get_string (value)
                         : json_object_to_json_string_ext (value, JSON_C_TO_STRING_NOSLASHESCAPE);
  g_autofree char *valid_name = stal_text_to_utf8 (name, strlen (name));
  g_autofree char *valid_text = stal_text_to_utf8 (
      text, is_string ? (gsize) json_object_get_string_len (value) : strlen (text));

  func (valid_name, valid_text, data);
}

/* Objects become dotted names; an array stays one value. */
static void
flatten (json_object *args, StalArgumentFunc func, gpointer data)
{
  struct
  {
    struct json_object_iterator at, end;
    gsize prefix;
  } levels[DEPTH_LIMIT] = { { json_object_iter_begin (args), json_object_iter_end (args) } };
  g_autoptr (GString) name = g_string_new (NULL);

  for (int depth = 0; depth >= 0;)
    {
      struct json_object_iterator *at = &levels[depth].at;
      if (json_object_iter_equal (at, &levels[depth].end))
        {
          depth--;
          continue;
        }
      json_object *value = json_object_iter_peek_value (at);
      g_string_append (g_string_truncate (name, levels[depth].prefix),
                       json_object_iter_peek_name (at));
      json_object_iter_next (at);
      if (json_object_is_type (value, json_type_object) && json_object_object_length (value) > 0)
        {
          depth++;
          levels[depth].at = json_object_iter_begin (value);
          levels[depth].end = json_object_iter_end (value);
          levels[depth].prefix = g_string_append_c (name, '.')->len;
        }
      else
        report (name->str, value, func, data);
    }
}

static gboolean
read_arguments (StalArgumentSource *source, StalArgumentsRef ref, StalArgumentFunc func,
                gpointer data, GError **error)
{
  const StalEventArguments *self = (StalEventArguments *) source;

  if (ref < 0)
    func ("category", stal_string_pool_get (self->strings, -ref), data);
  if (ref <= 0)
    return TRUE;
  json_object *event = parse_at (self, ref, error);
  if (!event)
    return FALSE;
  json_object *category = json_object_object_get (event, "cat");
  json_object *args = json_object_object_get (event, "args");
  if (ref & REF_WITH_CATEGORY && json_object_get_string_len (category) > 0)
    report ("category", category, func, data);
  if (json_object_is_type (args, json_type_object))
    flatten (args, func, data);
  json_object_put (event);
  return TRUE;
}

static void
free_arguments (StalArgumentSource *source)
{
  StalEventArguments *self = (StalEventArguments *) source;

  if (self->input_fd >= 0)
    close (self->input_fd);
  if (self->spill_fd >= 0)
    close (self->spill_fd);
  g_string_free (self->pending, TRUE);
  g_free (self);
}

StalEventArguments *
stal_event_arguments_new (StalImport *import, const StalSource *source)
{
  StalEventArguments *self = g_new (StalEventArguments, 1);

  *self = (StalEventArguments){ .source = { read_arguments, free_arguments },
                                .strings = import->strings,
                                .input_fd = source ? stal_source_dup_file (source) : -1,
                                .spill_fd = -1,
                                .pending = g_string_new (NULL) };
  struct stat status;
  if (self->input_fd >= 0 && fstat (self->input_fd, &status) == 0)
    self->stamp = stal_file_stamp_take (&status);
  stal_builder_set_argument_source (import->builder, &self->source);
  return self;
}
