/* The operations on a call tree, as values. They name their subject by text, so that one list can
 * be applied to any trace. transform.h carries them out. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_OPERATION_BOUNDARY_FRAMES,
  STAL_N_OPERATION_KINDS,
} StalOperationKind;

typedef struct
{
  const char *name; /* in flags and actions */
  const char *help; /* for --help; the texts here are marked for translation but not translated */
  const char *menu; /* takes the subject */
  const char *chip; /* takes the subject */
} StalOperationInfo;

typedef struct
{
  StalOperationKind kind;
  char *subject;
} StalOperation;

/* They apply in order, each to what the one before left. */
typedef STAL_ARRAY (StalOperation) StalOperations;

const StalOperationInfo *stal_operation_kind_get_info (StalOperationKind kind);
gboolean stal_operation_kind_parse (const char *name, StalOperationKind *kind);

/* Fails with STAL_ERROR_BAD_REQUEST, suggesting near names, if @trace lacks the subject. */
gboolean stal_operation_check (const StalOperation *self, const StalTrace *trace, GError **error);
/* A flag for each function of @trace: whether it is the subject or lies in it. Free with g_free().
 */
guint8 *stal_operation_dup_function_mask (const StalOperation *self, const StalTrace *trace);

void stal_operations_append (StalOperations *self, const StalOperation *operation);
void stal_operations_remove (StalOperations *self, gsize index);
StalOperations stal_operations_copy (const StalOperations *self);
gboolean stal_operations_equal (const StalOperations *a, const StalOperations *b);
void stal_operations_clear (StalOperations *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalOperations, stal_operations_clear)
