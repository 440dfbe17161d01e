#include "app/source/source-page.h"

#include "app/actions.h"
#include "app/compat.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/settings.h"
#include "app/shortcuts.h"
#include "app/source/editor.h"
#include "app/source/weight-gutter.h"
#include "app/theme.h"
#include "app/widgets/table-view.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "import/disassemble.h"
#include "view/profile/instruction-table.h"
#include "view/source-text.h"

#define MAX_TEXT_CHARS 400
#define MAX_CALLEES 3
#define MAX_CALLEE_CHARS 40
#define SOURCE_SHARE 0.6
/* A narrower page shows the disassembly only on request. */
#define LEAST_WIDTH_FOR_CODE 1100
#define CURRENT_LINE_COLOR "rgba(53, 132, 228, 0.2)"

/* Where the page is. Its strings belong to the trace. */
typedef struct
{
  StalFunctionId function; /* or STAL_NONE */
  const char *path;        /* NULL if no line is known */
  guint32 number;
  gboolean is_pinned; /* the user chose it; otherwise it follows the costliest line */
} Place;

typedef struct
{
  const StalProfile *profile;
  StalLineTotals *lines;
} Totals;

/* A source file: first as it is asked for, and then as it was read. */
typedef struct
{
  char *recorded_path; /* or NULL */
  GStrv folders;
  char *binary;
  char *recording;

  char *path;
  char *text; /* NULL if it could not be read */
  guint32 n_lines;
  char *note; /* or NULL */
} File;

/* The disassembly of a function: first as it is asked for, and then with its weights. */
typedef struct
{
  StalFunctionId function;
  GStrv folders;
  StalSort sort;
  const StalTrace *trace; /* that `code` was read for; only to compare */
  StalDisassembly *code;  /* or NULL */
  StalTable *table;
  char *problem;
} Machine;

struct _StalSourcePage
{
  AdwBin parent_instance;
  GtkLabel *title;
  GtkLabel *path;
  GtkLabel *note;
  GtkLabel *status;
  GtkLabel *line_label;
  GtkLabel *code_problem;
  GtkWidget *choose_button;
  GtkToggleButton *code_button;
  GtkBox *line_bar;
  GtkBox *callees;
  GtkStack *text_stack;
  GtkStack *code_stack;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *current_line;
  StalTableView *instructions;
  StalWeightGutter *gutter;

  StalDocument *document;
  StalQuery *file_query;
  StalQuery *code_query;
  Totals *totals; /* these three are NULL at first */
  File *file;
  Machine *machine;
  Place place;
  STAL_ARRAY (Place) history;
  const char *asked_path;
  StalFunctionId asked_function;
  guint scroll_tick;
  gboolean is_moving; /* the page itself is changing the selection, the cursor or a button */
  gboolean buffer_is_new;
  gboolean is_centred; /* on the cursor, until the user moves that */
  gboolean was_code_toggled;
};

G_DEFINE_FINAL_TYPE (StalSourcePage, stal_source_page, ADW_TYPE_BIN)

static void update (StalSourcePage *self);

gboolean
stal_source_page_is_offered (const StalTrace *trace)
{
  return trace->measures.len > 0 && (trace->lines.len > 0 || trace->has_deferred_lines);
}

const char *
stal_source_get_empty_text (const StalTrace *trace)
{
  if (trace->has_deferred_lines)
    return _ ("Reading source lines…");
  return trace->lines.len ? _ ("No selected sample has a source line here. Code has lines only if "
                               "it was built with debug information.")
                          : _ ("This trace has no source lines. With perf, build with -g and open "
                               "the perf.data file itself.");
}

static void
show_text (GtkLabel *label, const char *text)
{
  g_autofree char *printable = stal_text_dup_printable (text ? text : "");
  g_autofree char *shown = stal_text_dup_shortened (printable, MAX_TEXT_CHARS);

  gtk_label_set_text (label, shown);
  gtk_widget_set_visible (GTK_WIDGET (label), *shown != '\0');
}

static const StalTrace *
get_trace (StalSourcePage *self)
{
  return stal_document_get_trace (self->document);
}

static gboolean
is_at_place (StalSourcePage *self, const StalLineTotal *row)
{
  const StalSourceLine *line = &self->totals->profile->trace->lines.data[row->line];

  return line->number == self->place.number && g_strcmp0 (line->path, self->place.path) == 0;
}

