#include "import/instruments/export/cells.h"

#include "base/i18n.h"
#include "import/functions.h"
#include "import/instruments/tables/model-ids.h"

/* How far ids may run ahead of their number before they go to the hash map. */
#define DENSE_SLACK 4096

void
stal_cell_maker_clear (StalCellMaker *self)
{
  stal_array_clear (&self->dense_ids);
  stal_int_map_clear (&self->sparse_ids);
  stal_array_clear (&self->cells);
  self->n_ids = 0;
}

static void
define (StalCellMaker *self, guint64 id, StalValueId value)
{
  self->n_ids++;
  if (id >= self->dense_ids.len && id < 2 * self->n_ids + DENSE_SLACK)
    stal_array_resize (&self->dense_ids, id + DENSE_SLACK);
  if (id < self->dense_ids.len)
    self->dense_ids.data[id] = value + 1;
  else
    stal_int_map_set (&self->sparse_ids, id, value + 1);
}

static inline StalValueId
look_up (const StalCellMaker *self, guint64 id)
{
  if (G_LIKELY (id < self->dense_ids.len && self->dense_ids.data[id] > 0))
    return self->dense_ids.data[id] - 1;
  guint32 found = stal_int_map_get (&self->sparse_ids, id);
  return found == STAL_NONE ? STAL_NONE : found - 1;
}

/* What stands in for a reference, at @offset, to no value of its @type. */
static StalValueId
replace_undefined (StalCellMaker *self, StalType type, guint64 offset)
{
  StalImport *import = self->values->import;

  stal_diagnostics_count (
      import->diagnostics,
      _ ("References to values that the export does not define were read as unknown"),
      STAL_PLACE_BYTE, offset);
  if (type != STAL_TYPE_FRAME)
    return STAL_NONE;

  /* Leaving the frame out would charge its time to its caller. */
  return stal_values_add_location (self->values, stal_import_unknown_location (import));
}

static inline StalValueId
resolve (StalCellMaker *self, guint64 id, StalType type, guint64 offset)
{
  StalValueId value = look_up (self, id);

  return G_LIKELY (stal_values_get_type (self->values, value) == type)
             ? value
             : replace_undefined (self, type, offset);
}

static void
add_references (StalCellMaker *self, const StalReferencesMessage *run)
{
  stal_array_reserve (&self->cells, self->cells.len + run->length);
  for (guint32 i = 0; i < run->length; i++)
    self->cells.data[self->cells.len++] =
        resolve (self, run->references[i].id, run->type, run->offset + run->references[i].distance);
}

static const char *
get_text (const StalElementMessage *element)
{
  return element->bytes + element->label_length + 1;
}

static StalValueId
find_child (const StalCellMaker *self, const StalElementMessage *element, StalType type)
{
  for (gsize i = self->cells.len - element->n_children; i < self->cells.len; i++)
    if (stal_values_get_type (self->values, self->cells.data[i]) == type)
      return self->cells.data[i];
  return STAL_NONE;
}

static StalValueId
make_binary (StalCellMaker *self, const StalElementMessage *element)
{
  StalImport *import = self->values->import;
  StalStringId name = stal_import_intern (import, element->bytes);
  const char *text = get_text (element);
  StalStringId path = stal_import_intern (import, text);
  const char *arch = text + strlen (text) + 1;
  const char *rest = arch + strlen (arch) + 1;
  StalStringId uuid =
      stal_string_pool_add (import->strings, rest, text + element->text_length - rest);
  StalLibraryId library = STAL_NONE;

  if (name != STAL_STRING_EMPTY)
    library = stal_builder_intern_binary (import->builder, name, path);
  else if (path != STAL_STRING_EMPTY)
    library = stal_import_binary (import, path);
  StalMappingId mapping =
      stal_builder_intern_mapping (import->builder, library, uuid, element->tag.number);
  /* A dSYM would take a return address for the line after the call. */
  gboolean steps_back =
      g_str_has_prefix (arch, "x86") ||
      (import->dsyms &&
       stal_dsyms_has (import->dsyms, stal_string_pool_get (import->strings, uuid)));
  return stal_values_add_code (self->values, STAL_TYPE_BINARY, (StalCode){ mapping, steps_back });
}

