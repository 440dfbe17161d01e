#include "analysis/compare/comparison.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/shared.h"

static void
list_functions (StalComparison *self)
{
  const StalTrace *traces[] = { self->profiles[0]->trace, self->profiles[1]->trace };

  stal_array_resize (&self->functions, stal_match_functions (traces, self->matches));
  STAL_ARRAY_FOREACH (match, &self->functions)
    match->ids[0] = match->ids[1] = STAL_NONE;
  /* The candidate comes last, so a function that moved is named by its new place. */
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    for (StalFunctionId id = traces[side]->functions.len; id-- > 0;)
      {
        const StalFunction *function = stal_trace_get_function (traces[side], id);
        StalComparedFunction *match = &self->functions.data[self->matches[side][id]];
        gboolean is_pooled = stal_is_pooled (traces, function);
        match->name = is_pooled ? "[no symbol]" : function->name;
        match->library = stal_trace_get_binary_name (traces[side], id);
        match->library_label = stal_trace_get_binary_label (traces[side], id);
        match->category = self->profiles[side]->categories[id];
        match->ids[side] = is_pooled ? STAL_NONE : id;
      }
}

/* Sums go by compared function, since several functions on one stack may match each other. */
typedef struct
{
  StalComparison *comparison;
  StalSide side;
  guint32 *n_open;
  StalIds own_frames; /* the open frames of the user's code */
} Walk;

/* The profile's category counts, since an operation may have changed it. */
static gboolean
is_own (const StalProfile *profile, StalFunctionId id)
{
  StalFunction function = profile->trace->functions.data[id];

  function.category = profile->categories[id];
  return stal_function_is_own (&function);
}

static void
enter_frame (const StalWalkFrame *frame, gpointer data)
{
  Walk *walk = data;
  guint32 match = walk->comparison->matches[walk->side][frame->function];

  walk->n_open[match]++;
  if (is_own (walk->comparison->profiles[walk->side], frame->function))
    stal_array_push (&walk->own_frames, match);
}

static void
leave_frame (const StalWalkFrame *frame, gpointer data)
{
  Walk *walk = data;
  StalComparison *self = walk->comparison;
  StalSide side = walk->side;
  guint32 match = self->matches[side][frame->function];
  StalComparedFunction *function = &self->functions.data[match];

  function->is_shown |=
      !(self->profiles[side]->trace->functions.data[frame->function].flags & STAL_FUNCTION_GROUP);
  function->self[side] += frame->weight.self * self->factors[side];
  function->self_count[side] += frame->weight.self_count;
  if (--walk->n_open[match] == 0)
    {
      function->total[side] += frame->weight.total * self->factors[side];
      function->total_count[side] += frame->weight.total_count;
    }
  if (walk->own_frames.len == 0)
    return;
  StalComparedFunction *owner =
      &self->functions.data[walk->own_frames.data[walk->own_frames.len - 1]];
  owner->charge[side] += frame->weight.self * self->factors[side];
  owner->charge_count[side] += frame->weight.self_count;
  walk->own_frames.len -= is_own (self->profiles[side], frame->function);
}

static void
add_weights (StalComparison *self, StalSide side)
{
  g_autofree guint32 *n_open = g_new0 (guint32, self->functions.len);
  Walk walk = { self, side, n_open };

  stal_profile_walk (self->profiles[side], enter_frame, leave_frame, &walk);
  stal_array_clear (&walk.own_frames);
}

static void
judge_changes (StalComparison *self)
{
  const StalNoise *noise = &self->noise;
  gsize n_shown = 0;
  double explained = 0;

  STAL_ARRAY_FOREACH (function, &self->functions)
    n_shown += function->is_shown;
  self->noise = stal_noise_estimate (self->profiles, self->factors, n_shown);
  STAL_ARRAY_FOREACH (function, &self->functions)
    {
      if (stal_noise_is_exceeded (noise, function->charge, function->charge_count,
                                  function->category))
        function->changed = STAL_CHANGED_CHARGE;
      else if (stal_noise_is_exceeded (noise, function->self, function->self_count,
                                       function->category))
        function->changed = STAL_CHANGED_SELF;
      else if (stal_noise_is_exceeded (noise, function->total, function->total_count,
                                       function->category))
        function->changed = STAL_CHANGED_TOTAL;
      if (function->changed >= STAL_CHANGED_SELF)
        explained += (double) stal_comparison_get_change (
            function->changed == STAL_CHANGED_CHARGE ? function->charge : function->self);
    }
  /* The machine's speed is not the cause if particular functions make up most of the change. */
  double change = (double) stal_comparison_get_change (self->totals);
  gboolean is_explained = change != 0 && explained / change > 0.5;
  self->is_significant =
      is_explained ? stal_noise_is_exceeded_by_sampling (noise, self->totals)
                   : stal_noise_is_exceeded (noise, self->totals, NULL, STAL_CATEGORY_USER);
}