static gboolean
shows_text (StalSourcePage *self)
{
  return self->file && self->file->text &&
         g_strcmp0 (self->file->recorded_path, self->place.path) == 0;
}

/* The totals */

static void
free_totals (gpointer data)
{
  g_autofree Totals *totals = data;

  stal_profile_unref (totals->profile);
  stal_line_totals_free (totals->lines);
}

static gpointer
sum_lines (const StalJob *job)
{
  g_autoptr (StalProfileRef) profile = stal_job_dup_profile (job);
  StalLineTotals *lines = profile ? stal_line_totals_new (job->trace, &job->state->selection,
                                                          &job->state->operations, job->cancellable)
                                  : NULL;

  return lines ? g_memdup2 (&(Totals){ g_steal_pointer (&profile), lines }, sizeof (Totals)) : NULL;
}

static void
show_totals (GtkWidget *owner, gpointer result)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (owner);

  g_clear_pointer (&self->totals, free_totals);
  self->totals = result;
  update (self);
}

/* The file */

static void
free_file (gpointer data)
{
  g_autofree File *file = data;

  g_free (file->recorded_path);
  g_strfreev (file->folders);
  g_free (file->binary);
  g_free (file->recording);
  g_free (file->path);
  g_free (file->text);
  g_free (file->note);
}

static gpointer
ask_for_file (GtkWidget *owner)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (owner);
  const StalTrace *trace = get_trace (self);
  StalLibraryId binary = self->place.function == STAL_NONE
                             ? STAL_NONE
                             : stal_trace_get_function (trace, self->place.function)->binary;
  File file = { g_strdup (self->place.path), stal_settings_dup_source_folders (),
                binary == STAL_NONE ? NULL : g_strdup (trace->libraries.data[binary].path),
                stal_document_dup_path (self->document) };

  return g_memdup2 (&file, sizeof file);
}

static gpointer
read_file (const StalJob *job)
{
  const File *wanted = job->input;
  File *file = g_new0 (File, 1);
  g_autoptr (GError) error = NULL;

  if (!wanted->recorded_path)
    return file;
  file->recorded_path = g_strdup (wanted->recorded_path);
  file->path = stal_source_find (file->recorded_path, (const char *const *) wanted->folders,
                                 wanted->recording, &error);
  g_autoptr (StalSourceText) text = file->path ? stal_source_text_read (file->path, &error) : NULL;
  if (!text)
    {
      file->note = g_strdup (error->message);
      return file;
    }
  file->text = stal_source_text_dup_all (text);
  file->n_lines = text->ends.len;
  if (stal_source_is_newer (file->path, wanted->binary))
    file->note = g_strdup (_ ("This file is newer than the binary, so its lines may have moved."));
  else if (stal_source_is_newer (file->path, wanted->recording))
    file->note =
        g_strdup (_ ("This file is newer than the recording, so its lines may have moved."));
  return file;
}

static void
show_file (GtkWidget *owner, gpointer result)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (owner);
  File *file = result;

  if (file->text && (!self->file || g_strcmp0 (file->text, self->file->text) != 0))
    {
      GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
      /* The C++ library's headers end in ".h", ".tcc" or nothing. */
      GtkSourceLanguage *language =
          strstr (file->path, "/c++/")
              ? gtk_source_language_manager_get_language (languages, "cpp")
              : gtk_source_language_manager_guess_language (languages, file->path, NULL);

      self->is_moving = TRUE;
      gtk_text_buffer_set_text (self->buffer, "", 0);
      gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer), language);
      gtk_text_buffer_set_text (self->buffer, file->text, -1);
      self->buffer_is_new = TRUE;
      self->is_moving = FALSE;
    }
  g_clear_pointer (&self->file, free_file);
  self->file = file;
  update (self);
}

static void
on_folder_chosen (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);

  if (folder && g_file_peek_path (folder) && g_utf8_validate (g_file_peek_path (folder), -1, NULL))
    gtk_widget_activate_action (GTK_WIDGET (window), "win.add-source-folder", "s",
                                g_file_peek_path (folder));
}

static void
choose_folder (GtkWidget *widget, const char *action, GVariant *parameter)
{
  stal_compat_choose_files (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Choose Source Folder"),
                            GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, on_folder_chosen);
}

