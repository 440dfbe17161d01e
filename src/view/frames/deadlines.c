#include "view/frames/deadlines.h"

#include "analysis/frames/longest-work.h"
#include "base/i18n.h"

/* How many frames back to look for the one that started a queue. */
#define MAX_LOOK_BACK 256

static const char *const reasons[] = {
  [STAL_MISS_APP] = N_ ("The app missed its deadline"),
  [STAL_MISS_COMPOSITOR_CPU] = N_ ("The compositor missed its deadline on the CPU"),
  [STAL_MISS_COMPOSITOR_GPU] = N_ ("The compositor missed its deadline on the GPU"),
  [STAL_MISS_COMPOSITOR_SCHEDULE] = N_ ("The compositor woke at the wrong time"),
  [STAL_MISS_DISPLAY] = N_ ("The display’s driver got the frame in time, but showed it late"),
  [STAL_MISS_PREDICTION] = N_ ("The vsync did not come when the compositor expected it"),
  [STAL_MISS_REPLACED] = N_ ("A newer frame replaced it before it was shown"),
  [STAL_MISS_UNKNOWN] = N_ ("The system marks it as late, but could not tell why"),
};

typedef struct
{
  const StalFramePart *part; /* the app's or the compositor's that is to blame, or NULL */
  StalRange range;           /* of that part */
  gboolean is_of_app;
  gboolean is_delay; /* the part is the time before the frame's work began */
  gboolean is_only_behind;
  const StalFrame *ahead; /* the frame that held this one up, or NULL */
} Finding;

static gboolean
overran (const StalFrame *frame)
{
  return frame->reason == STAL_MISS_APP ||
         (frame->deadline_ns > 0 && frame->ready_ns > frame->deadline_ns);
}

static const StalFrame *
get_previous (const StalTrace *trace, const StalFrame *frame)
{
  return frame->previous == STAL_NONE ? NULL : &trace->pipeline.frames.data[frame->previous];
}

/* The last frame that overran, in the unbroken run of frames that leads up to @frame. */
static const StalFrame *
find_head_of_queue (const StalTrace *trace, const StalFrame *frame)
{
  const StalFrame *earlier = get_previous (trace, frame);
  gint64 start = frame->work.start;

  for (int i = 0; i < MAX_LOOK_BACK && earlier && earlier->work.end > start; i++)
    {
      if (stal_frame_is_missed (earlier) && overran (earlier))
        return earlier;
      if (stal_frame_is_missed (earlier))
        start = earlier->work.start;
      earlier = get_previous (trace, earlier);
    }
  return NULL;
}

static Finding
examine (const StalTrace *trace, const StalFrame *frame)
{
  Finding found = { .is_of_app = overran (frame) };
  gint64 ready = frame->work.start + frame->ready_ns;

  for (guint32 id = frame->first_part; id < frame->end_part; id++)
    {
      const StalFramePart *part = &trace->pipeline.parts.data[id];
      if (part->stage == STAL_NONE)
        continue;
      StalRange range = stal_trace_get_slice_range (trace, part->slice);
      StalStageKind kind = trace->pipeline.stages.data[part->stage].kind;
      gboolean is_suspect =
          found.is_of_app ? range.start < ready
                          : kind == STAL_STAGE_DRIVER && frame->reason == STAL_MISS_COMPOSITOR_CPU;
      if (is_suspect && range.end - range.start > found.range.end - found.range.start)
        {
          found.part = part;
          found.range = range;
          found.is_delay = kind == STAL_STAGE_WAIT && range.start == frame->work.start;
        }
    }
  if (found.is_delay || (frame->reason == STAL_MISS_QUEUED && !found.is_of_app))
    found.ahead = find_head_of_queue (trace, frame);
  /* A delay is an earlier frame's doing only if the app worked on that one for most of it. */
  if (found.is_delay && found.ahead &&
      found.ahead->work.start + found.ahead->ready_ns <
          found.range.start + (found.range.end - found.range.start) / 2)
    found.ahead = NULL;
  found.is_only_behind = frame->reason == STAL_MISS_QUEUED && (!found.is_of_app || found.ahead);
  return found;
}

StalStageId
stal_deadline_find_stage (const StalTrace *trace, const StalFrame *frame)
{
  Finding found = examine (trace, frame);

  return found.part && !found.is_only_behind ? found.part->stage : STAL_NONE;
}

static StalWork
find_work (const StalTrace *trace, const Finding *found)
{
  return found->part && found->part->has_thread
             ? stal_thread_find_longest_work (trace, found->part->thread, found->range)
             : (StalWork){ 0 };
}

static void
append_pause (const StalTrace *trace, StalPause pause, GString *out)
{
  const char *waker = pause.waker == STAL_NONE ? "" : trace->threads.data[pause.waker].name;

  if (pause.kind == STAL_PAUSE_NONE)
    return;
  if (pause.kind == STAL_PAUSE_BLOCKED && *waker)
    g_string_append_printf (out, _ ("The thread was blocked for %s, longest on “%s”. "),
                            stal_format_duration (pause.ns).text,
                            stal_trace_translate (trace, waker));
  else
    g_string_append_printf (out,
                            pause.kind == STAL_PAUSE_BLOCKED ? _ ("The thread was blocked for %s. ")
                            : pause.kind == STAL_PAUSE_FOR_CORE
                                ? _ ("The thread waited %s for a core. ")
                                : _ ("The thread waited %s in the kernel, as for a disk. "),
                            stal_format_duration (pause.ns).text);
}