static void
time_runs (StalComparison *self)
{
  gint64 durations[STAL_N_SIDES];
  gint64 preempted[STAL_N_SIDES];

  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      const StalProfile *profile = self->profiles[side];
      const StalTrace *trace = profile->trace;
      StalMeasureId measure = stal_trace_find_measure (trace, "preempted");
      gboolean has_wakers = stal_trace_has_wakers (trace);
      /* Samples alone do not tell when a run began or ended. A fix may leave switches but no
       * wake-up. */
      if (profile->has_range || profile->has_dropped || (!has_wakers && measure == STAL_NONE))
        return;
      StalRange run =
          has_wakers ? stal_trace_get_whole_run (trace) : (StalRange){ 0, trace->duration_ns };
      durations[side] = run.end - run.start;
      preempted[side] = measure == STAL_NONE ? 0 : trace->measures.data[measure].total;
    }
  memcpy (self->durations, durations, sizeof durations);
  /* On a busier machine a run takes longer by the time that it waits for a core. */
  StalSide longer = durations[STAL_SIDE_CANDIDATE] > durations[STAL_SIDE_BASELINE];
  gint64 load =
      CLAMP (preempted[longer] - preempted[!longer], 0, durations[longer] - durations[!longer]);
  self->is_duration_significant =
      stal_noise_is_exceeded_by_clock (durations[!longer], durations[longer] - load);
  /* Load inflates a gain by the clock, so the totals speak instead if they tell the same story. */
  if (self->is_significant && load > durations[longer] / 10 && self->totals[!longer] > 0 &&
      self->totals[longer] > self->totals[!longer])
    {
      double ratio = (double) self->totals[longer] / (double) self->totals[!longer];
      double expected =
          MIN ((double) durations[!longer] * ratio, (double) (durations[longer] - load));
      self->is_duration_significant &=
          stal_noise_is_exceeded_by_clock ((gint64) expected, durations[longer] - load);
    }
}

const StalComparison *
stal_comparison_new (const StalProfile *baseline, const StalProfile *candidate, GError **error)
{
  const StalMeasure *before = baseline->measure;
  const StalMeasure *after = candidate->measure;

  gboolean are_columns =
      baseline->trace == candidate->trace && baseline->trace->baseline_measure != STAL_NONE;

  if ((!are_columns && !g_str_equal (before->name, after->name)) || before->unit != after->unit)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_BAD_REQUEST,
                   _ ("The baseline measures “%s” (%s) and the candidate “%s” (%s). Choose a "
                      "measure that both have, or record both in the same way."),
                   before->name, stal_unit_get_name (before->unit), after->name,
                   stal_unit_get_name (after->unit));
      return NULL;
    }
  StalComparison *self = g_atomic_rc_box_new0 (StalComparison);
  self->profiles[STAL_SIDE_BASELINE] = stal_profile_ref (baseline);
  self->profiles[STAL_SIDE_CANDIDATE] = stal_profile_ref (candidate);
  self->measure = before->scale > after->scale ? before : after;
  list_functions (self);
  /* With both signs, a change can be as large as both sides together. */
  gint64 limit = stal_profile_has_negatives (baseline) || stal_profile_has_negatives (candidate)
                     ? G_MAXINT64 / 2
                     : G_MAXINT64;
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      self->factors[side] = self->measure->scale / self->profiles[side]->measure->scale;
      if (self->profiles[side]->magnitude > limit / self->factors[side])
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                       _ ("The weights of “%s” are too large to compare. Choose a shorter range."),
                       after->name);
          stal_comparison_unref (self);
          return NULL;
        }
      self->totals[side] = stal_profile_get_total (self->profiles[side]) * self->factors[side];
      add_weights (self, side);
    }
  judge_changes (self);
  time_runs (self);
  return self;
}

static void
clear (gpointer data)
{
  StalComparison *self = data;

  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    {
      stal_profile_unref (self->profiles[side]);
      g_free (self->matches[side]);
    }
  stal_array_clear (&self->functions);
}

STAL_DEFINE_SHARED (const StalComparison, stal_comparison, clear)

StalFunctionId
stal_comparison_get_id (const StalComparison *self, const StalComparedFunction *function,
                        const StalTrace *trace)
{
  return function->ids[trace == self->profiles[STAL_SIDE_CANDIDATE]->trace ? STAL_SIDE_CANDIDATE
                                                                           : STAL_SIDE_BASELINE];
}

/* Whether @a / @b is above @c / @d. Comparing continued fractions needs no wider product. */
static gboolean
is_fraction_above (guint64 a, guint64 b, guint64 c, guint64 d)
{
  while (a / b == c / d)
    {
      guint64 left_rest = a % b;
      guint64 right_rest = c % d;
      if (left_rest == 0 || right_rest == 0)
        return left_rest > 0;
      a = d;
      c = b;
      b = right_rest;
      d = left_rest;
    }
  return a / b > c / d;
}

gboolean
stal_comparison_exceeds (const StalComparison *self, guint64 part, guint64 whole)
{
  gint64 growth = stal_comparison_get_change (self->totals);
  gint64 baseline = self->totals[STAL_SIDE_BASELINE];

  return growth > 0 && (baseline == 0 || is_fraction_above (growth, ABS (baseline), part, whole));
}

