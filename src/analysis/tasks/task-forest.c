#include "analysis/tasks/task-forest.h"

#include "analysis/tasks/task-summary.h"
#include "base/i18n.h"
#include "base/shared.h"
#include "base/sort.h"

/* The chart of a fold */

/* Whole numbers of these parts of a column add up without rounding. */
#define PARTS 4096

typedef gint64 Column[STAL_N_ACTIVITIES];

static void
add_step (Column *changes, guint activity, gint64 position, gint64 step)
{
  changes[position / PARTS][activity] += step * (PARTS - position % PARTS);
  changes[position / PARTS + 1][activity] += step * (position % PARTS);
}

static void
chart_task (Column *changes, const StalTrace *trace, StalTaskId task, StalRange range)
{
  const gint64 n_parts = (gint64) STAL_FOLD_COLUMNS * PARTS;
  double parts_per_ns = (double) n_parts / (double) (range.end - range.start);

  for (guint32 i = stal_trace_search_task_spans (trace, task, range.start);
       i < trace->tasks.data[task].end_span && trace->task_spans.data[i].start < range.end; i++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[i];
      guint activity = stal_task_state_get_activity (stal_trace_get_shown_state (trace, span));
      gint64 start =
          (gint64) ((double) (MAX (span->start, range.start) - range.start) * parts_per_ns);
      gint64 end = (gint64) ((double) (MIN (span->end, range.end) - range.start) * parts_per_ns);
      start = MIN (start, n_parts - 1);
      add_step (changes, activity, start, 1);
      add_step (changes, activity, CLAMP (end, start + 1, n_parts), -1);
    }
}

/* Turns each column's change from the one before into its amount. Returns the highest total. */
static gint64
accumulate (Column *columns)
{
  gint64 peak = 0;

  for (int x = 0; x < STAL_FOLD_COLUMNS; x++)
    {
      gint64 total = 0;
      for (int activity = 0; activity < STAL_N_ACTIVITIES; activity++)
        {
          columns[x + 1][activity] += columns[x][activity];
          total += columns[x][activity];
        }
      peak = MAX (peak, total);
    }
  return peak;
}

/* @range must not be empty. */
static void
fill_chart (StalFoldChart *self, const StalTrace *trace, const StalIds *tasks, StalRange range)
{
  static const StalTaskPhase stacking[STAL_N_PHASES] = {
    STAL_PHASE_RUNNING, STAL_PHASE_SYSCALL,      STAL_PHASE_CREATING,  STAL_PHASE_READY,
    STAL_PHASE_WAITING, STAL_PHASE_CONTINUATION, STAL_PHASE_SUSPENDED, STAL_PHASE_OTHER,
  };
  g_autofree Column *columns = g_new0 (Column, STAL_FOLD_COLUMNS + 2);

  STAL_ARRAY_FOREACH (task, tasks)
    chart_task (columns, trace, *task, range);
  gint64 peak = accumulate (columns);

  memset (self->activities, STAL_N_ACTIVITIES, sizeof self->activities);
  for (int x = 0; x < STAL_FOLD_COLUMNS; x++)
    {
      gint64 below = 0;
      int level = 0;
      for (guint i = 0; i < STAL_N_ACTIVITIES; i++)
        {
          guint activity = i < STAL_N_PHASES ? stacking[i] : i;
          for (below += columns[x][activity]; level * peak < below * STAL_FOLD_LEVELS; level++)
            self->activities[level][x] = (guint8) activity;
        }
    }
}

/* The forest */

#define MAX_SPANS_WHILE_PAINTING 1024
/* Deeper folds chart only their members, or the work would grow with the square of the depth. */
#define MAX_NESTED_CHARTS 8
/* A label is made of the names of this many members. */
#define MAX_COMPARED_NAMES 64
#define LEAST_SHARED_NAME 3
#define FOLD_KEY_BIT ((guint64) 1 << 63)

