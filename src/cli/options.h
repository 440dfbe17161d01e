/* What a command is, and the options that several commands share. A command's own options are in
 * its own file. A wrong call is a G_OPTION_ERROR.
 *
 * Options take names as G_OPTION_ARG_FILENAME, which passes bytes, so that a name means the same in
 * any locale. */
#pragma once

#include "analysis/operations/operation.h"
#include "base/units.h"

typedef enum
{
  STAL_FORMAT_TEXT,
  STAL_FORMAT_JSON,
  STAL_FORMAT_CSV,
  STAL_FORMAT_FOLDED,
} StalFormat;

typedef struct
{
  GStrv files;
  const char *side; /* in a comparison, what messages about these files start with */
  int run;
  char *view;
  GStrv symbol_folders;
  gboolean fetches_symbols;
  StalFormat format;
  guint n_formats; /* how many formats the command offers */
  char *measure;
  StalRange range;
  char *inside;   /* the name or the track of intervals */
  double slowest; /* the percentage of them, or 0 */
  char *path_task;
  char *path_interval;
  GStrv processes;
  GStrv threads;
  StalOperations operations;
  gboolean draws; /* whether the command offers a picture */
  char *output;
  int width;
  gboolean dark;
} StalOptions;

/* The command did its work, and found a figure beyond its limit. */
#define STAL_REGRESSION_ERROR (g_quark_from_static_string ("stal-regression-error"))

typedef struct
{
  const char *name;
  const char *summary; /* marked for translation */
  /* Prints the result, or fails with an error that decides the exit status. */
  gboolean (*run) (const StalOptions *options, GError **error);
  /* Each function adds some options to @group, in the order of --help. */
  void (*options[6]) (StalOptions *options, GOptionGroup *group);
  /* Optional: refuses options that do not go together. */
  gboolean (*check) (const StalOptions *options, GError **error);
  gboolean takes_no_file;
} StalCommand;

void stal_options_add_format (StalOptions *self, GOptionGroup *group);
void stal_options_add_format_with_folded (StalOptions *self, GOptionGroup *group);
void stal_options_add_picture (StalOptions *self, GOptionGroup *group);
void stal_options_add_range (StalOptions *self, GOptionGroup *group);
void stal_options_add_processes (StalOptions *self, GOptionGroup *group);
/* Adds the options that say whose critical path is meant. */
void stal_options_add_path (StalOptions *self, GOptionGroup *group);
/* Adds the range, intervals, the measure and its path, threads and processes. */
void stal_options_add_selection (StalOptions *self, GOptionGroup *group);
void stal_options_add_operations (StalOptions *self, GOptionGroup *group);

gboolean stal_options_parse_run (const char *option, const char *value, int *run, GError **error);
/* Sets the start of @range if the name of @option ends in "-from", and otherwise its end. */
gboolean stal_options_parse_time (const char *option, const char *value, StalRange *range,
                                  GError **error);
/* Reports a wrong call, and returns FALSE. */
gboolean stal_options_fail (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* @arguments starts with the command's name. Handles --help itself, and exits. */
gboolean stal_options_parse (StalOptions *self, const StalCommand *command, GStrv *arguments,
                             GError **error);
void stal_options_clear (StalOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalOptions, stal_options_clear)
