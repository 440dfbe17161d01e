#include "app/pages/pages.h"

#include "app/query.h"
#include "app/trace-view.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "import/load.h"
#include "view/findings/findings.h"
#include "view/tasks/sentences.h"

#define MOST_WIDTH 1100

#define STAL_TYPE_FINDINGS_PAGE (stal_findings_page_get_type ())
G_DECLARE_FINAL_TYPE (StalFindingsPage, stal_findings_page, STAL, FINDINGS_PAGE, AdwBin)

#define MAX_PLACE_CHARACTERS 28

/* Rows are reused, so that the focus outlasts a drag and the arrival of lines. */
typedef struct
{
  GtkWidget *row;
  GtkLabel *title;
  GtkLabel *text;
  GtkWidget *line;
} Row;

struct _StalFindingsPage
{
  AdwBin parent_instance;
  GtkLabel *recorded;
  GtkLabel *quality;
  GtkWidget *list;
  GtkWidget *empty;
  Row rows[STAL_MAX_FINDINGS];
  StalDocument *document;
  StalFindings *findings;
};

G_DEFINE_FINAL_TYPE (StalFindingsPage, stal_findings_page, ADW_TYPE_BIN)

static gpointer
survey (const StalJob *job)
{
  return stal_findings_new (job->trace, stal_trace_get_format_title (job->trace), job->state,
                            job->profiles, job->cancellable);
}

static void
free_findings (gpointer findings)
{
  stal_findings_free (findings);
}

static void
fill_row (const Row *row, const StalFinding *finding, const StalTrace *trace)
{
  gboolean has_line = finding->line != STAL_NONE && finding->line_function != STAL_NONE;

  gtk_label_set_label (row->title, stal_finding_get_title (finding));
  gtk_label_set_label (row->text, finding->text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row->row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  finding->text, -1);
  gtk_widget_set_visible (row->line, has_line);
  if (!has_line)
    return;
  g_autofree char *place = stal_line_dup_label (trace, finding->line);
  g_autofree char *printable = stal_text_dup_printable (place);
  GtkLabel *label = GTK_LABEL (gtk_button_get_child (GTK_BUTTON (row->line)));
  gtk_label_set_label (label, printable);
  gtk_label_set_width_chars (label,
                             (int) MIN (g_utf8_strlen (printable, -1), MAX_PLACE_CHARACTERS));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row->line), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  printable, -1);
}

static void
show_findings (GtkWidget *owner, gpointer result)
{
  StalFindingsPage *self = STAL_FINDINGS_PAGE (owner);
  StalFindings *findings = result;
  gboolean is_first = !self->findings;

  g_clear_pointer (&self->findings, stal_findings_free);
  self->findings = findings;
  gtk_label_set_label (self->recorded, findings->recorded);
  gtk_label_set_label (self->quality, findings->quality);
  gtk_widget_set_visible (self->list, findings->list.len > 0);
  gtk_widget_set_visible (self->empty, findings->list.len == 0);
  for (gsize i = 0; i < STAL_MAX_FINDINGS; i++)
    {
      gtk_widget_set_visible (self->rows[i].row, i < findings->list.len);
      if (i < findings->list.len)
        fill_row (&self->rows[i], &findings->list.data[i], findings->trace);
    }
  if (is_first && findings->list.len > 0 && gtk_widget_get_focus_child (owner))
    gtk_widget_grab_focus (self->rows[0].row);
}

static gboolean
is_pinned (StalFindingsPage *self, StalTrackId track)
{
  STAL_ARRAY_FOREACH (pin, &stal_document_get_state (self->document)->pinned_tracks)
    if (*pin == track)
      return TRUE;
  return FALSE;
}

static void
choose_measure (StalFindingsPage *self, const StalFinding *finding)
{
  if (finding->measure != STAL_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.measure", "s",
                                self->findings->trace->measures.data[finding->measure].name);
}

static void
follow_line (GtkWidget *button)
{
  StalFindingsPage *self =
      STAL_FINDINGS_PAGE (gtk_widget_get_ancestor (button, stal_findings_page_get_type ()));
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);
  StalFinding finding =
      self->findings->list.data[gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row))];

  choose_measure (self, &finding);
  gtk_widget_activate_action (button, "win.follow-line", "(uu)", finding.line_function,
                              finding.line);
}