static const StalForestNode unlinked = { .parent = STAL_NONE,
                                         .first_child = STAL_NONE,
                                         .next_sibling = STAL_NONE };

static void
add_tasks (StalTaskForest *self, const StalSelection *selection)
{
  g_autofree guint8 *processes = stal_task_summary_dup_process_mask (self->trace, selection);
  const StalTask *tasks = self->trace->tasks.data;

  stal_array_resize (&self->nodes, self->trace->tasks.len);
  for (StalTaskId id = 0; id < self->nodes.len; id++)
    {
      if (!processes[tasks[id].process] || !stal_task_is_alive_in (&tasks[id], selection))
        continue;
      for (StalTaskId up = id; up != STAL_NONE && !self->nodes.data[up].name; up = tasks[up].parent)
        {
          StalForestNode *node = &self->nodes.data[up];
          *node = unlinked;
          node->name = stal_trace_get_task_name (self->trace, up);
          node->key = up;
          node->n_tasks = 1;
          node->life = (StalRange){ tasks[up].start, tasks[up].end };
          node->n_inferred =
              tasks[up].parent != STAL_NONE && tasks[up].parent_source != STAL_PARENT_RECORDED;
        }
    }
}

/* Names are pooled, so equal ones have one address. */
static guint64
get_fold_key (const StalTask *task, const char *name)
{
  return stal_hash_mix (task->parent, (guintptr) name) | FOLD_KEY_BIT;
}

/* Takes each task's name in @names, or NULL, and counts the siblings that share it. */
static StalIntMap
count_like_siblings (const StalTrace *trace, const char **names)
{
  StalIntMap counts = { 0 };

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    if (names[id])
      {
        guint64 key = get_fold_key (&trace->tasks.data[id], names[id]);
        guint32 count = stal_int_map_get (&counts, key);
        stal_int_map_set (&counts, key, count == STAL_NONE ? 1 : count + 1);
      }
  return counts;
}

/* The name of each task's fold, or NULL. */
static const char **
choose_folds (const StalTaskForest *self)
{
  const StalTrace *trace = self->trace;
  const char **names = g_new0 (const char *, trace->tasks.len);

  for (StalTaskId id = 0; id < trace->tasks.len; id++)
    names[id] = self->nodes.data[id].name;
  for (int by_name = 1; by_name >= 0; by_name--)
    {
      g_auto (StalIntMap) counts = count_like_siblings (trace, names);
      for (StalTaskId id = 0; id < trace->tasks.len; id++)
        {
          const StalTask *task = &trace->tasks.data[id];
          if (names[id] &&
              stal_int_map_get (&counts, get_fold_key (task, names[id])) < STAL_MIN_FOLD)
            names[id] = by_name && task->function != STAL_NONE
                            ? trace->functions.data[task->function].name
                            : NULL;
        }
    }
  return names;
}

static void
prepend (StalTaskForest *self, guint32 parent, guint32 id)
{
  guint32 *first = parent == STAL_NONE ? &self->first_root : &self->nodes.data[parent].first_child;

  self->nodes.data[id].parent = parent;
  self->nodes.data[id].next_sibling = *first;
  *first = id;
}

static guint32
join_fold (StalTaskForest *self, StalIntMap *folds, StalTaskId id, const char *name)
{
  guint64 key = get_fold_key (&self->trace->tasks.data[id], name);
  guint32 fold = stal_int_map_get (folds, key);

  if (fold == STAL_NONE)
    {
      fold = (guint32) self->nodes.len;
      stal_int_map_set (folds, key, fold);
      stal_array_push (&self->nodes, unlinked);
      self->nodes.data[fold].name = name;
      self->nodes.data[fold].key = key;
      self->nodes.data[fold].life = self->nodes.data[id].life;
    }
  self->nodes.data[fold].n_members++;
  self->nodes.data[fold].n_inferred += self->nodes.data[id].n_inferred;
  return fold;
}

