/* How much more memory the process may take before the system would end it. Any thread may ask, and
 * asking allocates nothing. */
#pragma once

#include <glib.h>

/* In bytes. A limit that is not known is G_MAXUINT64. */
typedef struct
{
  guint64 most_resident;
  guint64 most_mapped;
  guint64 free; /* what there was when it was drawn up */
} StalMemoryBudget;

/* A share of what is free now. The rest is for sorting and indexing what was read. */
StalMemoryBudget stal_memory_budget_draw_up (void);
gboolean stal_memory_budget_is_spent (const StalMemoryBudget *self);
/* What to tell people once it is. */
char *stal_memory_budget_dup_refusal (const StalMemoryBudget *self);
