#include "app/start-page.h"

#include "app/data-files.h"
#include "app/recent-files.h"
#include "app/resources.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "config.h"

struct _StalStartPage
{
  AdwBin parent_instance;
  GtkImage *icon;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  AdwPreferencesGroup *samples;
};

G_DEFINE_FINAL_TYPE (StalStartPage, stal_start_page, ADW_TYPE_BIN)

static const struct
{
  const char *file;
  const char *title;
  const char *hint;
} samples[] = {
  { "checkout.trace.gz", N_ ("Checkout, the Critical Path of a Go Program"),
    N_ ("Follow the first finding to the line that holds the lock.") },
  { "concordance.perf.txt.gz", N_ ("Text Indexer, Sampled With perf"),
    N_ ("Drag out a range, then right-click a frame of libtextkit.so and flatten it.") },
  { "bottlenecks.perf.txt.gz", N_ ("Five Bottlenecks, Sampled With perf"),
    N_ ("Open the Hotspots page and read what kind of slow each function is.") },
  { "lisp.json.gz", N_ ("Lisp Interpreter, Every Call Traced With uftrace"),
    N_ ("Open the Calls page and go to the longest call of a function.") },
  { "synthetic-routes.xml.gz", N_ ("Route Planner, a Synthetic Processor Trace"),
    N_ ("Zoom in to one retain or release, and read its instructions and cycles.") },
  { "thumbnails.trace.gz", N_ ("Photo Importer, Goroutines Traced With Go"),
    N_ ("Select an importPhoto task and read what it waited for.") },
  { "synthetic-swift-tasks.xml.gz", N_ ("Swift Tasks, a Synthetic Instruments Export"),
    N_ ("See 400 tasks queue for one actor, then right-click one and pin its track.") },
  { "synthetic-particles-slow.xml.gz", N_ ("Slow Particles, a Synthetic Metal Export"),
    N_ ("Open the Frames page and read why frames missed their vsync.") },
  { "synthetic-particles-fast.xml.gz", N_ ("Fast Particles, a Synthetic Metal Export"),
    N_ ("See the same demo at a steady 60 frames a second.") },
};

static char *
dup_folder_name (GFile *file)
{
  g_autofree char *folder = g_path_get_dirname (g_file_peek_path (file));
  const char *home = g_get_home_dir ();
  const char *rest = g_str_has_prefix (folder, home) ? folder + strlen (home) : NULL;
  g_autofree char *name =
      rest && (!*rest || *rest == '/') ? g_strconcat ("~", rest, NULL) : g_strdup (folder);

  return stal_text_dup_printable (name);
}

static GtkWidget *
create_remove_button (const char *uri)
{
  const char *label = _ ("Remove From Recent Files");
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text", label,
                    "valign", GTK_ALIGN_CENTER, "action-target", g_variant_new_string (uri),
                    "action-name", "app.remove-recent", NULL);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "circular");
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  return button;
}

static GtkWidget *
create_recent_row (gpointer file, gpointer data)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = stal_text_dup_printable (base);
  g_autofree char *folder = dup_folder_name (file);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1,
                                 "subtitle-lines", 1, "activatable", TRUE, "action-target",
                                 g_variant_new_string (uri), "action-name", "win.open-uri", NULL);

  /* Only now, or they would be parsed as markup first. */
  g_object_set (row, "title", name, "subtitle", folder, NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), create_remove_button (uri));
  return row;
}

static void
stal_start_page_class_init (StalStartPageClass *class)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class),
                                               STAL_RESOURCE ("start-page.ui"));
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), StalStartPage, icon);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), StalStartPage, recent_group);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), StalStartPage, recent_list);
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), StalStartPage, samples);
}

static void
stal_start_page_init (StalStartPage *self)
{
  gboolean has_samples = FALSE;

  gtk_widget_init_template (GTK_WIDGET (self));
  /* The viewport is one that the scrolled window made. */
  gtk_viewport_set_scroll_to_focus (
      GTK_VIEWPORT (gtk_widget_get_ancestor (GTK_WIDGET (self->icon), GTK_TYPE_VIEWPORT)), TRUE);
  gtk_image_set_from_icon_name (self->icon, STAL_APP_ID);
  gtk_list_box_bind_model (self->recent_list, stal_recent_files_get (), create_recent_row, NULL,
                           NULL);
  g_object_bind_property (stal_recent_files_get (), "n-items", self->recent_group, "visible",
                          G_BINDING_SYNC_CREATE);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *path = stal_data_files_find_sample (samples[i].file);
      g_autofree char *uri = path ? g_filename_to_uri (path, NULL, NULL) : NULL;
      if (!uri)
        continue;
      GtkWidget *row =
          g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (samples[i].title), "subtitle",
                        _ (samples[i].hint), "activatable", TRUE, "action-target",
                        g_variant_new_string (uri), "action-name", "win.open-uri", NULL);
      adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                                 gtk_image_new_from_icon_name ("go-next-symbolic"));
      adw_preferences_group_add (self->samples, row);
      has_samples = TRUE;
    }
  gtk_widget_set_visible (GTK_WIDGET (self->samples), has_samples);
}