static void
add_folder (StalSourcePage *self, GVariant *folder)
{
  stal_settings_add_source_folder (g_variant_get_string (folder, NULL));
  stal_query_invalidate (self->file_query);
}

/* The disassembly */

static void
free_machine (gpointer data)
{
  g_autofree Machine *machine = data;

  g_strfreev (machine->folders);
  g_clear_pointer (&machine->code, stal_disassembly_unref);
  g_clear_pointer (&machine->table, stal_table_free);
  g_free (machine->problem);
}

static gpointer
ask_for_code (GtkWidget *owner)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (owner);
  const Machine *old = self->machine;
  gboolean is_wanted = !self->was_code_toggled || gtk_toggle_button_get_active (self->code_button);
  Machine machine = { is_wanted ? self->place.function : STAL_NONE,
                      g_strdupv ((GStrv) stal_document_get_symbol_folders (self->document)),
                      stal_table_view_get_sort (self->instructions) };

  if (old && old->code && old->function == machine.function && old->trace == get_trace (self))
    machine.code = stal_disassembly_ref (old->code);
  return g_memdup2 (&machine, sizeof machine);
}

static gpointer
read_code (const StalJob *job)
{
  Machine *wanted = job->input;
  Machine machine = { wanted->function, .trace = job->trace,
                      .code = g_steal_pointer (&wanted->code) };
  g_autoptr (GError) error = NULL;

  if (!machine.code && machine.function != STAL_NONE && !job->trace->has_deferred_lines)
    machine.code =
        stal_import_disassemble (job->trace, machine.function,
                                 (const char *const *) wanted->folders, job->cancellable, &error);
  if (machine.code)
    machine.table =
        stal_instruction_table_new (job->trace, &job->state->selection, &job->state->operations,
                                    machine.code, job->cancellable);
  if (machine.table && wanted->sort.column < machine.table->n_columns)
    stal_table_sort (machine.table, wanted->sort);
  machine.problem = error ? g_strdup (error->message) : NULL;
  return g_memdup2 (&machine, sizeof machine);
}

/* Selects the heaviest instruction of the place's line, or without a line, of the function. */
static void
select_instruction (StalSourcePage *self)
{
  const StalTable *table = stal_table_view_get_table (self->instructions);
  gssize selected = stal_table_view_get_selected (self->instructions);
  gssize best = -1;

  /* A hidden table would wait for ever to scroll to its selection. */
  if (!gtk_widget_get_mapped (GTK_WIDGET (self->instructions)))
    return;
  for (gsize row = 0; table && row < table->n_rows; row++)
    {
      const StalInstruction *instruction = stal_instruction_table_get_instruction (table, row);
      if (self->place.path && (instruction->line != self->place.number ||
                               g_strcmp0 (instruction->path, self->place.path) != 0))
        continue;
      if ((gssize) row == selected)
        return;
      if (best < 0 || stal_instruction_table_get_total (table, row) >
                          stal_instruction_table_get_total (table, best))
        best = (gssize) row;
    }
  if (best < 0)
    stal_table_view_unselect (self->instructions);
  else
    stal_table_view_select (self->instructions, stal_table_get_info (table, best).key);
}

static void
show_code (GtkWidget *owner, gpointer result)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (owner);
  Machine *machine = result;
  gboolean has_code = machine->table != NULL;
  /* The page itself has no width until its first frame. */
  int width = gtk_widget_get_width (gtk_widget_get_ancestor (owner, GTK_TYPE_STACK));

  if (!self->machine || self->machine->code != machine->code)
    stal_table_view_unselect (self->instructions);
  g_clear_pointer (&self->machine, free_machine);
  self->machine = machine;
  if (has_code)
    stal_table_view_set_table (self->instructions, g_steal_pointer (&machine->table));
  show_text (self->code_problem, machine->problem);
  gtk_stack_set_visible_child_name (self->code_stack, has_code ? "code" : "problem");
  self->is_moving = TRUE;
  if (!self->was_code_toggled)
    gtk_toggle_button_set_active (self->code_button, has_code && width >= LEAST_WIDTH_FOR_CODE);
  self->is_moving = FALSE;
  select_instruction (self);
}

static void
on_code_toggled (StalSourcePage *self)
{
  if (self->is_moving)
    return;
  self->was_code_toggled = TRUE;
  stal_query_invalidate (self->code_query);
}

static void
on_sorted (StalSourcePage *self)
{
  stal_query_invalidate (self->code_query);
}

