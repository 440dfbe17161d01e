/* Whose code a function is. `symbols` guesses it, the model stores it and every picture shows it.
 */
#pragma once

typedef enum
{
  STAL_CATEGORY_USER,
  STAL_CATEGORY_LIBRARY,
  STAL_CATEGORY_SYSTEM,
  STAL_CATEGORY_RUNTIME,
  STAL_N_CATEGORIES,
} StalCategory;

/* The name in machine formats. */
const char *stal_category_get_name (StalCategory category);
/* The translated name. */
const char *stal_category_get_title (StalCategory category);
