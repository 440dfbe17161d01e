/* The operations on a call tree, as values. They name their subject by text, so that one list can
 * be applied to any trace. transform.h carries them out. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_OPERATION_BOUNDARY_FRAMES,
  STAL_OPERATION_COLLAPSE_LIBRARY,
  STAL_OPERATION_CHARGE_LIBRARY,
  STAL_OPERATION_PRUNE_LIBRARY,
  STAL_OPERATION_FOCUS_LIBRARY,
  STAL_OPERATION_CHARGE,
  STAL_OPERATION_FLATTEN,
  STAL_OPERATION_PRUNE,
  STAL_OPERATION_FOCUS,
  STAL_OPERATION_CALLERS_OF,
  STAL_OPERATION_FOCUS_SUBTREE,
  STAL_OPERATION_HIDE_SYSTEM,
  STAL_OPERATION_FLATTEN_RECURSION,
  STAL_OPERATION_FOLD_INLINED,
  STAL_OPERATION_SEARCH,
  STAL_OPERATION_SEARCH_REGEX,
  STAL_OPERATION_INVERT,
  STAL_OPERATION_BY_THREAD,
  STAL_OPERATION_BY_STATE,
  STAL_OPERATION_BY_PROCESS,
  STAL_OPERATION_AS_USER,
  STAL_OPERATION_AS_LIBRARY,
  STAL_OPERATION_AS_SYSTEM,
  STAL_OPERATION_AS_RUNTIME,
  STAL_N_OPERATION_KINDS,
} StalOperationKind;

/* When an operation applies. Within a phase, operations apply in the order of their list. */
typedef enum
{
  STAL_OPERATION_PHASE_CATEGORY, /* first: moves a library to another colour category */
  STAL_OPERATION_PHASE_FOLD,     /* then: takes out frames by their locations */
  STAL_OPERATION_PHASE_RESHAPE,  /* then: rewrites or drops stacks */
  STAL_OPERATION_PHASE_SEARCH,   /* then: keeps the reshaped stacks that match */
  STAL_OPERATION_PHASE_DISPLAY,  /* last: inverts or separates the tree */
} StalOperationPhase;

/* What an operation's arguments are. */
typedef enum
{
  STAL_SUBJECT_NONE,
  STAL_SUBJECT_LIBRARY,  /* the name of a binary or a module */
  STAL_SUBJECT_FUNCTION, /* a name; then optionally the name or path of its binary */
  STAL_SUBJECT_PATH,     /* the names from the outermost function down */
  STAL_SUBJECT_TEXT,
} StalSubjectKind;

/* The texts are marked for translation but not translated. With a subject, `menu` and `chip` take
 * it. */
typedef struct
{
  const char *name; /* in flags and actions */
  StalOperationPhase phase;
  StalSubjectKind subject;
  const char *menu;
  const char *chip;
  const char *help;
  StalCategory category; /* that an operation of the category phase gives its library */
} StalOperationInfo;

typedef struct
{
  StalOperationKind kind;
  GStrv arguments; /* may be NULL without a subject */
  gboolean disabled;
} StalOperation;

typedef STAL_ARRAY (StalOperation) StalOperations;

const StalOperationInfo *stal_operation_kind_get_info (StalOperationKind kind);
gboolean stal_operation_kind_parse (const char *name, StalOperationKind *kind);
/* The kind of operation that moves a library to @category. */
StalOperationKind stal_operation_kind_for_category (StalCategory category);

StalOperationPhase stal_operation_get_phase (const StalOperation *self);
/* The argument that stands for the subject in a label, or "". */
const char *stal_operation_get_subject (const StalOperation *self);
/* The arguments, with each alias replaced by the name that @trace has for it. */
GStrv stal_operation_dup_names (const StalOperation *self, const StalTrace *trace);
/* Fails with STAL_ERROR_BAD_REQUEST if the arguments do not fit the kind, or if @trace lacks the
 * subject; the message then suggests near names. Only an operation whose arguments fit may be
 * applied. */
gboolean stal_operation_check (const StalOperation *self, const StalTrace *trace, GError **error);
/* A flag for each function of @trace: whether it is the subject or lies in it. Free with g_free().
 */
guint8 *stal_operation_dup_function_mask (const StalOperation *self, const StalTrace *trace);

/* Copies @operation. */
void stal_operations_append (StalOperations *self, const StalOperation *operation);
/* Appends @operation as a user's command does: an operation that is in the list already is only
 * switched on, and a library's new category replaces its earlier category. */
void stal_operations_add (StalOperations *self, const StalOperation *operation);
void stal_operations_remove (StalOperations *self, gsize index);
/* The position of the first operation of @kind, switched on or not, or -1. */
gssize stal_operations_find (const StalOperations *self, StalOperationKind kind);
/* Whether an operation of @kind is switched on. */
gboolean stal_operations_have (const StalOperations *self, StalOperationKind kind);
/* The StalCategory of each function of @trace, after the user's changes. Free with g_free(). */
guint8 *stal_operations_dup_categories (const StalOperations *self, const StalTrace *trace);
StalOperations stal_operations_copy (const StalOperations *self);
gboolean stal_operations_equal (const StalOperations *a, const StalOperations *b);
void stal_operations_clear (StalOperations *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalOperations, stal_operations_clear)