static void
link_nodes (StalTaskForest *self)
{
  const StalTask *tasks = self->trace->tasks.data;
  gsize n_tasks = self->trace->tasks.len;
  g_autofree const char **fold_names = choose_folds (self);
  g_autofree gint64 *starts = g_new (gint64, n_tasks);
  g_auto (StalIntMap) folds = { 0 };

  for (StalTaskId id = 0; id < n_tasks; id++)
    starts[id] = tasks[id].start;
  g_autofree guint32 *order = stal_sort_order (starts, n_tasks, NULL);
  for (gsize i = n_tasks; i-- > 0;)
    if (fold_names[order[i]])
      prepend (self, join_fold (self, &folds, order[i], fold_names[order[i]]), order[i]);
  /* A fold takes the place of its first member. */
  for (gsize i = n_tasks; i-- > 0;)
    {
      StalTaskId id = order[i];
      const StalForestNode *node = &self->nodes.data[id];
      if (node->name && !fold_names[id])
        prepend (self, tasks[id].parent, id);
      else if (node->name && self->nodes.data[node->parent].first_child == id)
        prepend (self, tasks[id].parent, node->parent);
    }
}

static void
measure_subtrees (StalTaskForest *self)
{
  StalForestNode *nodes = self->nodes.data;
  g_auto (StalIds) below_roots = { 0 };

  for (guint32 id = self->first_root; id != STAL_NONE; id = stal_task_forest_next (self, id, TRUE))
    if (nodes[id].parent != STAL_NONE)
      {
        nodes[id].depth = nodes[nodes[id].parent].depth + 1;
        nodes[id].n_outer_folds =
            nodes[nodes[id].parent].n_outer_folds + (nodes[nodes[id].parent].n_members > 0);
        stal_array_push (&below_roots, id);
      }
  for (gsize i = below_roots.len; i-- > 0;)
    {
      const StalForestNode *child = &nodes[below_roots.data[i]];
      StalForestNode *parent = &nodes[child->parent];
      parent->n_tasks += child->n_tasks;
      parent->life = (StalRange){ MIN (parent->life.start, child->life.start),
                                  MAX (parent->life.end, child->life.end) };
    }
}

static void
sort_roots (StalTaskForest *self)
{
  g_auto (StalIds) roots = { 0 };
  g_auto (StalNumbers) keys = { 0 };

  for (guint32 id = self->first_root; id != STAL_NONE; id = self->nodes.data[id].next_sibling)
    {
      stal_array_push (&roots, id);
      stal_array_push (&keys, -(gint64) self->nodes.data[id].n_tasks);
    }
  g_autofree guint32 *order = stal_sort_order (keys.data, keys.len, NULL);
  self->first_root = STAL_NONE;
  for (gsize i = roots.len; i-- > 0;)
    prepend (self, STAL_NONE, roots.data[order[i]]);
}

/* The members of @fold and their descendants. */
static StalIds
list_charted (const StalTaskForest *self, guint32 fold)
{
  const StalForestNode *nodes = self->nodes.data;
  gboolean descends = nodes[fold].n_outer_folds < MAX_NESTED_CHARTS;
  StalIds tasks = { 0 };

  for (guint32 id = nodes[fold].first_child; id != fold;)
    {
      if (nodes[id].n_members == 0)
        stal_array_push (&tasks, id);
      if (descends && nodes[id].first_child != STAL_NONE)
        {
          id = nodes[id].first_child;
          continue;
        }
      while (id != fold && nodes[id].next_sibling == STAL_NONE)
        id = nodes[id].parent;
      id = id == fold ? fold : nodes[id].next_sibling;
    }
  return tasks;
}

static void
chart_if_large (StalTaskForest *self, guint32 fold)
{
  g_auto (StalIds) tasks = list_charted (self, fold);
  gsize n_spans = 0;

  STAL_ARRAY_FOREACH (id, &tasks)
    n_spans += self->trace->tasks.data[*id].end_span - self->trace->tasks.data[*id].first_span;
  if (n_spans <= MAX_SPANS_WHILE_PAINTING)
    return;
  self->nodes.data[fold].chart = g_new (StalFoldChart, 1);
  fill_chart (self->nodes.data[fold].chart, self->trace, &tasks, self->range);
}

