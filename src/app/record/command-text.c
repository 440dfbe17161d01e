#include "app/record/command-text.h"

#include "base/i18n.h"

/* Refuses what only a shell could do, since passing it on as an argument would record another
 * command than the one that was meant. */
static GStrv
split (const char *text, GError **error)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  g_autofree char *home = g_shell_quote (g_get_home_dir ());
  GStrv words = NULL;
  char quote = 0;

  for (const char *c = text; *c; c++)
    {
      if (*c == '\\' && quote != '\'' && c[1])
        g_string_append_c (plain, *c++);
      else if (quote ? *c == quote : *c == '\'' || *c == '"')
        quote = (char) (quote ? 0 : *c);
      else if (quote != '\'' && strchr (quote ? "$`" : "$`|&;<>*", *c))
        {
          g_set_error (error, G_SHELL_ERROR, G_SHELL_ERROR_FAILED,
                       _ ("“%c” needs a shell, and none runs this command. For pipes, "
                          "redirections, variables or wildcards, write sh -c '…'. To pass the "
                          "character on, put it in single quotes."),
                       *c);
          return NULL;
        }
      else if (!quote && *c == '~' && (c == text || strchr (" =", c[-1])) && strchr ("/ ", c[1]))
        {
          g_string_append (plain, home);
          continue;
        }
      g_string_append_c (plain, *c);
    }
  if (!*g_strstrip (plain->str))
    return g_new0 (char *, 1);
  if (!g_shell_parse_argv (plain->str, NULL, &words, NULL))
    g_set_error_literal (error, G_SHELL_ERROR, G_SHELL_ERROR_BAD_QUOTING,
                         _ ("The text is not complete. Check its quotation marks."));
  return words;
}

static gboolean
is_assignment (const char *word)
{
  return word && g_regex_match_simple ("^[A-Za-z_][A-Za-z0-9_]*=", word, 0, 0);
}

gboolean
stal_command_text_parse (const char *command, const char *environment, StalRecipe *recipe,
                         GError **error)
{
  g_auto (GStrv) words = split (command, error);
  g_auto (GStrv) given = words ? split (environment, error) : NULL;
  g_autoptr (GStrvBuilder) variables = g_strv_builder_new ();
  char **program = words;

  if (!given)
    return FALSE;
  for (char **word = given; *word; word++)
    if (!is_assignment (*word))
      {
        g_set_error (error, G_SHELL_ERROR, G_SHELL_ERROR_FAILED,
                     _ ("“%s” sets no variable. Write NAME=value."), *word);
        return FALSE;
      }
  g_strv_builder_addv (variables, (const char **) given);
  /* Values must not stay in the command, which is remembered. */
  if (g_strcmp0 (*program, "env") == 0 && is_assignment (program[1]))
    program++;
  while (is_assignment (*program))
    g_strv_builder_add (variables, *program++);
  if (!*program)
    {
      g_set_error_literal (error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING,
                           _ ("Enter the command to record."));
      return FALSE;
    }
  recipe->command = g_strdupv (program);
  recipe->environment = g_strv_builder_end (variables);
  return TRUE;
}

char *
stal_command_text_join (char **words)
{
  GString *text = g_string_new (NULL);

  for (; words && *words; words++)
    {
      g_autofree char *quoted =
          **words && !strpbrk (*words, " \t\n'\"\\$`|&;<>*~#") ? NULL : g_shell_quote (*words);
      g_string_append_printf (text, "%s%s", text->len ? " " : "", quoted ? quoted : *words);
    }
  return g_string_free (text, FALSE);
}

/* Whether @option of perf record takes the next word as its value. */
static gboolean
takes_value (const char *option)
{
  return g_regex_match_simple (
      "^(-[abdgiqsvPRT]*[ceFopCtuGDjkmr]|--(call-graph|event|freq|count|output|pid|tid|cpu|uid|"
      "cgroup|delay|filter|branch-filter|clockid|mmap-pages|realtime|control|max-size))$",
      option, 0, 0);
}

GStrv
stal_command_text_find_program (const char *line)
{
  g_auto (GStrv) words = NULL;

  if (!line || !g_shell_parse_argv (line, NULL, &words, NULL) || g_strcmp0 (words[1], "record"))
    return NULL;
  char **word = words + 2;
  while (*word && !g_str_equal (*word, "--"))
    word++;
  if (*word)
    word++;
  else if (!strstr (line, "…"))
    for (word = words + 2; *word && **word == '-';)
      word += takes_value (*word) && word[1] ? 2 : 1;
  /* A trace keeps a long command with an ellipsis in its middle. */
  g_autofree char *program = stal_command_text_join (word);
  return *program && !strstr (program, "…") ? g_strdupv (word) : NULL;
}
