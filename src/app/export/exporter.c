#include "app/export/exporter.h"

#include "analysis/profile/folded.h"
#include "analysis/profile/selected-samples.h"
#include "app/compat.h"
#include "app/export/table-text.h"
#include "app/export/target.h"
#include "app/query.h"
#include "app/shortcuts.h"
#include "app/timeline/timeline.h"
#include "app/widgets/canvas-area.h"
#include "app/widgets/table-view.h"
#include "app/widgets/toast.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/plain-text.h"
#include "import/firefox/writer.h"
#include "render/timeline/tracks.h"
#include "view/tables/writer.h"

/* Finds what there is to export or copy by looking at the widgets that show, so that a page needs
 * no code of its own for either. */

/* All borrowed, and NULL where there is none. */
typedef struct
{
  const char *page_name;
  StalCanvasArea *picture; /* the page's focused picture, or else its first */
  StalTableView *table;    /* the page's focused table, or else its first */
  GtkWidget *foremost;     /* the focused picture or table, or else the first */
  GtkWidget *copied;       /* the focused table, even outside the page, or else the foremost */
  StalTimeline *timeline;
  gboolean is_whole; /* the user chose to share more than the selection */
} StalSubjects;

static gboolean
is_table (GtkWidget *widget)
{
  return STAL_IS_TABLE_VIEW (widget) && stal_table_view_get_table (STAL_TABLE_VIEW (widget));
}

static gboolean
is_picture (GtkWidget *widget)
{
  return STAL_IS_CANVAS_AREA (widget);
}

static gboolean
is_table_or_picture (GtkWidget *widget)
{
  return is_table (widget) || is_picture (widget);
}

static gboolean
is_timeline (GtkWidget *widget)
{
  return STAL_IS_TIMELINE (widget);
}

/* The widget after @widget within @top, passing over the inside of tables and of what is hidden. */
static GtkWidget *
step (GtkWidget *widget, GtkWidget *top)
{
  if (gtk_widget_get_mapped (widget) && !STAL_IS_TABLE_VIEW (widget) &&
      gtk_widget_get_first_child (widget))
    return gtk_widget_get_first_child (widget);
  while (widget != top && !gtk_widget_get_next_sibling (widget))
    widget = gtk_widget_get_parent (widget);
  return widget == top ? NULL : gtk_widget_get_next_sibling (widget);
}

static gpointer
find_first (GtkWidget *top, gboolean (*is_wanted) (GtkWidget *))
{
  GtkWidget *widget = top;

  while (widget && !(gtk_widget_get_mapped (widget) && is_wanted (widget)))
    widget = step (widget, top);
  return widget;
}

static gpointer
find_around (GtkWidget *widget, gboolean (*is_wanted) (GtkWidget *))
{
  while (widget && !is_wanted (widget))
    widget = gtk_widget_get_parent (widget);
  return widget && gtk_widget_get_mapped (widget) ? widget : NULL;
}

static gpointer
find_in_page (GtkWidget *page, GtkWidget *focus, gboolean (*is_wanted) (GtkWidget *))
{
  GtkWidget *focused = find_around (focus, is_wanted);

  return focused && page && gtk_widget_is_ancestor (focused, page) ? focused
                                                                   : find_first (page, is_wanted);
}

static GtkWidget *
get_pages (GtkWidget *trace_view)
{
  return GTK_WIDGET (
      gtk_widget_get_template_child (trace_view, G_OBJECT_TYPE (trace_view), "pages"));
}

