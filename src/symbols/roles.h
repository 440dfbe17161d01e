/* Knows allocators, collectors, locks, waits and system calls by their names. */
#pragma once

#include "base/category.h"

#include <glib.h>

typedef struct
{
  char text[128];       /* cut off if longer, which no name in the table is */
  gboolean is_reserved; /* it was spelt as only the C library's are: `__read`, `read@plt` */
} StalRoleKey;

void stal_role_key_init (StalRoleKey *self, const char *name, const char *short_name);

/* What a trace shows about where a function comes from. */
typedef enum
{
  STAL_ORIGIN_UNKNOWN,
  STAL_ORIGIN_PROGRAM, /* an executable, or a library that is not the system's */
  STAL_ORIGIN_SCRIPT,
  STAL_ORIGIN_SYSTEM, /* the system's libraries, or a runtime's */
  STAL_ORIGIN_KERNEL,
} StalOrigin;

typedef struct
{
  StalRole role;
  StalWaitKind waits_for; /* when it blocks */
} StalKnownFunction;

StalKnownFunction stal_find_role (const char *name, const char *short_name, StalOrigin origin);

/* Whether @name alone shows that a function is the kernel's. Only the ways into it do. */
gboolean stal_is_kernel_entry (const char *name);