static void
append_overrun (const StalTrace *trace, const StalFrame *frame, const Finding *found, GString *out)
{
  gint64 ns = found->range.end - found->range.start;

  if (found->part->has_thread)
    append_pause (trace, stal_thread_find_longest_pause (trace, found->part->thread, found->range),
                  out);
  if (found->is_delay && found->ahead)
    g_string_append_printf (out, _ ("The frame began %s late, behind frame %lld"),
                            stal_format_duration (ns).text, (long long) found->ahead->number);
  else if (found->is_delay)
    g_string_append_printf (out, _ ("The frame began %s late"), stal_format_duration (ns).text);
  else
    /* Translators: a stage and a time. */
    g_string_append_printf (out, _ ("%s took %s"),
                            trace->pipeline.stages.data[found->part->stage].name,
                            stal_format_duration (ns).text);
  if (frame->deadline_ns > 0 && frame->ready_ns > frame->deadline_ns)
    /* Translators: follows “RenderThread took 20 ms”. */
    g_string_append_printf (out, _ (", so the app missed its %s deadline by %s"),
                            stal_format_duration (frame->deadline_ns).text,
                            stal_format_duration (frame->ready_ns - frame->deadline_ns).text);
  if (frame->reason == STAL_MISS_QUEUED)
    g_string_append (out, _ (" (recorded as buffer stuffing)"));
}

static void
append_queueing (const Finding *found, GString *out)
{
  if (found->is_delay && found->ahead)
    g_string_append_printf (out, _ ("Only late behind frame %lld, which delayed its start by %s"),
                            (long long) found->ahead->number,
                            stal_format_duration (found->range.end - found->range.start).text);
  else if (found->ahead)
    g_string_append_printf (
        out, _ ("Only late behind frame %lld: it was ready in time, but queued (buffer stuffing)"),
        (long long) found->ahead->number);
  else
    g_string_append (out, _ ("Only late behind earlier frames (buffer stuffing)"));
}

void
stal_deadline_append_cause (const StalTrace *trace, const StalFrame *frame, GString *out)
{
  Finding found = examine (trace, frame);

  if (found.is_only_behind)
    {
      /* The frame to look at is the one that started the queue. */
      for (int i = 0; i < MAX_LOOK_BACK && found.ahead && !found.is_delay; i++)
        {
          Finding earlier = examine (trace, found.ahead);
          if (!earlier.is_only_behind || !earlier.ahead)
            break;
          found.ahead = earlier.ahead;
        }
      append_queueing (&found, out);
      return;
    }
  StalWork work = find_work (trace, &found);
  if (work.name)
    g_string_append_printf (
        out, work.kind == STAL_WORK_SAMPLED ? _ ("“%s” took about %s. ") : _ ("“%s” took %s. "),
        stal_trace_translate (trace, work.name), stal_format_duration (work.ns).text);
  if (found.is_of_app && found.part)
    append_overrun (trace, frame, &found, out);
  else
    g_string_append (out, _ (reasons[found.is_of_app ? STAL_MISS_APP : frame->reason]));
}

gboolean
stal_deadline_append_verdict (const StalFrameSummary *summary, GString *out)
{
  const StalTrace *trace = summary->trace;
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  guint n_app = 0, n_behind = 0, n_other = 0, most = 0;
  const char *name = NULL;

  STAL_ARRAY_FOREACH (id, &summary->frames)
    {
      const StalFrame *frame = &trace->pipeline.frames.data[*id];
      if (!stal_frame_is_missed (frame) || frame->reason == STAL_MISS_UNSAID)
        continue;
      Finding found = examine (trace, frame);
      n_behind += found.is_only_behind;
      n_other += !found.is_only_behind && !found.is_of_app;
      if (found.is_only_behind || !found.is_of_app)
        continue;
      n_app++;
      StalWork work = find_work (trace, &found);
      if (!work.name)
        continue;
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, work.name)) + 1;
      g_hash_table_insert (counts, (gpointer) work.name, GUINT_TO_POINTER (count));
      if (count > most)
        {
          most = count;
          name = work.name;
        }
    }
  if (name)
    /* Translators: these follow “3 of 90 frames missed.” */
    g_string_append_printf (
        out, _ (" The app overran for %s of them, with “%s” the longest work for %s of those."),
        stal_format_count (n_app).text, stal_trace_translate (trace, name),
        stal_format_count (most).text);
  else if (n_app > 0)
    g_string_append_printf (out, _ (" The app overran for %s of them."),
                            stal_format_count (n_app).text);
  if (n_behind > 0)
    g_string_append_printf (out,
                            ngettext (" %s was only late behind another.",
                                      " %s were only late behind another.", n_behind),
                            stal_format_count (n_behind).text);
  if (n_other > 0)
    g_string_append_printf (out, _ (" The recording does not blame the app for %s."),
                            stal_format_count (n_other).text);
  return n_app + n_behind + n_other > 0;
}
