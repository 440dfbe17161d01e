#include "app/timeline/timeline.h"

#include "app/query.h"
#include "app/resources.h"
#include "app/timeline/track-area.h"
#include "base/i18n.h"
#include "render/timeline/ruler.h"

#include <adwaita.h>

struct _StalTimeline
{
  GtkBox parent_instance;
  AdwBin *ruler_bin;
  GtkScrolledWindow *track_scroller;
  StalTrackArea *tracks;
  StalUsage *usage;
};

G_DEFINE_FINAL_TYPE (StalTimeline, stal_timeline, GTK_TYPE_BOX)

static gpointer
capture_usage (GtkWidget *owner)
{
  return STAL_TIMELINE (owner)->usage ? stal_usage_ref (STAL_TIMELINE (owner)->usage) : NULL;
}

static gpointer
build_usage (const StalJob *job)
{
  return stal_usage_new (job->trace, job->state->selection.measure,
                         stal_view_state_get_function (job->state), job->input);
}

static void
show_usage (GtkWidget *owner, gpointer usage)
{
  StalTimeline *self = STAL_TIMELINE (owner);

  g_clear_pointer (&self->usage, stal_usage_unref);
  self->usage = usage;
  stal_track_area_set_usage (self->tracks, usage);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&STAL_TIMELINE (object)->usage, stal_usage_unref);
  G_OBJECT_CLASS (stal_timeline_parent_class)->finalize (object);
}

static void
stal_timeline_class_init (StalTimelineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("timeline.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, ruler_bin);
  gtk_widget_class_bind_template_child (widget_class, StalTimeline, track_scroller);
}

static void
stal_timeline_init (StalTimeline *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
stal_timeline_new (StalDocument *document)
{
  static const StalQuerySpec query = {
    STAL_CHANGE_MEASURE | STAL_CHANGE_CALL_PATH,
    build_usage,
    (GDestroyNotify) stal_usage_unref,
    show_usage,
    capture_usage,
    (GDestroyNotify) stal_usage_unref,
  };
  StalTimeline *self = g_object_new (STAL_TYPE_TIMELINE, NULL);
  GtkWidget *ruler = stal_canvas_area_new (STAL_TYPE_TIME_AREA, document, _ ("Ruler"));

  gtk_widget_set_size_request (ruler, -1, STAL_RULER_HEIGHT);
  gtk_widget_set_focusable (ruler, FALSE);
  adw_bin_set_child (self->ruler_bin, ruler);
  self->tracks = stal_track_area_new (document);
  gtk_scrolled_window_set_child (self->track_scroller, GTK_WIDGET (self->tracks));
  if (stal_document_get_trace (document)->measures.len > 0)
    stal_query_attach (GTK_WIDGET (self), document, &query);
  return GTK_WIDGET (self);
}

double
stal_timeline_get_full_height (StalTimeline *self)
{
  return STAL_RULER_HEIGHT + stal_track_area_get_content_height (self->tracks);
}
