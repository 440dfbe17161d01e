/* Between a command as it is typed and its argument vector. No shell is involved. */
#pragma once

#include "record/recipe.h"

/* Sets the command and the environment of @recipe. As in a shell, assignments may lead @command. */
gboolean stal_command_text_parse (const char *command, const char *environment, StalRecipe *recipe,
                                  GError **error);
/* Text that parses to @words, which may be NULL. */
char *stal_command_text_join (char **words);
/* The program and arguments in @line, a command line of perf; or NULL if it shows none whole. */
GStrv stal_command_text_find_program (const char *line);