/* A sampled leaf's address is one past the start of its instruction. On x86 a caller's can take the
 * same step back, which ends inside the call. On Arm only such a leaf is 1 past a multiple of 4. */
static StalValueId
make_frame (StalCellMaker *self, const StalElementMessage *element)
{
  StalValueId binary = find_child (self, element, STAL_TYPE_BINARY);
  guint64 address = element->tag.number;
  StalCode code = { 0 };

  stal_values_get_code (self->values, binary, &code);
  address -= address > 0 && (code.detail || address % 4 == 1);
  return stal_values_add_frame (self->values, element->bytes, address,
                                g_str_has_prefix (get_text (element), "true"), binary,
                                find_child (self, element, STAL_TYPE_SOURCE));
}

static StalValueId
make_source (StalCellMaker *self, const StalElementMessage *element)
{
  guint64 line = element->tag.number;
  StalCode place = { stal_values_get_text (self->values,
                                           find_child (self, element, STAL_TYPE_PATH)) };

  if (place.id != STAL_STRING_EMPTY && line <= G_MAXUINT32)
    place.detail = line;
  return stal_values_add_code (self->values, STAL_TYPE_SOURCE, place);
}

static StalValueId
make_value (StalCellMaker *self, const StalElementMessage *element)
{
  const char *label = element->bytes;
  StalType type = element->tag.type;

  switch (type)
    {
    case STAL_TYPE_SENTINEL:
      return STAL_NONE;
    case STAL_TYPE_BINARY:
      return make_binary (self, element);
    case STAL_TYPE_SOURCE:
      return make_source (self, element);
    case STAL_TYPE_FRAME:
      return make_frame (self, element);
    default:
      break;
    }
  if (element->n_children == 0)
    return stal_values_add_scalar (self->values, type, label, get_text (element),
                                   element->text_length);

  const StalValueId *children = self->cells.data + self->cells.len - element->n_children;
  if (stal_type_is_backtrace (type))
    return stal_stack_maker_add (self->stacks, type, label, children, element->n_children);
  return stal_values_add_compound (self->values, type, label, children, element->n_children);
}

static void
add_element (StalCellMaker *self, const StalElementMessage *element)
{
  const StalExportTag *tag = &element->tag;
  StalValueId value = tag->is_reference ? resolve (self, tag->id, tag->type, tag->number)
                                        : make_value (self, element);

  if (!tag->is_reference && tag->id != STAL_EXPORT_NO_ID && value != STAL_NONE)
    define (self, tag->id, value);
  self->cells.len -= element->n_children;
  stal_array_push (&self->cells, value);
}

/* Each reference is two cache misses, which here overlap with those of all the others. */
static void
prefetch_references (const StalCellMaker *self, StalBatch batch, gboolean of_values)
{
  const StalIds ids = self->dense_ids;
  const StalValueRecord *records = self->values->records.data;

  STAL_BATCH_FOREACH (message, batch)
    {
      const StalReferencesMessage *run = (gconstpointer) message;
      for (guint32 i = 0; message->kind == STAL_MESSAGE_REFERENCES && i < run->length; i++)
        {
          guint32 id = run->references[i].id;
          if (id < ids.len && of_values)
            __builtin_prefetch (&records[MAX (ids.data[id], 1) - 1].model_id);
          else if (id < ids.len)
            __builtin_prefetch (&ids.data[id]);
        }
    }
}

void
stal_cell_maker_take (StalBatch batch, gpointer maker)
{
  StalCellMaker *self = maker;

  prefetch_references (self, batch, FALSE);
  prefetch_references (self, batch, TRUE);
  STAL_BATCH_FOREACH (message, batch)
    if (message->kind == STAL_MESSAGE_REFERENCES)
      add_references (self, (gconstpointer) message);
    else if (message->kind == STAL_MESSAGE_ELEMENT)
      add_element (self, (gconstpointer) message);
    else
      {
        self->take_row ((gconstpointer) message, &self->cells, self->data);
        self->cells.len = 0;
      }
}