StalTaskForest *
stal_task_forest_new (const StalTrace *trace, const StalSelection *selection,
                      GCancellable *cancellable)
{
  StalRange range = selection->range;
  g_autoptr (StalTaskForest) self = g_atomic_rc_box_new0 (StalTaskForest);

  self->trace = stal_trace_ref (trace);
  self->range.start = CLAMP (range.start, 0, trace->duration_ns);
  self->range.end = MAX (MIN (range.end, trace->duration_ns), self->range.start + 1);
  self->first_root = STAL_NONE;
  if (trace->tasks.len == 0)
    return g_steal_pointer (&self);
  add_tasks (self, selection);
  link_nodes (self);
  measure_subtrees (self);
  sort_roots (self);
  for (gsize fold = trace->tasks.len; fold < self->nodes.len; fold++)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      chart_if_large (self, (guint32) fold);
    }
  return g_steal_pointer (&self);
}

static void
clear (gpointer data)
{
  StalTaskForest *self = data;

  for (gsize fold = self->trace->tasks.len; fold < self->nodes.len; fold++)
    g_free (self->nodes.data[fold].chart);
  stal_array_clear (&self->nodes);
  stal_trace_unref (self->trace);
}

STAL_DEFINE_SHARED (StalTaskForest, stal_task_forest, clear)

guint32
stal_task_forest_next (const StalTaskForest *self, guint32 id, gboolean descend)
{
  const StalForestNode *nodes = self->nodes.data;

  if (descend && nodes[id].first_child != STAL_NONE)
    return nodes[id].first_child;
  while (nodes[id].next_sibling == STAL_NONE && nodes[id].parent != STAL_NONE)
    id = nodes[id].parent;
  return nodes[id].next_sibling;
}

const StalFoldChart *
stal_task_forest_get_chart (const StalTaskForest *self, guint32 fold, StalFoldChart *scratch)
{
  if (self->nodes.data[fold].chart)
    return self->nodes.data[fold].chart;
  g_auto (StalIds) tasks = list_charted (self, fold);
  fill_chart (scratch, self->trace, &tasks, self->range);
  return scratch;
}

/* The function that tasks are folded by is often a closure or a bare address, and says less than
 * the names that the program gave them. */
static char *
dup_fold_name (const StalTaskForest *self, const StalForestNode *fold)
{
  const StalForestNode *nodes = self->nodes.data;
  const char *first = nodes[fold->first_child].name;
  gsize shared = strlen (first);
  gboolean is_mixed = FALSE;
  guint32 id = fold->first_child;

  for (int i = 0; i < MAX_COMPARED_NAMES && id != STAL_NONE; i++, id = nodes[id].next_sibling)
    {
      gsize same = 0;
      while (same < shared && nodes[id].name[same] == first[same])
        same++;
      shared = same;
      is_mixed |= nodes[id].name != first;
    }
  if (!is_mixed)
    return g_strdup (first);
  /* A number is left out whole, and so is a character of several bytes. */
  while (shared > 0 && (g_ascii_isdigit (first[shared - 1]) || (first[shared] & 0xc0) == 0x80))
    shared--;
  return shared >= LEAST_SHARED_NAME ? g_strdup_printf ("%.*s…", (int) shared, first)
                                     : g_strdup_printf ("%s, …", first);
}

char *
stal_task_forest_dup_label (const StalTaskForest *self, guint32 id)
{
  const StalForestNode *node = &self->nodes.data[id];

  if (node->n_members == 0)
    return stal_trace_dup_task_label (self->trace, id);
  g_autofree char *name = dup_fold_name (self, node);
  return g_strdup_printf (_ ("%s × %s"), stal_format_count (node->n_members).text, name);
}
