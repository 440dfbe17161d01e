#include "analysis/operation.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/near-names.h"

static const StalOperationInfo infos[STAL_N_OPERATION_KINDS] = {
  [STAL_OPERATION_BOUNDARY_FRAMES] = { "boundary-frames",
                                       N_ ("Keep only the frames where a library is entered and "
                                           "left"),
                                       N_ ("Flatten “%s” to Boundary Frames"),
                                       N_ ("Boundary frames: %s") },
};

const StalOperationInfo *
stal_operation_kind_get_info (StalOperationKind kind)
{
  return &infos[kind];
}

gboolean
stal_operation_kind_parse (const char *name, StalOperationKind *kind)
{
  for (*kind = 0; *kind < STAL_N_OPERATION_KINDS; (*kind)++)
    if (g_str_equal (infos[*kind].name, name))
      return TRUE;
  return FALSE;
}

gboolean
stal_operation_check (const StalOperation *self, const StalTrace *trace, GError **error)
{
  StalNearNames near = { .wanted = self->subject };

  STAL_ARRAY_FOREACH (library, &trace->libraries)
    if (stal_near_names_offer (&near, library->name))
      return TRUE;
  g_autofree char *problem = g_strdup_printf (_ ("There is no library named “%s”."), self->subject);
  return stal_near_names_fail (&near, problem, error);
}

guint8 *
stal_operation_dup_function_mask (const StalOperation *self, const StalTrace *trace)
{
  guint8 *mask = g_malloc (trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    mask[id] = g_str_equal (stal_trace_get_binary_name (trace, id), self->subject);
  return mask;
}

void
stal_operations_append (StalOperations *self, const StalOperation *operation)
{
  stal_array_push (self, (StalOperation){ operation->kind, g_strdup (operation->subject) });
}

void
stal_operations_remove (StalOperations *self, gsize index)
{
  g_free (self->data[index].subject);
  self->len--;
  memmove (self->data + index, self->data + index + 1, (self->len - index) * sizeof *self->data);
}

StalOperations
stal_operations_copy (const StalOperations *self)
{
  StalOperations copy = { 0 };

  STAL_ARRAY_FOREACH (operation, self)
    stal_operations_append (&copy, operation);
  return copy;
}

gboolean
stal_operations_equal (const StalOperations *a, const StalOperations *b)
{
  for (gsize i = 0; a->len == b->len && i < a->len; i++)
    if (a->data[i].kind != b->data[i].kind || !g_str_equal (a->data[i].subject, b->data[i].subject))
      return FALSE;
  return a->len == b->len;
}

void
stal_operations_clear (StalOperations *self)
{
  while (self->len > 0)
    stal_operations_remove (self, self->len - 1);
  stal_array_clear (self);
}