/* Waits until the page and the focused table show the present state. */
static void
subjects_catch_up (GtkWidget *trace_view, GtkWidget *focus)
{
  GtkWidget *pages = get_pages (trace_view);
  GtkWidget *page = gtk_stack_get_visible_child (GTK_STACK (pages));
  GtkWidget *focused_table = find_around (focus, is_table);
  int width, height;

  stal_query_catch_up (pages);
  if (focused_table)
    stal_query_catch_up (focused_table);
  /* A picture that has just appeared would get its width only with the next frame. */
  GtkWidget *picture = find_in_page (page, focus, is_picture);
  if (picture && gtk_widget_get_width (picture) == 0)
    {
      gtk_widget_measure (page, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
      width = MAX (width, gtk_widget_get_width (pages));
      gtk_widget_measure (page, GTK_ORIENTATION_VERTICAL, width, &height, NULL, NULL, NULL);
      gtk_widget_allocate (page, width, MAX (height, gtk_widget_get_height (pages)), -1, NULL);
    }
}

/* @focus may be NULL. */
static StalSubjects
subjects_find (GtkWidget *trace_view, GtkWidget *focus)
{
  GtkStack *pages = GTK_STACK (get_pages (trace_view));
  GtkWidget *page = gtk_stack_get_visible_child (pages);
  GtkWidget *foremost = find_in_page (page, focus, is_table_or_picture);
  GtkWidget *focused_table = find_around (focus, is_table);

  return (StalSubjects){
    .page_name = gtk_stack_get_visible_child_name (pages),
    .picture = find_in_page (page, focus, is_picture),
    .table = find_in_page (page, focus, is_table),
    .foremost = foremost,
    .copied = focused_table ? focused_table : foremost,
    .timeline = find_first (trace_view, is_timeline),
  };
}

/* Saves each kind of export, with the slow part on a worker. A file is replaced whole or not at
 * all. Each function completes @task with a boolean, and takes the reference to it. */

typedef void (*StalSave) (const StalSubjects *subjects, StalDocument *document, const char *path,
                          GTask *task);

/* A page's picture is painted on the main thread, where its data lives, so its size is bounded. */
#define MAX_PAGE_HEIGHT 50000

/* What a worker needs; each kind fills in its part. */
typedef struct Work Work;
struct Work
{
  gboolean (*write) (Work *self, GError **error);
  char *path;
  const StalTrace *trace;
  StalViewState *state;
  StalProfileCache *profiles;
  GString *text;
  StalPainting *painting;
  StalIds flows;
  double width;
  gboolean dark;
};

static void
free_work (gpointer data)
{
  Work *self = data;

  if (self->text)
    g_string_free (self->text, TRUE);
  g_clear_pointer (&self->painting, stal_painting_free);
  stal_array_clear (&self->flows);
  stal_profile_cache_unref (self->profiles);
  stal_view_state_free (self->state);
  stal_trace_unref (self->trace);
  g_free (self->path);
  g_free (self);
}

static Work *
attach_work (GTask *task, StalDocument *document, const char *path,
             gboolean (*write) (Work *, GError **))
{
  Work *self = g_new (Work, 1);

  *self = (Work){ write,
                  g_strdup (path),
                  stal_trace_ref (stal_document_get_trace (document)),
                  stal_document_edit (document),
                  stal_profile_cache_ref (stal_document_get_profiles (document)),
                  .dark = adw_style_manager_get_dark (adw_style_manager_get_default ()) };
  g_task_set_task_data (task, self, free_work);
  return self;
}

static void
run_work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Work *self = data;
  GError *error = NULL;

  if (self->write (self, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* Takes @task and @error, which is from the part done on the main thread. */
static void
hand_over (GTask *task, GError *error)
{
  if (error)
    g_task_return_error (task, error);
  else
    g_task_run_in_thread (task, run_work);
  g_object_unref (task);
}

static gboolean
write_painting (Work *self, GError **error)
{
  return stal_painting_write (self->painting, error);
}

static void
save_picture (const StalSubjects *subjects, StalDocument *document, const char *path, GTask *task)
{
  Work *work = attach_work (task, document, path, write_painting);
  StalPicture picture = stal_canvas_area_get_picture (subjects->picture);
  GError *error = NULL;

  if (picture.height > MAX_PAGE_HEIGHT)
    g_set_error (&error, STAL_ERROR, STAL_ERROR_LIMIT,
                 _ ("The picture would be %.0f pixels tall, and the limit is %d. Collapse or "
                    "filter it first."),
                 picture.height, MAX_PAGE_HEIGHT);
  else
    work->painting = stal_picture_paint (&picture, path, &error);
  hand_over (task, error);
}

static gboolean
write_timeline (Work *self, GError **error)
{
  return stal_timeline_picture_write (self->trace, self->state, &self->flows, self->width,
                                      self->dark, self->path, error);
}

static void
save_timeline (const StalSubjects *subjects, StalDocument *document, const char *path, GTask *task)
{
  Work *work = attach_work (task, document, path, write_timeline);

  work->flows = stal_ids_copy (stal_timeline_get_flows (subjects->timeline));
  work->width = gtk_widget_get_width (GTK_WIDGET (subjects->timeline));
  hand_over (task, NULL);
}

static gboolean
write_text (Work *self, GError **error)
{
  return stal_save_file (self->path, self->text->str, self->text->len, error);
}

static void
on_table_text (GObject *view, GAsyncResult *result, gpointer task)
{
  Work *work = g_task_get_task_data (task);
  GError *error = NULL;

  work->text = stal_table_text_build_finish (result, &error);
  hand_over (task, error);
}

static void
save_table (const StalSubjects *subjects, StalDocument *document, const char *path, GTask *task)
{
  attach_work (task, document, path, write_text);
  stal_table_text_build_async (subjects->table, stal_table_append_csv_row, on_table_text, task);
}

static gboolean
write_folded (Work *self, GError **error)
{
  g_autoptr (StalProfileRef) profile = stal_profile_cache_dup (
      self->profiles, &self->state->selection, &self->state->operations, NULL);
  g_autoptr (StalCallTree) tree = stal_call_tree_new (profile);
  g_autofree char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream (&text, &length);

  if (out)
    {
      stal_folded_write (tree, out);
      gboolean failed = ferror (out);
      if (fclose (out) == 0 && !failed)
        return stal_save_file (self->path, text, length, error);
    }
  return stal_fail (error, STAL_ERROR_LIMIT,
                    _ ("The stacks do not fit in memory. Select a shorter range."));
}

static void
save_folded (const StalSubjects *subjects, StalDocument *document, const char *path, GTask *task)
{
  attach_work (task, document, path, write_folded);
  hand_over (task, NULL);
}

static gboolean
write_sharing (Work *self, GError **error)
{
  const StalSelection *selection = &self->state->selection;
  g_auto (StalSampleSeries) series = stal_selected_samples_new (self->trace, selection);

  return stal_firefox_save (self->trace, selection->measure, &series, self->path, error);
}

static void
save_sharing (const StalSubjects *subjects, StalDocument *document, const char *path, GTask *task)
{
  StalSelection *selection = &attach_work (task, document, path, write_sharing)->state->selection;

  if (subjects->is_whole)
    {
      StalSelection whole = { selection->measure, STAL_RANGE_ALL, .path = selection->path };
      stal_selection_clear (selection);
      *selection = whole;
    }
  hand_over (task, NULL);
}

#define MAX_SHOWN_NAME 40

struct _StalExporter
{
  GObject parent_instance;
  GtkWidget *view; /* weak */
  GtkWidget
      *focus; /* weak; the last focus inside the view, since an open menu takes the focus away */
  StalDocument *document;
};

G_DEFINE_FINAL_TYPE (StalExporter, stal_exporter, G_TYPE_OBJECT)

typedef enum
{
  KIND_PICTURE,
  KIND_TIMELINE,
  KIND_TABLE,
  KIND_FOLDED,
  KIND_SHARING,
  N_KINDS
} Kind;

static const char *const picture_formats[] = { "svg", "png", "pdf", NULL };

static const struct
{
  const char *action;      /* asks for a name */
  const char *path_action; /* is given one */
  const char *title;
  const char *subject; /* in the suggested name; NULL for the page's name */
  const char *const *extensions;
  StalSave save;
} kinds[N_KINDS] = {
  { "export-picture", "export-picture-to", N_ ("Export Picture"), NULL, picture_formats,
    save_picture },
  { "export-timeline", "export-timeline-to", N_ ("Export Timeline"), "timeline", picture_formats,
    save_timeline },
  { "export-table", "export-table-to", N_ ("Export Table"), NULL,
    (const char *const[]){ "csv", NULL }, save_table },
  { "export-folded", "export-folded-to", N_ ("Export Folded Stacks"), "stacks",
    (const char *const[]){ "folded", NULL }, save_folded },
  { "export-sharing", "export-sharing-to", N_ ("Export for Sharing"), "shared",
    (const char *const[]){ "json.gz", NULL }, save_sharing },
};

/* An export under way. */
typedef struct
{
  StalExporter *exporter;
  Kind kind;
  char *path;
  gboolean is_whole;
} Request;

static Request *
new_request (StalExporter *self, Kind kind, const char *path)
{
  return g_memdup2 (&(Request){ g_object_ref (self), kind, g_strdup (path) }, sizeof (Request));
}

static void
free_request (Request *request)
{
  g_object_unref (request->exporter);
  g_free (request->path);
  g_free (request);
}

/* NULL once the window is closed. */
static gpointer
get_window (StalExporter *self)
{
  return self->view ? gtk_widget_get_root (self->view) : NULL;
}

static void
tell (StalExporter *self, const char *message)
{
  if (get_window (self))
    stal_toast_show (self->view, message, STAL_TOAST_SECONDS);
}

static void
report (StalExporter *self, const char *path, const char *problem)
{
  g_autofree char *base = g_filename_display_basename (path);
  g_autofree char *name = stal_text_dup_shortened (base, MAX_SHOWN_NAME);
  g_autofree char *cause = problem ? g_utf8_make_valid (problem, -1) : NULL;
  g_autofree char *message = cause ? g_strdup_printf (_ ("Cannot export “%s”. %s"), name, cause)
                                   : g_strdup_printf (_ ("Exported “%s”."), name);

  if (problem && !get_window (self))
    g_printerr ("%s\n", message);
  tell (self, message);
}

static gboolean
applies (StalExporter *self, const StalSubjects *subjects, Kind kind)
{
  switch (kind)
    {
    case KIND_PICTURE:
      return subjects->picture != NULL;
    case KIND_TIMELINE:
      return subjects->timeline != NULL;
    case KIND_TABLE:
      return subjects->table != NULL;
    default:
      return stal_document_get_trace (self->document)->measures.len > 0;
    }
}

static Kind
get_natural_kind (const StalSubjects *subjects)
{
  if (!subjects->foremost)
    return KIND_TIMELINE;
  return STAL_IS_TABLE_VIEW (subjects->foremost) ? KIND_TABLE : KIND_PICTURE;
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  Request *request = data;
  g_autoptr (GError) error = NULL;

  report (request->exporter, request->path,
          g_task_propagate_boolean (G_TASK (result), &error) ? NULL : error->message);
  free_request (request);
  g_application_release (g_application_get_default ());
}

/* The application stays until the file is written, even without a window. */
static void
start_saving (StalExporter *self, Kind kind, const StalSubjects *subjects, const char *path)
{
  g_application_hold (g_application_get_default ());
  kinds[kind].save (subjects, self->document, path,
                    g_task_new (NULL, NULL, on_saved, new_request (self, kind, path)));
}

/* Folded stacks and shared samples are made from the state alone; the rest is taken from widgets.
 */
static void
catch_up (StalExporter *self, Kind kind)
{
  StalTimeline *timeline =
      kind == KIND_TIMELINE ? subjects_find (self->view, self->focus).timeline : NULL;

  if (timeline)
    stal_query_catch_up (GTK_WIDGET (timeline));
  else if (kind == KIND_PICTURE || kind == KIND_TABLE)
    subjects_catch_up (self->view, self->focus);
}

static void
export_to (StalExporter *self, Kind kind, const char *path, gboolean is_whole)
{
  stal_document_wait_for_lines (self->document);
  catch_up (self, kind);
  StalSubjects subjects = subjects_find (self->view, self->focus);
  g_autoptr (GError) error = NULL;

  subjects.is_whole = is_whole;
  if (!applies (self, &subjects, kind))
    report (self, path, _ ("Nothing of that kind is on screen. Choose another page."));
  else if (!stal_target_check (path, self->document, &error))
    report (self, path, error->message);
  else if (kinds[kind].extensions == picture_formats && !stal_picture_can_write (path))
    report (self, path, _ ("The name does not give the format. End it in .svg, .png or .pdf."));
  else
    start_saving (self, kind, &subjects, path);
}

static void
on_target_chosen (const char *path, gboolean is_confirmed, gpointer data)
{
  Request *request = data;

  if (path && !is_confirmed)
    report (request->exporter, path,
            _ ("That file exists. Choose it by its full name to replace it."));
  else if (path && get_window (request->exporter))
    export_to (request->exporter, request->kind, path, request->is_whole);
  free_request (request);
}

static void
choose_target (StalExporter *self, Kind kind, const char *page_name, gboolean is_whole)
{
  g_autofree char *name = stal_target_suggest_name (
      self->document, kinds[kind].subject ? kinds[kind].subject : page_name,
      kinds[kind].extensions[0]);
  Request *request = new_request (self, kind, NULL);

  request->is_whole = is_whole;
  stal_compat_choose_target (get_window (self), _ (kinds[kind].title), name, kinds[kind].extensions,
                             on_target_chosen, request);
}

static void
on_sharing_accepted (StalExporter *self, const char *response, AdwMessageDialog *dialog)
{
  GtkWidget *limit = adw_message_dialog_get_extra_child (dialog);

  if (get_window (self))
    choose_target (self, KIND_SHARING, NULL,
                   limit && !gtk_check_button_get_active (GTK_CHECK_BUTTON (limit)));
}

static void
offer_sharing (StalExporter *self)
{
  const StalSelection *selection = &stal_document_get_state (self->document)->selection;
  g_autofree char *contents =
      stal_firefox_describe (stal_document_get_trace (self->document), selection->measure);
  g_autofree char *body = g_strjoin (
      "\n\n", _ ("Save a profile that Stalactite and the Firefox Profiler open on any computer."),
      contents, NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (get_window (self), _ (kinds[KIND_SHARING].title), body));

  if (stal_selection_cuts_time (selection) || selection->tracks.len > 0 || selection->has_task)
    {
      GtkWidget *limit =
          gtk_check_button_new_with_mnemonic (_ ("_Only the selected range and tracks"));
      gtk_check_button_set_active (GTK_CHECK_BUTTON (limit), TRUE);
      adw_message_dialog_set_extra_child (dialog, limit);
    }
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "export", _ ("_Export…"),
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "export", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "export");
  g_signal_connect_object (dialog, "response::export", G_CALLBACK (on_sharing_accepted), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_export (StalExporter *self, GVariant *path, GAction *action)
{
  /* Only its first result tells what a new page has to export. */
  if (!path && !subjects_find (self->view, self->focus).foremost)
    subjects_catch_up (self->view, self->focus);
  StalSubjects subjects = subjects_find (self->view, self->focus);
  Kind kind = get_natural_kind (&subjects);

  for (Kind other = 0; other < N_KINDS; other++)
    if (g_str_has_prefix (g_action_get_name (action), kinds[other].action))
      kind = other;
  if (path)
    export_to (self, kind, g_variant_get_string (path, NULL), FALSE);
  else if (kind == KIND_SHARING && applies (self, &subjects, kind))
    offer_sharing (self);
  else if (applies (self, &subjects, kind))
    choose_target (self, kind, subjects.page_name, FALSE);
}

/* Whether "copy" has anything to copy. The Flame Graph page shows the view state's selection. */
static gboolean
has_selection (StalExporter *self, const StalSubjects *subjects)
{
  if (STAL_IS_TABLE_VIEW (subjects->copied))
    return stal_table_view_get_selected (STAL_TABLE_VIEW (subjects->copied)) >= 0;
  const StalViewState *state = stal_document_get_state (self->document);

  return g_strcmp0 (subjects->page_name, "flame-graph") == 0 && state->call_path.len > 0 &&
         state->function != STAL_NONE;
}

static void
enable (StalExporter *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (get_window (self), name)), enabled);
}

static void
update_actions (StalExporter *self)
{
  if (!get_window (self))
    return;
  GtkWidget *focus = gtk_root_get_focus (get_window (self));

  if (focus && gtk_widget_is_ancestor (focus, self->view))
    g_set_weak_pointer (&self->focus, focus);
  StalSubjects subjects = subjects_find (self->view, self->focus);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    enable (self, kinds[kind].action, applies (self, &subjects, kind));
  enable (self, "copy", has_selection (self, &subjects));
  enable (self, "copy-rows", STAL_IS_TABLE_VIEW (subjects.copied));
}

/* Whatever changes what shows causes a frame, and only the few widgets above the lists are walked.
 */
static void
follow_frames (StalExporter *self)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (self->view), "after-paint",
                           G_CALLBACK (update_actions), self, G_CONNECT_SWAPPED);
}