static void
on_instruction_picked (StalSourcePage *self, guint row)
{
  const StalInstruction *instruction =
      stal_instruction_table_get_instruction (stal_table_view_get_table (self->instructions), row);

  if (instruction->line == 0 || g_strcmp0 (instruction->path, self->place.path) != 0)
    return;
  self->place.number = instruction->line;
  self->place.is_pinned = TRUE;
  update (self);
}

static void
share_width (GtkPaned *paned)
{
  gtk_paned_set_position (paned, (int) (gtk_widget_get_width (GTK_WIDGET (paned)) * SOURCE_SHARE));
}

/* Showing the place */

/* The end of a qualified @name: its type and its member. */
static const char *
skip_namespaces (const char *name)
{
  const char *last = g_strrstr (name, "::");
  const char *before = last ? g_strrstr_len (name, last - name, "::") : NULL;

  return before ? before + 2 : name;
}

static GtkWidget *
create_callee_button (const StalProfile *profile, const StalLineTotal *call)
{
  const StalFunction *callee = stal_trace_get_function (profile->trace, call->function);
  g_autofree char *name = stal_text_dup_printable (callee->short_name);
  g_autofree char *text = g_strdup_printf (
      "%s  %s", skip_namespaces (name),
      stal_format_percent ((double) call->total, (double) profile->magnitude).text);
  GtkWidget *button = gtk_button_new_with_label (text);
  GtkLabel *label = GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button)));

  gtk_label_set_ellipsize (label, PANGO_ELLIPSIZE_START);
  gtk_label_set_max_width_chars (label, MAX_CALLEE_CHARS);
  gtk_widget_set_tooltip_text (button, name);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_add_css_class (button, "callee");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", call->function);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "source.enter");
  return button;
}

static void
show_line (StalSourcePage *self)
{
  const StalProfile *profile = self->totals->profile;
  StalLineTotal weight = { 0 };
  guint n_callees = 0;

  for (GtkWidget *old; (old = gtk_widget_get_first_child (GTK_WIDGET (self->callees)));)
    gtk_box_remove (self->callees, old);
  STAL_ARRAY_FOREACH (call, &self->totals->lines->calls)
    if (is_at_place (self, call) && n_callees++ < MAX_CALLEES)
      gtk_box_append (self->callees, create_callee_button (profile, call));
  STAL_ARRAY_FOREACH (row, &self->totals->lines->merged)
    if (is_at_place (self, row))
      weight = *row;

  g_autofree char *text =
      g_strdup_printf (n_callees ? _ ("Line %u calls") : _ ("Line %u"), self->place.number);
  g_autofree char *figures =
      g_strdup_printf (_ ("Line %u: total %s, self %s"), self->place.number,
                       stal_measure_format (profile->measure, weight.total).text,
                       stal_measure_format (profile->measure, weight.self).text);
  show_text (self->line_label, text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  figures, -1);
}

static gboolean
centre_cursor (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  StalSourcePage *self = data;
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  GtkTextIter cursor;
  int top, height;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  gtk_text_view_get_line_yrange (self->view, &cursor, &top, &height);
  gtk_adjustment_set_value (scroll, top + (height - gtk_adjustment_get_page_size (scroll)) / 2);
  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

/* A text view measures its lines in the background, so the line moves while the text grows. */
static void
keep_centred (StalSourcePage *self)
{
  if (self->is_centred && !self->scroll_tick)
    self->scroll_tick =
        gtk_widget_add_tick_callback (GTK_WIDGET (self->view), centre_cursor, self, NULL);
}

static guint32
get_cursor_line (StalSourcePage *self)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  return gtk_text_iter_get_line (&cursor) + 1;
}

static void
move_cursor (StalSourcePage *self)
{
  GtkTextIter start;

  gtk_text_buffer_get_iter_at_line (self->buffer, &start,
                                    (int) CLAMP (self->place.number, 1, G_MAXINT) - 1);
  self->is_moving = TRUE;
  gtk_text_buffer_place_cursor (self->buffer, &start);
  self->is_moving = FALSE;
  self->is_centred = TRUE;
  gtk_adjustment_set_value (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view)), 0);
  keep_centred (self);
}

static void
mark_current_line (StalSourcePage *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag (self->buffer, self->current_line, &start, &end);
  gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) get_cursor_line (self) - 1);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, (int) get_cursor_line (self));
  gtk_text_buffer_apply_tag (self->buffer, self->current_line, &start, &end);
}

