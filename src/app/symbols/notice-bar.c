#include "app/symbols/notice-bar.h"

#include "base/i18n.h"
#include "base/plain-text.h"

/* More rows than fit into this height scroll, so that the profile keeps its room. */
#define MOST_HEIGHT 132

/* A trace that came through a pipe cannot be read again, so its actions are disabled. */
static void
add_remedy (GtkBox *row, const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  gtk_box_append (row, button);
  g_object_bind_property (button, "sensitive", button, "visible", G_BINDING_SYNC_CREATE);
}

static void
dismiss (GtkWidget *row)
{
  GtkWidget *rows = gtk_widget_get_parent (row);
  GtkWidget *bar = gtk_widget_get_ancestor (rows, GTK_TYPE_SCROLLED_WINDOW);

  gtk_box_remove (GTK_BOX (rows), row);
  gtk_widget_set_visible (bar, gtk_widget_get_first_child (rows) != NULL);
}

static GtkWidget *
create_row (const char *warning, StalRemedy remedy, gboolean offers_output)
{
  g_autofree char *text = stal_text_dup_printable (warning);
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));

  gtk_widget_add_css_class (GTK_WIDGET (row), "notice");
  gtk_box_append (row, g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic",
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (row, g_object_new (GTK_TYPE_LABEL, "label", text, "selectable", TRUE, "focusable",
                                     FALSE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                     "hexpand", TRUE, "xalign", 0.0, NULL));
  if (offers_output)
    add_remedy (row, _ ("Show Output"), "win.show-output");
  if (remedy != STAL_REMEDY_RECORD_AGAIN)
    add_remedy (row, _ ("Add Symbols…"), "win.add-symbols");
  if (remedy == STAL_REMEDY_ADD_OR_FETCH_SYMBOLS)
    add_remedy (row, _ ("Fetch Symbols…"), "win.fetch-symbols");

  GtkWidget *close = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "has-frame", FALSE, "tooltip-text", _ ("Dismiss"),
                                   "focus-on-click", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_box_append (row, close);
  gtk_accessible_update_property (GTK_ACCESSIBLE (close), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Dismiss"), -1);
  g_signal_connect_swapped (close, "clicked", G_CALLBACK (dismiss), row);
  return GTK_WIDGET (row);
}

/* A scroller's own natural height does not allow for the lines that wrap. */
static void
fit_rows (GtkScrolledWindow *bar)
{
  GtkWidget *viewport = gtk_scrolled_window_get_child (bar);
  int height;

  if (!viewport || gtk_widget_get_width (viewport) == 0)
    return;
  gtk_widget_measure (viewport, GTK_ORIENTATION_VERTICAL, gtk_widget_get_width (viewport), NULL,
                      &height, NULL, NULL);
  gtk_scrolled_window_set_min_content_height (bar, MIN (height, MOST_HEIGHT));
  /* Even a hidden scrollbar is taller than one row. */
  gtk_scrolled_window_set_policy (
      bar, GTK_POLICY_NEVER, height > MOST_HEIGHT ? GTK_POLICY_AUTOMATIC : GTK_POLICY_EXTERNAL);
}

static void
follow_frames (GtkWidget *bar)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (bar), "after-paint", G_CALLBACK (fit_rows),
                           bar, G_CONNECT_SWAPPED);
}

static GtkWidget *
create_bar (GtkWidget *rows)
{
  GtkWidget *bar =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", rows, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "visible", gtk_widget_get_first_child (rows) != NULL, NULL);
  gtk_widget_add_css_class (bar, "notices");
  g_signal_connect_after (bar, "realize", G_CALLBACK (follow_frames), NULL);
  return bar;
}

GtkWidget *
stal_notice_bar_new (const StalTrace *trace)
{
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (gsize i = 0; i < trace->warnings.len; i++)
    if (trace->remedies.data[i] != STAL_REMEDY_NONE)
      gtk_box_append (GTK_BOX (rows),
                      create_row (trace->warnings.data[i], trace->remedies.data[i], FALSE));
  return create_bar (rows);
}

GtkWidget *
stal_notice_bar_new_for_recording (GStrv notes)
{
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (char **note = notes; *note; note++)
    gtk_box_append (GTK_BOX (rows), create_row (*note, STAL_REMEDY_RECORD_AGAIN, note == notes));
  return create_bar (rows);
}
