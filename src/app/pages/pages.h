/* The detail pages, in the order of their tabs. */
#pragma once

#include "app/document.h"

typedef struct
{
  const char *name;  /* what the action "page" takes */
  const char *title; /* marked for translation */
  gboolean (*is_offered) (const StalTrace *trace);
  GtkWidget *(*create) (StalDocument *document);
  /* Marked for translation. Only for a page that ignores the measure and the operations, to say so.
   */
  const char *filter_note;
} StalPageInfo;

/* Ends with an entry that has no name. */
extern const StalPageInfo stal_pages[];

/* Why a view of the profile may be empty. */
const char *stal_pages_get_empty_profile_text (void);
/* The same, unless it is the operations that left nothing of @profile. */
const char *stal_pages_explain_empty_profile (const StalProfile *profile);
