#include "app/filter-bar.h"

#include "app/query.h"
#include "app/resources.h"
#include "app/widgets/context-menu.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/summary.h"

#define MAX_CHIP_CHARACTERS 48

struct _StalFilterBar
{
  GtkBox parent_instance;
  GtkMenuButton *measure_button;
  GtkBox *chips;
  GtkLabel *summary;
  GtkLabel *range_label; /* in its chip, while there is one */
};

G_DEFINE_FINAL_TYPE (StalFilterBar, stal_filter_bar, GTK_TYPE_BOX)

static GtkLabel *
add_chip (StalFilterBar *self, const char *text, const char *remove_action, GVariant *target)
{
  g_autofree char *printable = stal_text_dup_printable (text);
  g_autofree char *shortened = stal_text_dup_shortened (printable, MAX_CHIP_CHARACTERS);
  g_autofree char *button_name = g_strdup_printf (_ ("Remove “%s”"), shortened);
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *label = gtk_label_new (shortened);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "tooltip-text", _ ("Remove"),
                                    "action-target", target, "action-name", remove_action, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  button_name, -1);
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_add_css_class (label, "numeric");
  gtk_box_append (GTK_BOX (chip), label);
  gtk_box_append (GTK_BOX (chip), button);
  gtk_box_append (self->chips, chip);
  return GTK_LABEL (label);
}

static char *
describe_range (StalRange range)
{
  gint64 resolution = (range.end - range.start) / 100;

  return g_strdup_printf (_ ("Range: %s to %s"), stal_format_time (range.start, resolution).text,
                          stal_format_time (range.end, resolution).text);
}

static void
rebuild_chips (StalFilterBar *self, const StalTrace *trace, const StalViewState *state)
{
  const StalIds *tracks = &state->selection.tracks;

  while (gtk_widget_get_first_child (GTK_WIDGET (self->chips)))
    gtk_box_remove (self->chips, gtk_widget_get_first_child (GTK_WIDGET (self->chips)));
  self->range_label = stal_range_is_all (state->selection.range)
                          ? NULL
                          : add_chip (self, _ ("Range"), "win.clear-range", NULL);
  if (tracks->len > 0)
    {
      g_autofree char *text =
          tracks->len == 1
              ? g_strdup_printf (_ ("Track: %s"), trace->tracks.data[tracks->data[0]].name)
              : g_strdup_printf (
                    g_dngettext (GETTEXT_PACKAGE, "%u track", "%u tracks", tracks->len),
                    (guint) tracks->len);
      add_chip (self, text, "win.clear-tracks", NULL);
    }
  if (state->selection.has_task)
    {
      g_autofree char *label = stal_trace_dup_task_label (trace, state->selection.task);
      g_autofree char *text = g_strdup_printf (_ ("Task: %s"), label);
      add_chip (self, text, "win.unfocus-task", NULL);
    }
  for (guint i = 0; i < state->operations.len; i++)
    {
      const StalOperation *operation = &state->operations.data[i];
      g_autofree char *text =
          g_strdup_printf (_ (stal_operation_kind_get_info (operation->kind)->chip),
                           stal_operation_get_subject (operation));
      add_chip (self, text, "win.remove-operation", g_variant_new_uint32 (i));
    }
}

static void
on_changed (StalFilterBar *self, StalChange change, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  const StalViewState *state = stal_document_get_state (document);
  gboolean has_range = !stal_range_is_all (state->selection.range);

  if (change & (STAL_CHANGE_TRACKS | STAL_CHANGE_OPERATIONS) ||
      has_range != (self->range_label != NULL))
    rebuild_chips (self, trace, state);
  if (has_range && change & STAL_CHANGE_PROFILE)
    {
      g_autofree char *text = describe_range (state->selection.range);
      gtk_label_set_text (self->range_label, text);
    }
  if (change & STAL_CHANGE_MEASURE && state->selection.measure != STAL_NONE)
    {
      g_autofree char *name = stal_text_dup_shortened (
          trace->measures.data[state->selection.measure].name, MAX_CHIP_CHARACTERS);
      gtk_menu_button_set_label (self->measure_button, name);
    }
}

static gpointer
summarise (const StalJob *job)
{
  g_autoptr (StalProfileRef) profile = stal_job_dup_profile (job);

  return profile ? stal_summary_describe_profile (profile) : NULL;
}

static void
show_summary (GtkWidget *owner, gpointer summary)
{
  gtk_label_set_text (STAL_FILTER_BAR (owner)->summary, summary);
  g_free (summary);
}

static void
stal_filter_bar_class_init (StalFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("filter-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, measure_button);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, StalFilterBar, summary);
}

static void
stal_filter_bar_init (StalFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
stal_filter_bar_new (StalDocument *document)
{
  static const StalQuerySpec query = { STAL_CHANGE_PROFILE, summarise, g_free, show_summary };
  StalFilterBar *self = g_object_new (STAL_TYPE_FILTER_BAR, NULL);
  const StalTrace *trace = stal_document_get_trace (document);
  g_autoptr (GMenu) measures = g_menu_new ();

  STAL_ARRAY_FOREACH (measure, &trace->measures)
    stal_menu_append_about (measures, "%s", measure->name, "win.measure",
                            g_variant_new_string (measure->name));
  gtk_menu_button_set_menu_model (self->measure_button, G_MENU_MODEL (measures));
  gtk_widget_set_visible (GTK_WIDGET (self->measure_button), trace->measures.len > 0);
  stal_document_observe (document, self, G_CALLBACK (on_changed));
  on_changed (self, STAL_CHANGE_ALL, document);
  if (trace->measures.len > 0)
    stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}
