#include "base/error.h"

typedef struct
{
  char *commands;
} StalErrorPrivate;

static void
stal_error_private_init (StalErrorPrivate *self)
{
  self->commands = NULL;
}

static void
stal_error_private_copy (const StalErrorPrivate *from, StalErrorPrivate *to)
{
  to->commands = g_strdup (from->commands);
}

static void
stal_error_private_clear (StalErrorPrivate *self)
{
  g_free (self->commands);
}

G_DEFINE_EXTENDED_ERROR (StalError, stal_error)

void
stal_error_take_commands (GError **error, char *commands)
{
  StalErrorPrivate *extra = error ? stal_error_get_private (*error) : NULL;

  if (extra)
    extra->commands = commands;
  else
    g_free (commands);
}

const char *
stal_error_get_commands (const GError *error)
{
  const StalErrorPrivate *extra =
      error->domain == STAL_ERROR ? stal_error_get_private (error) : NULL;

  return extra ? extra->commands : NULL;
}