static StalFigure
add_sign (gint64 change, StalFigure magnitude)
{
  StalFigure figure;

  g_strlcpy (figure.text, change > 0 ? "+" : change < 0 ? "−" : "", sizeof figure.text);
  g_strlcat (figure.text, magnitude.text, sizeof figure.text);
  return figure;
}

StalFigure
stal_comparison_format_change (const StalComparison *self, const gint64 *weights)
{
  gint64 change = stal_comparison_get_change (weights);

  return add_sign (change, stal_measure_format (self->measure, ABS (change)));
}

StalFigure
stal_comparison_format_share (const gint64 *weights)
{
  gint64 change = stal_comparison_get_change (weights);
  StalFigure figure;

  if (weights[STAL_SIDE_BASELINE] != 0 || change == 0)
    return add_sign (change, stal_format_percent ((double) ABS (change),
                                                  (double) ABS (weights[STAL_SIDE_BASELINE])));
  /* Translators: in place of a percentage, for something that the baseline lacks. */
  g_strlcpy (figure.text, _ ("new"), sizeof figure.text);
  return figure;
}

/* Path by path */

/* Several nodes of one side share a path if their functions match each other. */
typedef struct
{
  StalSide side;
  StalNodeId node;
  guint32 next; /* or STAL_NONE */
} Member;

typedef struct
{
  StalPathWeights weights;
  guint32 first_member;
} Path;

struct StalComparedPaths
{
  const StalComparison *comparison;
  StalSide side; /* whose tree is borrowed */
  StalCallTree *trees[STAL_N_SIDES];
  STAL_ARRAY (Path) paths;
  STAL_ARRAY (Member) members;
  StalIntMap by_step; /* a path and a compared function, to the longer path */
  StalIntMap by_node; /* of that tree */
};

static void
add_member (StalComparedPaths *self, guint64 step, StalSide side, StalNodeId node)
{
  const StalWeight *weight = &self->trees[side]->nodes.data[node].weight;
  guint32 id = stal_int_map_get (&self->by_step, step);

  if (id == STAL_NONE)
    {
      id = (guint32) self->paths.len;
      stal_array_push (&self->paths, (Path){ .first_member = STAL_NONE });
      stal_int_map_set (&self->by_step, step, id);
    }
  g_assert (self->paths.data);
  Path *path = &self->paths.data[id];
  path->weights.total[side] += weight->total * self->comparison->factors[side];
  path->weights.self[side] += weight->self * self->comparison->factors[side];
  path->weights.total_count[side] += weight->total_count;
  stal_array_push (&self->members, (Member){ side, node, path->first_member });
  path->first_member = (guint32) self->members.len - 1;
  if (side == self->side)
    stal_int_map_set (&self->by_node, node, id);
}

static void
add_children (StalComparedPaths *self, guint32 path)
{
  for (guint32 i = self->paths.data[path].first_member; i != STAL_NONE;
       i = self->members.data[i].next)
    {
      Member member = self->members.data[i];
      StalCallTree *tree = self->trees[member.side];
      const guint32 *matches = self->comparison->matches[member.side];
      StalChildren children = stal_call_tree_get_children (tree, member.node);
      for (StalNodeId child = children.first; child < children.end; child++)
        add_member (self, stal_pair (path, matches[tree->nodes.data[child].function]), member.side,
                    child);
    }
}

StalComparedPaths *
stal_compared_paths_new (const StalComparison *comparison, StalSide side, StalCallTree *tree)
{
  StalComparedPaths *self = g_new0 (StalComparedPaths, 1);

  self->comparison = comparison;
  self->side = side;
  self->trees[side] = tree;
  self->trees[!side] = stal_call_tree_new (comparison->profiles[!side]);
  for (StalSide each = 0; each < STAL_N_SIDES; each++)
    add_member (self, stal_pair (STAL_NONE, STAL_NONE), each, STAL_NODE_ROOT);
  return self;
}

void
stal_compared_paths_free (StalComparedPaths *self)
{
  stal_call_tree_free (self->trees[!self->side]);
  stal_array_clear (&self->paths);
  stal_array_clear (&self->members);
  stal_int_map_clear (&self->by_step);
  stal_int_map_clear (&self->by_node);
  g_free (self);
}

StalPathWeights
stal_compared_paths_weigh (StalComparedPaths *self, StalNodeId node)
{
  const StalCallTree *tree = self->trees[self->side];
  g_auto (StalIds) callers = { 0 };

  for (StalNodeId at = node; stal_int_map_get (&self->by_node, at) == STAL_NONE;)
    {
      at = tree->nodes.data[at].parent;
      stal_array_push (&callers, at);
    }
  for (gsize i = callers.len; i > 0; i--)
    add_children (self, stal_int_map_get (&self->by_node, callers.data[i - 1]));
  return self->paths.data[stal_int_map_get (&self->by_node, node)].weights;
}
