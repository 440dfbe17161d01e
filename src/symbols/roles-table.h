/* The names behind symbols/roles.h. */
#pragma once

#include "base/category.h"

#include <glib.h>

/* Where a name is the well-known function, and no namesake. */
typedef enum
{
  STAL_KNOWN_ANYWHERE,  /* in user space, even linked statically: nobody else takes the name */
  STAL_KNOWN_IN_SYSTEM, /* unless something shows that it is not the system's or a runtime's */
  STAL_KNOWN_IN_KERNEL,
  STAL_KNOWN_AS_KERNEL, /* and the name shows that it is the kernel's, where no binary does */
} StalRoleScope;

typedef struct
{
  StalRole role;
  StalWaitKind waits_for; /* if it is not what the role usually waits for */
  StalRoleScope scope;
  const char *const *names; /* as stal_role_key_init() spells them; a final `*` makes a prefix */
} StalRoleGroup;

extern const StalRoleGroup stal_role_groups[];
extern const gsize stal_n_role_groups;