static void
add_action (StalExporter *self, const char *name, const GVariantType *type, GCallback activate)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, type);

  g_signal_connect_object (action, "activate", activate, self, G_CONNECT_SWAPPED);
  g_action_map_add_action (get_window (self), G_ACTION (action));
}

/* Copying */

static void
on_copy (StalExporter *self)
{
  subjects_catch_up (self->view, self->focus);
  StalSubjects subjects = subjects_find (self->view, self->focus);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  if (!has_selection (self, &subjects))
    return;
  if (STAL_IS_TABLE_VIEW (subjects.copied))
    {
      StalTableView *view = STAL_TABLE_VIEW (subjects.copied);
      stal_table_append_tabbed_row (stal_table_view_get_table (view),
                                    stal_table_view_get_selected (view), scratch, text);
    }
  else
    stal_text_append_printable (
        text, stal_trace_get_function (stal_document_get_trace (self->document),
                                       stal_document_get_state (self->document)->function)
                  ->name);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (self->view), text->str);
}

static void
on_rows_built (GObject *view, GAsyncResult *result, gpointer data)
{
  g_autoptr (StalExporter) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = stal_table_text_build_finish (result, &error);

  if (text)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (view)), text->str);
  tell (self, text ? _ ("Copied all rows.") : error->message);
}

