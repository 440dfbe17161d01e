#include "record/recipe.h"

#include "base/i18n.h"
#include "base/plain-text.h"

static const struct
{
  const char *name;
  const char *title;
  const char *summary;
  gboolean can_attach;
} templates[STAL_N_TEMPLATES] = {
  [STAL_TEMPLATE_TIME] = { "time", N_ ("Time Profiler"), N_ ("Where does the CPU time go?"), TRUE },
  [STAL_TEMPLATE_WAITS] = { "waits", N_ ("Waits"),
                            N_ ("What does it wait for, and who holds the lock?"), TRUE },
  [STAL_TEMPLATE_ALLOCATIONS] = { "allocations", N_ ("Allocations"),
                                  N_ ("Which lines allocate, and what is never freed?") },
  [STAL_TEMPLATE_TASKS] = { "tasks", N_ ("Tasks"),
                            N_ ("What do the async tasks of Python, node or Go do?") },
  [STAL_TEMPLATE_CALLS] = { "calls", N_ ("Every Call"),
                            N_ ("How often is each function called, and in what order?") },
};

const char *
stal_template_get_name (StalTemplate self)
{
  return templates[self].name;
}

StalTemplate
stal_template_find (const char *name)
{
  StalTemplate found = 0;

  while (found < STAL_N_TEMPLATES && !g_str_equal (templates[found].name, name))
    found++;
  return found;
}

const char *
stal_template_get_title (StalTemplate self)
{
  return _ (templates[self].title);
}

const char *
stal_template_get_summary (StalTemplate self)
{
  return _ (templates[self].summary);
}

gboolean
stal_template_can_attach (StalTemplate self)
{
  return templates[self].can_attach;
}

StalRecipe *
stal_recipe_copy (const StalRecipe *self)
{
  StalRecipe *copy = g_memdup2 (self, sizeof *self);

  copy->command = g_strdupv (self->command);
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strdupv (self->environment);
  copy->address = g_strdup (self->address);
  return copy;
}

void
stal_recipe_free (StalRecipe *self)
{
  g_strfreev (self->command);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_free (self->address);
  g_free (self);
}

#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

char *
stal_recipe_dup_target (const StalRecipe *self)
{
  g_autoptr (GString) text = g_string_new (self->address);

  if (self->pid)
    g_string_printf (text, _ ("process %d"), self->pid);
  for (char **word = self->command; word && *word; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);
      gboolean is_plain = **word && !(*word)[strspn (*word, PLAIN_CHARACTERS "/=:,+@")];
      g_string_append_printf (text, "%s%s", text->len ? " " : "", is_plain ? *word : quoted);
    }
  g_autofree char *valid = g_utf8_make_valid (text->str, -1);
  return stal_text_dup_printable (valid);
}

char *
stal_recipe_dup_file_name (const StalRecipe *self)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%d-%H%M%S");
  g_autofree char *name = self->command   ? g_path_get_basename (self->command[0])
                          : self->address ? g_strdup (self->address)
                                          : g_strdup_printf ("process-%d", self->pid);

  g_strcanon (name, PLAIN_CHARACTERS, '-');
  return g_strdup_printf ("%.60s-%s.trace", name + strspn (name, ".-"), time);
}
