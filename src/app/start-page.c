#include "app/start-page.h"

#include "app/resources.h"
#include "base/i18n.h"

struct _StalStartPage
{
  AdwBin parent_instance;
  AdwPreferencesGroup *samples;
};

G_DEFINE_FINAL_TYPE (StalStartPage, stal_start_page, ADW_TYPE_BIN)

static const struct
{
  const char *file;
  const char *title;
  const char *hint;
} samples[] = {
  { "concordance.perf.txt.gz", N_ ("Text Indexer, Sampled With perf"),
    N_ ("Drag out a range, then right-click a frame of libtextkit.so and flatten it.") },
  { "bottlenecks.perf.txt.gz", N_ ("Five Bottlenecks, Sampled With perf"),
    N_ ("Open the Hotspots page and read what kind of slow each function is.") },
  { "lisp.json.gz", N_ ("Lisp Interpreter, Every Call Traced With uftrace"),
    N_ ("Zoom in until each retain and release shows, then select one.") },
  { "thumbnails.trace.gz", N_ ("Photo Importer, Goroutines Traced With Go"),
    N_ ("Select an importPhoto task and read what it waited for.") },
  { "synthetic-swift-tasks.xml.gz", N_ ("Swift Tasks, a Synthetic Instruments Export"),
    N_ ("See 400 tasks queue for one actor, then right-click one and pin its track.") },
  { "synthetic-particles-slow.xml.gz", N_ ("Slow Particles, a Synthetic Metal Export"),
    N_ ("Open the Frames page and read why frames missed their vsync.") },
  { "synthetic-particles-fast.xml.gz", N_ ("Fast Particles, a Synthetic Metal Export"),
    N_ ("See the same demo at a steady 60 frames a second.") },
};

/* Installed samples; or, for a program run from its build folder, the copies that the build makes.
 */
static char *
find_sample (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "");
  const char *const places[] = { "../share/stalactite/samples", "../../data" };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_build_filename (folder, places[i], name, NULL);
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static void
stal_start_page_class_init (StalStartPageClass *class)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class),
                                               STAL_RESOURCE ("start-page.ui"));
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (class), StalStartPage, samples);
}

static void
stal_start_page_init (StalStartPage *self)
{
  gboolean has_samples = FALSE;

  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autofree char *path = find_sample (samples[i].file);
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