/* The focus stays in the page, so that its keys work in a callee without source too. */
static void
show_part (StalSourcePage *self, const char *name)
{
  gboolean has_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  if (g_str_equal (gtk_stack_get_visible_child_name (self->text_stack), name))
    return;
  gtk_stack_set_visible_child_name (self->text_stack, name);
  if (has_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
show_listing (StalSourcePage *self)
{
  const File *file = self->file;
  guint32 last = stal_weight_gutter_set_lines (self->gutter, self->totals->profile,
                                               self->totals->lines, self->place.path);
  g_autofree char *too_short = g_strdup_printf (
      _ ("The trace names line %u, past the end of this file. Use the version that was recorded."),
      last);
  g_autofree char *moved = g_strdup_printf (_ ("%s, recorded as %s"), file->path, self->place.path);

  show_text (self->path, g_str_has_suffix (file->path, self->place.path) ||
                                 g_str_has_suffix (self->place.path, file->path)
                             ? file->path
                             : moved);
  const char *note = last > file->n_lines ? too_short : file->note;
  if (!note && get_trace (self)->has_apportioned_lines)
    note = _ ("Each function’s time is apportioned to its lines by their counts of samples.");
  show_text (self->note, note);
  show_part (self, "text");
  gtk_widget_set_visible (self->choose_button, FALSE);
  if (self->buffer_is_new || get_cursor_line (self) != self->place.number)
    move_cursor (self);
  self->buffer_is_new = FALSE;
  mark_current_line (self);
}

static void
show_status (StalSourcePage *self, const char *text)
{
  show_text (self->path, self->place.path);
  show_text (self->note, NULL);
  show_text (self->status, text);
  gtk_widget_set_visible (self->choose_button, self->place.path != NULL);
  show_part (self, "status");
}

static void
follow_costliest (StalSourcePage *self)
{
  const StalTrace *trace = get_trace (self);
  StalFunctionId function = stal_document_get_state (self->document)->function;
  const StalLineTotal *row = stal_line_totals_find_costliest (self->totals->lines, function);

  self->place = row ? (Place){ row->function, trace->lines.data[row->line].path,
                               trace->lines.data[row->line].number }
                    : (Place){ function };
}

static void
update (StalSourcePage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (!self->totals)
    return;
  if (!self->place.is_pinned)
    follow_costliest (self);
  if (g_strcmp0 (self->asked_path, self->place.path) != 0)
    stal_query_invalidate (self->file_query);
  if (self->asked_function != self->place.function)
    stal_query_invalidate (self->code_query);
  else
    select_instruction (self);
  self->asked_path = self->place.path;
  self->asked_function = self->place.function;

  show_text (self->title,
             self->place.function == STAL_NONE
                 ? NULL
                 : stal_trace_get_function (get_trace (self), self->place.function)->short_name);
  if (shows_text (self))
    show_listing (self);
  else if (!self->place.path)
    show_status (self, stal_source_get_empty_text (self->totals->profile->trace));
  else if (self->file && g_strcmp0 (self->file->recorded_path, self->place.path) == 0)
    show_status (self, self->file->note);
  show_line (self);
  gtk_widget_set_visible (GTK_WIDGET (self->line_bar), self->place.path != NULL);
  gtk_widget_action_set_enabled (widget, "source.back", self->history.len > 0);
  gtk_widget_action_set_enabled (widget, "source.edit", shows_text (self));
}

/* Moving */

/* The function follows the line, unless the present one has that line too. */
static void
go_to_number (StalSourcePage *self, guint32 number)
{
  StalFunctionId function = STAL_NONE;

  self->place.number = number;
  self->place.is_pinned = TRUE;
  STAL_ARRAY_FOREACH (row, &self->totals->lines->lines)
    if (is_at_place (self, row) && (function == STAL_NONE || row->function == self->place.function))
      function = row->function;
  if (function != STAL_NONE)
    self->place.function = function;
  update (self);
}

static void
on_cursor_moved (StalSourcePage *self)
{
  if (self->is_moving || !shows_text (self) || get_cursor_line (self) == self->place.number)
    return;
  self->is_centred = FALSE;
  go_to_number (self, get_cursor_line (self));
}

static void
go_to (StalSourcePage *self, Place place)
{
  self->is_moving = TRUE;
  gtk_widget_activate_action (GTK_WIDGET (self), "win.select-function", "u", place.function);
  self->is_moving = FALSE;
  self->place = place;
  update (self);
}

static void
remember_place (StalSourcePage *self)
{
  Place place = self->place;

  place.is_pinned = place.path != NULL;
  if (self->totals && place.function != STAL_NONE)
    stal_array_push (&self->history, place);
}

void
stal_source_page_show (StalSourcePage *self, StalFunctionId function, StalLineId line)
{
  const StalTrace *trace = get_trace (self);

  self->history.len = 0;
  go_to (self, line == STAL_NONE ? (Place){ function }
                                 : (Place){ function, trace->lines.data[line].path,
                                            trace->lines.data[line].number, TRUE });
}

static void
enter (GtkWidget *widget, const char *action, GVariant *function)
{
  remember_place (STAL_SOURCE_PAGE (widget));
  go_to (STAL_SOURCE_PAGE (widget),
         (Place){ function ? g_variant_get_uint32 (function) : STAL_NONE });
}

static void
enter_heaviest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (STAL_SOURCE_PAGE (widget)->callees));

  if (button)
    enter (widget, NULL, gtk_actionable_get_action_target_value (GTK_ACTIONABLE (button)));
}