static void
follow (StalFindingsPage *self, GtkListBoxRow *row)
{
  /* A copy, since the actions may bring new findings. */
  StalFinding finding = self->findings->list.data[gtk_list_box_row_get_index (row)];
  const char *name = stal_finding_get_page (&finding);
  GtkWidget *page = GTK_WIDGET (self);

  choose_measure (self, &finding);
  if (finding.function != STAL_NONE)
    gtk_widget_activate_action (page, "win.select-function", "u", finding.function);
  if (finding.slice.lane != STAL_NONE)
    gtk_widget_activate_action (page, "win.reveal-slice", "(uu)", finding.slice.lane,
                                finding.slice.index);
  if (finding.frame != STAL_NONE)
    gtk_widget_activate_action (page, "win.show-frame", "u", finding.frame);
  if (finding.track != STAL_NONE && !is_pinned (self, finding.track))
    gtk_widget_activate_action (page, "win.toggle-pinned", "u", finding.track);
  if (!name)
    return;
  gtk_widget_activate_action (page, "win.page", "s", name);
  if (finding.kind == STAL_FINDING_CRITICAL_PATH)
    gtk_widget_activate_action (page, "win.tasks-view", "s", "critical-path");
  if (finding.kind == STAL_FINDING_LEAK)
    gtk_widget_activate_action (page, "win.show-leaked-tasks", NULL);
  gtk_widget_grab_focus (gtk_widget_get_ancestor (page, STAL_TYPE_TRACE_VIEW));
}

static GtkLabel *
add_label (GtkWidget *box, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0, NULL);

  if (style)
    gtk_widget_add_css_class (label, style);
  gtk_box_append (GTK_BOX (box), label);
  return GTK_LABEL (label);
}

static Row
add_row (GtkWidget *list, GtkSizeGroup *titles)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *place = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_START,
                                   "max-width-chars", MAX_PLACE_CHARACTERS, NULL);
  Row row = { .row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL) };

  row.title = add_label (box, "heading");
  gtk_label_set_wrap (row.title, FALSE);
  gtk_size_group_add_widget (titles, GTK_WIDGET (row.title));
  row.text = add_label (box, NULL);
  gtk_widget_set_hexpand (GTK_WIDGET (row.text), TRUE);
  row.line = g_object_new (GTK_TYPE_BUTTON, "child", place, "valign", GTK_ALIGN_CENTER,
                           "tooltip-text", _ ("Show Source"), NULL);
  g_signal_connect (row.line, "clicked", G_CALLBACK (follow_line), NULL);
  gtk_box_append (GTK_BOX (box), row.line);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic", "accessible-role",
                                GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_list_box_append (GTK_LIST_BOX (list), row.row);
  return row;
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_FINDINGS_PAGE (object)->findings, stal_findings_free);
  G_OBJECT_CLASS (stal_findings_page_parent_class)->finalize (object);
}

static void
stal_findings_page_class_init (StalFindingsPageClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
stal_findings_page_init (StalFindingsPage *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  g_autoptr (GtkSizeGroup) titles = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  gtk_widget_add_css_class (box, "findings");
  self->recorded = add_label (box, "heading");
  self->quality = add_label (box, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "visible",
                             FALSE, "margin-top", 8, NULL);
  gtk_widget_add_css_class (self->list, "boxed-list");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Main Findings"), -1);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (follow), self);
  for (gsize i = 0; i < STAL_MAX_FINDINGS; i++)
    self->rows[i] = add_row (self->list, titles);
  gtk_box_append (GTK_BOX (box), self->list);
  self->empty = GTK_WIDGET (add_label (box, "dim-label"));
  g_object_set (self->empty, "label", stal_findings_get_empty_text (), "visible", FALSE,
                "margin-top", 8, NULL);

  GtkWidget *clamp = g_object_new (ADW_TYPE_CLAMP, "child", box, "maximum-size", MOST_WIDTH,
                                   "tightening-threshold", MOST_WIDTH, NULL);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", clamp,
                                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}

GtkWidget *
stal_findings_page_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_PROFILE | STAL_CHANGE_FRAMES, survey,
                                       free_findings, show_findings };
  StalFindingsPage *self = g_object_new (STAL_TYPE_FINDINGS_PAGE, NULL);

  self->document = stal_document_hold (document, self);
  stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
