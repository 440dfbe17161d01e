/* One spelling for the many that profilers and linkers give a function. */
#pragma once

#include <glib.h>

typedef struct
{
  char text[128];       /* cut off if longer, which no name in the table is */
  gboolean is_reserved; /* it was spelt as only the C library's are: `__read`, `read@plt` */
} StalRoleKey;

void stal_role_key_init (StalRoleKey *self, const char *name, const char *short_name);
