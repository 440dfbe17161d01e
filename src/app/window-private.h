/* What the parts of the window share. */
#pragma once

#include "app/document.h"
#include "app/record/record-page.h"
#include "app/window.h"
#include "base/progress.h"
#include "view/saved/view-file.h"

struct _StalWindow
{
  AdwApplicationWindow parent_instance;
  AdwWindowTitle *window_title;
  GtkMenuButton *run_button;
  GtkWidget *open_button;
  GMenuModel *main_menu;
  GMenuModel *open_menu;
  GMenu *recent_menu;
  GtkStack *stack;
  GtkWidget *cancel_button;
  GtkProgressBar *progress_bar;
  AdwStatusPage *error_page;
  GtkLabel *error_text;
  GtkWidget *error_button;
  GtkWidget *open_with_button;
  GtkWidget *error_commands_box;
  GtkLabel *error_commands;
  GtkActionable *error_copy_button;
  GtkWidget *warnings_button;
  AdwButtonContent *warnings_label;
  GtkLabel *warnings_text;
  AdwBin *trace_bin;
  GtkWidget *lines_sign;
  GMenu *folder_menu;
  GtkWidget *again_button;
  StalRecordPage *record_page;
  AdwBin *notes_bin;

  StalProgress *progress; /* of the running load */
  guint progress_timer;
  guint32 wanted_run;
  GFile *refused; /* what the error page offers to other applications; or NULL */
  StalDocument *document;
  char *stamp;               /* of the document's files; NULL if they cannot be read again */
  gboolean has_new_symbols;  /* the running load reads the open trace again, for its symbols */
  GPtrArray *symbol_folders; /* besides those of the settings */
  GStrv own_actions;         /* the actions that need no document */
  StalRecipe *recipe;        /* by which the user recorded the document here; or NULL */
  GStrv new_notes; /* of the recording that the running load reads; NULL for any other load */
};

void stal_window_enable (StalWindow *self, const char *action, gboolean is_enabled);
void stal_window_go_back (StalWindow *self);
/* @self, or a new window if that is taken. */
StalWindow *stal_window_find_free (StalWindow *self);
void stal_window_start_loading (StalWindow *self, GListModel *files, guint32 run,
                                StalViewFile *view);

void stal_window_init_symbols (StalWindow *self);
void stal_window_offer_symbols (StalWindow *self, const StalTrace *trace);
GPtrArray *stal_window_dup_symbol_folders (StalWindow *self);

void stal_window_offer_recording (StalWindow *self);