static void
on_copy_rows (StalExporter *self)
{
  stal_document_wait_for_lines (self->document);
  subjects_catch_up (self->view, self->focus);
  GtkWidget *copied = subjects_find (self->view, self->focus).copied;

  if (STAL_IS_TABLE_VIEW (copied))
    stal_table_text_build_async (STAL_TABLE_VIEW (copied), stal_table_append_tabbed_row,
                                 on_rows_built, g_object_ref (self));
}

/* The key may come before the result and the frame that would enable its action. */
static gboolean
on_copy_key (GtkWidget *view, GVariant *arguments, gpointer action)
{
  StalExporter *self = g_object_get_data (G_OBJECT (view), "exporter");

  subjects_catch_up (self->view, self->focus);
  update_actions (self);
  return gtk_widget_activate_action (view, action, NULL);
}

/* Not accelerators of the application, so that an entry or a label gets these keys first. */
static void
add_copy_key (StalExporter *self, const char *action)
{
  stal_shortcuts_attach (self->view, GTK_SHORTCUT_SCOPE_LOCAL, action,
                         gtk_callback_action_new (on_copy_key, (gpointer) action, NULL));
}

static void
add_copy_actions (StalExporter *self)
{
  add_action (self, "copy", NULL, G_CALLBACK (on_copy));
  add_action (self, "copy-rows", NULL, G_CALLBACK (on_copy_rows));
  add_copy_key (self, "win.copy");
  add_copy_key (self, "win.copy-rows");
}