static void
go_back (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (widget);

  if (self->history.len > 0)
    go_to (self, self->history.data[--self->history.len]);
}

static void
step (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (widget);
  guint32 number = stal_weight_gutter_find_next (self->gutter, self->place.number,
                                                 g_str_equal (action, "source.next") ? 1 : -1);

  if (number && shows_text (self))
    go_to_number (self, number);
}

static void
edit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (widget);

  if (self->place.path)
    stal_editor_open_line (widget, self->document, self->place.path, self->place.number);
}

/* A click on a line's weights goes to the line, and a double click into its callee. */
static void
on_gutter_pressed (StalSourcePage *self, int n_presses, double x, double y)
{
  GtkTextIter line;
  int buffer_y;

  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_LEFT, 0, (int) y, NULL,
                                         &buffer_y);
  gtk_text_view_get_line_at_y (self->view, &line, buffer_y, NULL);
  if (n_presses == 2)
    enter_heaviest (GTK_WIDGET (self), NULL, NULL);
  else
    gtk_text_buffer_place_cursor (self->buffer, &line);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
on_changed (StalSourcePage *self, StalChange change)
{
  if (!(change & STAL_CHANGE_CALL_PATH) || self->is_moving)
    return;
  self->history.len = 0;
  self->place.is_pinned = FALSE;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    update (self);
}

/* The widget */

static void
apply_theme (StalSourcePage *self)
{
  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  stal_theme_get_palette ()->dark ? "Adwaita-dark"
                                                                                  : "Adwaita"));
}

/* The file may have been edited while another page was shown. */
static void
on_map (StalSourcePage *self)
{
  if (self->file)
    stal_query_invalidate (self->file_query);
  update (self);
}

static gboolean
grab_focus (GtkWidget *widget)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (widget);

  return gtk_widget_grab_focus (
      gtk_widget_get_child_visible (gtk_widget_get_parent (GTK_WIDGET (self->view)))
          ? GTK_WIDGET (self->view)
          : GTK_WIDGET (self->code_button));
}

static void
dispose (GObject *object)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (object);

  self->is_moving = TRUE;
  self->is_centred = FALSE;
  g_clear_pointer (&self->totals, free_totals);
  G_OBJECT_CLASS (stal_source_page_parent_class)->dispose (object);
}

static void
finalize (GObject *object)
{
  StalSourcePage *self = STAL_SOURCE_PAGE (object);

  g_clear_pointer (&self->file, free_file);
  g_clear_pointer (&self->machine, free_machine);
  stal_array_clear (&self->history);
  g_object_unref (self->document);
  G_OBJECT_CLASS (stal_source_page_parent_class)->finalize (object);
}