/* The object */

static void
finalize (GObject *object)
{
  StalExporter *self = STAL_EXPORTER (object);

  g_clear_weak_pointer (&self->view);
  g_clear_weak_pointer (&self->focus);
  G_OBJECT_CLASS (stal_exporter_parent_class)->finalize (object);
}

static void
stal_exporter_class_init (StalExporterClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
stal_exporter_init (StalExporter *self)
{
}

void
stal_exporter_attach (GtkWidget *view, StalDocument *document)
{
  StalExporter *self = g_object_new (STAL_TYPE_EXPORTER, NULL);

  g_set_weak_pointer (&self->view, view);
  self->document = stal_document_hold (document, self);
  g_object_set_data_full (G_OBJECT (view), "exporter", self, g_object_unref);
  for (Kind kind = 0; kind < N_KINDS; kind++)
    {
      add_action (self, kinds[kind].action, NULL, G_CALLBACK (on_export));
      add_action (self, kinds[kind].path_action, G_VARIANT_TYPE_STRING, G_CALLBACK (on_export));
    }
  add_action (self, "export", NULL, G_CALLBACK (on_export));
  add_copy_actions (self);
  if (gtk_widget_get_realized (view))
    follow_frames (self);
  else
    g_signal_connect_object (view, "realize", G_CALLBACK (follow_frames), self,
                             G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