static void
stal_source_page_class_init (StalSourcePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  G_OBJECT_CLASS (class)->finalize = finalize;
  widget_class->grab_focus = grab_focus;
  gtk_source_init ();
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (STAL_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("source-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, title);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, path);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, note);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, status);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, line_label);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, code_problem);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, choose_button);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, code_button);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, line_bar);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, callees);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, text_stack);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, code_stack);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, view);
  gtk_widget_class_bind_template_child (widget_class, StalSourcePage, instructions);
  gtk_widget_class_bind_template_callback (widget_class, on_code_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_instruction_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_sorted);
  gtk_widget_class_bind_template_callback (widget_class, share_width);
  gtk_widget_class_install_action (widget_class, "source.back", NULL, go_back);
  gtk_widget_class_install_action (widget_class, "source.choose-folder", NULL, choose_folder);
  gtk_widget_class_install_action (widget_class, "source.costliest", NULL, enter);
  gtk_widget_class_install_action (widget_class, "source.edit", NULL, edit);
  gtk_widget_class_install_action (widget_class, "source.enter", "u", enter);
  gtk_widget_class_install_action (widget_class, "source.enter-heaviest", NULL, enter_heaviest);
  gtk_widget_class_install_action (widget_class, "source.next", NULL, step);
  gtk_widget_class_install_action (widget_class, "source.previous", NULL, step);
}

static void
attach_key (GtkWidget *widget, const char *action)
{
  stal_shortcuts_attach (widget, GTK_SHORTCUT_SCOPE_LOCAL, action, gtk_named_action_new (action));
}

/* The text view would take the key for itself. With no earlier place on this page, it goes back
 * from the link that led here. */
static gboolean
on_back_key (GtkWidget *widget, GVariant *arguments, gpointer page)
{
  gtk_widget_activate_action (
      widget, STAL_SOURCE_PAGE (page)->history.len > 0 ? "source.back" : "win.back", NULL);
  return TRUE;
}

static void
stal_source_page_init (StalSourcePage *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->place.function = self->asked_function = STAL_NONE;
  self->buffer = gtk_text_view_get_buffer (self->view);
  self->current_line = gtk_text_buffer_create_tag (self->buffer, NULL, "paragraph-background",
                                                   CURRENT_LINE_COLOR, NULL);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (self->buffer), FALSE);
  g_signal_connect_object (self->buffer, "notify::cursor-position", G_CALLBACK (on_cursor_moved),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (keep_centred), self, G_CONNECT_SWAPPED);
  self->gutter = g_object_new (STAL_TYPE_WEIGHT_GUTTER, NULL);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->gutter), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
  GtkWidget *header = stal_weight_gutter_create_header (self->gutter);
  gtk_box_prepend (self->line_bar, header);
  g_object_bind_property (self->choose_button, "visible", header, "visible",
                          G_BINDING_INVERT_BOOLEAN);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_gutter_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self->gutter), GTK_EVENT_CONTROLLER (click));
  stal_table_view_describe (self->instructions, _ ("Instructions"), "");
  attach_key (GTK_WIDGET (self), "source.back");
  /* The text view would take this key to move words. */
  stal_shortcuts_attach (GTK_WIDGET (self->view), GTK_SHORTCUT_SCOPE_LOCAL, "source.back",
                         gtk_callback_action_new (on_back_key, self, NULL));
  attach_key (GTK_WIDGET (self), "source.next");
  attach_key (GTK_WIDGET (self), "source.previous");
  attach_key (GTK_WIDGET (self->view), "source.enter-heaviest");
  stal_theme_observe (self, G_CALLBACK (apply_theme));
  apply_theme (self);
}

GtkWidget *
stal_source_page_new (StalDocument *document)
{
  static const StalQuerySpec totals = { STAL_CHANGE_PROFILE, sum_lines, free_totals, show_totals };
  static const StalQuerySpec file = { 0, read_file, free_file, show_file, ask_for_file, free_file };
  static const StalQuerySpec code = { STAL_CHANGE_PROFILE, read_code,    free_machine,
                                      show_code,           ask_for_code, free_machine };
  StalSourcePage *self = g_object_new (STAL_TYPE_SOURCE_PAGE, NULL);
  GtkWidget *widget = GTK_WIDGET (self);

  self->document = g_object_ref (document);
  stal_query_attach (widget, document, &totals);
  self->file_query = stal_query_attach (widget, document, &file);
  self->code_query = stal_query_attach (widget, document, &code);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  g_signal_connect_after (self, "map", G_CALLBACK (on_map), NULL);
  stal_actions_install_for_page (widget, "add-source-folder", G_VARIANT_TYPE_STRING,
                                 G_CALLBACK (add_folder));
  return widget;
}
