#include "render/flame-graph.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/legend.h"
#include "render/picture.h"
#include "view/hotspots/wording.h"

/* The differential style of a flame graph: red for what grew and blue for what shrank. */

/* The smallest change must still look different from no change. */
#define LEAST_STRENGTH 0.15

static StalColor
get_noise_color (const StalPalette *palette)
{
  return stal_color_mix (palette->background, palette->text, 0.13);
}

/* The colour is stronger where more of the path's total came or went. */
static StalColor
get_change_color (const StalPalette *palette, const StalPathWeights *weights)
{
  gint64 change = stal_comparison_get_change (weights->total);
  StalColor same = get_noise_color (palette);
  gint64 larger = MAX (ABS (weights->total[0]), ABS (weights->total[1]));
  double share = MIN ((double) ABS (change) / (double) larger, 1);
  return stal_color_mix (same, change > 0 ? palette->worse : palette->better,
                         LEAST_STRENGTH + (1 - LEAST_STRENGTH) * share);
}

/* Draws the legend of changes at the left of @area, and moves @area past it. */
static void
paint_changes_legend (StalCanvas *canvas, StalSide side, StalRect *area)
{
  const StalPalette *palette = canvas->palette;
  const char *title = side == STAL_SIDE_BASELINE ? _ ("Baseline") : _ ("Candidate");
  double used = stal_canvas_draw_text (canvas, title, *area, 0, STAL_FONT_REGULAR, palette->text);

  area->x += used + 16;
  area->width -= used + 16;
  stal_legend_paint_entry (canvas, area, palette->better, _ ("Better (−)"));
  stal_legend_paint_entry (canvas, area, palette->worse, _ ("Worse (+)"));
  stal_legend_paint_entry (canvas, area, get_noise_color (palette), _ ("Same or noise"));
}

static gboolean
is_significant (const StalFlameGraph *self, const StalNode *node, const StalPathWeights *weights)
{
  return node->function == STAL_NONE
             ? self->comparison->is_significant
             : stal_noise_is_exceeded (&self->comparison->noise, weights->total,
                                       weights->total_count,
                                       self->tree->profile->categories[node->function]);
}

static void
describe_change (const StalComparison *comparison, const char *title, const gint64 *weights,
                 GString *text)
{
  g_string_append_printf (
      text, "%s %s → %s: %s (%s)", title,
      stal_measure_format (comparison->measure, weights[STAL_SIDE_BASELINE]).text,
      stal_measure_format (comparison->measure, weights[STAL_SIDE_CANDIDATE]).text,
      stal_comparison_format_change (comparison, weights).text,
      stal_comparison_format_share (weights).text);
}

/* Appends a line on the total and one on the self weight. */
static void
describe_changes (const StalComparison *comparison, const StalPathWeights *weights, GString *text)
{
  describe_change (comparison, _ ("Total"), weights->total, text);
  g_string_append_c (text, '\n');
  describe_change (comparison, _ ("Self"), weights->self, text);
}

struct StalFlameClasses
{
  const StalCallTree *tree;
  const StalHotspots *hotspots;
  StalIntMap ranks;              /* by function */
  STAL_ARRAY (StalBlame) blames; /* by node; it catches up as the tree grows */
};

StalFlameClasses *
stal_flame_classes_new (const StalCallTree *tree, const StalHotspots *hotspots)
{
  StalFlameClasses *self = g_new0 (StalFlameClasses, 1);

  self->tree = tree;
  self->hotspots = hotspots;
  for (guint32 rank = 0; rank < hotspots->ranked.len; rank++)
    if (hotspots->ranked.data[rank].kind < STAL_CULPRIT_UNKNOWN)
      stal_int_map_set (&self->ranks, hotspots->ranked.data[rank].function, rank);
  stal_array_push (&self->blames, STAL_BLAME_ROOT);
  return self;
}

static void
free_classes (StalFlameClasses *self)
{
  stal_hotspots_unref (self->hotspots);
  stal_int_map_clear (&self->ranks);
  stal_array_clear (&self->blames);
  g_free (self);
}

static StalBlame
get_blame (StalFlameClasses *self, StalNodeId id)
{
  const StalProfile *profile = self->tree->profile;

  while (self->blames.len <= id)
    {
      const StalNode *node = &self->tree->nodes.data[self->blames.len];
      /* Below a frame of an inverted tree are its callers, which inherit nothing. */
      StalBlame blame = profile->inverted ? STAL_BLAME_ROOT : self->blames.data[node->parent];
      if (node->depth > profile->n_group_levels)
        blame = stal_blame_step (blame, profile->trace, node->function,
                                 profile->categories[node->function],
                                 self->hotspots->duties[node->function]);
      stal_array_push (&self->blames, blame);
    }
  return self->blames.data[id];
}

static const StalHotspot *
find_hotspot (StalFlameClasses *self, StalNodeId node)
{
  if (node == STAL_NODE_ROOT || get_blame (self, node).role != STAL_ROLE_NONE)
    return NULL;
  guint32 rank = stal_int_map_get (&self->ranks, self->tree->nodes.data[node].function);
  return rank == STAL_NONE ? NULL : &self->hotspots->ranked.data[rank];
}

/* STAL_N_CLASSES for a frame that has none. */
static StalHotspotClass
get_class (StalFlameClasses *self, StalNodeId node)
{

  const StalHotspot *hotspot = find_hotspot (self, node);
  StalBlame blame = get_blame (self, node);

  if (blame.role == STAL_ROLE_NONE)
    return hotspot ? hotspot->class : STAL_N_CLASSES;
  StalCost cost =
      stal_blame_get_cost (blame, stal_measure_get_sighting (self->tree->profile->measure));
  return cost < STAL_N_COSTS ? stal_cost_get_class (cost) : STAL_N_CLASSES;
}

/* Appends a line about the class of @node, if it has one. */
static void
describe_class (StalFlameClasses *self, StalNodeId node, GString *out)
{
  const StalHotspot *hotspot = find_hotspot (self, node);
  StalHotspotClass class = get_class (self, node);

  if (class == STAL_N_CLASSES)
    return;
  g_string_append_c (out, '\n');
  if (hotspot)
    g_string_append_printf (out, _ ("Hotspot: %s (%s)"), stal_hotspot_class_get_title (class),
                            stal_confidence_get_title (hotspot->confidence));
  else
    g_string_append_printf (out, _ ("Class: %s"), stal_hotspot_class_get_title (class));
}

static void
paint_classes_legend (StalCanvas *canvas, StalRect *area)
{
  for (StalHotspotClass kind = 0; kind <= STAL_N_CLASSES; kind++)
    stal_legend_paint_entry (
        canvas, area, stal_palette_get_bar (canvas->palette, canvas->palette->classes[kind], 0),
        kind == STAL_N_CLASSES ? _ ("Other") : stal_hotspot_class_get_title (kind));
}

#define ROW_HEIGHT 20
#define MARGIN 8
/* In a narrower frame, the sign of a change would crowd out the name. */
#define LEAST_WIDTH_FOR_SIGN 56
#define LEAST_LABEL_WIDTH 24
#define LEAST_LIBRARY_ENTRY_WIDTH 200
#define MAX_DESCRIBED_CHARACTERS 1200

StalFlameGraph *
stal_flame_graph_new (StalCallTree *tree, double width)
{
  StalFlameGraph *self = g_new0 (StalFlameGraph, 1);

  self->tree = tree;
  self->selected = STAL_NONE;
  stal_flame_graph_lay_out (self, STAL_NODE_ROOT, width);
  return self;
}

/* Weighing may move the nodes, so it is done before painting holds any. */
static void
weigh_frames (StalFlameGraph *self)
{
  STAL_ARRAY_FOREACH (frame, &self->layout.frames)
    stal_compared_paths_weigh (self->paths, frame->node);
}

StalFlameGraph *
stal_flame_graph_new_differential (const StalComparison *comparison, StalSide side, double width)
{
  StalFlameGraph *self =
      stal_flame_graph_new (stal_call_tree_new (comparison->profiles[side]), width);

  self->comparison = comparison;
  self->side = side;
  self->paths = stal_compared_paths_new (comparison, side, self->tree);
  weigh_frames (self);
  return self;
}

StalFunctionId
stal_flame_graph_get_function (const StalFlameGraph *self, StalNodeId node, const StalTrace *trace)
{
  const StalComparison *comparison = self->comparison;
  StalFunctionId id = self->tree->nodes.data[node].function;

  if (id == STAL_NONE || trace == self->tree->profile->trace)
    return id;
  return stal_comparison_get_id (
      comparison, &comparison->functions.data[comparison->matches[self->side][id]], trace);
}

void
stal_flame_graph_free (StalFlameGraph *self)
{
  g_clear_pointer (&self->classes, free_classes);
  g_clear_pointer (&self->paths, stal_compared_paths_free);
  g_clear_pointer (&self->comparison, stal_comparison_unref);
  stal_flame_layout_clear (&self->layout);
  g_free (self->matches);
  stal_call_tree_free (self->tree);
  g_free (self);
}

void
stal_flame_graph_lay_out (StalFlameGraph *self, StalNodeId zoom, double width)
{
  self->width = MAX (width, 4 * MARGIN);
  stal_flame_layout_update (&self->layout, self->tree, zoom, self->width - 2 * MARGIN);
  if (self->paths)
    weigh_frames (self);
}

static gsize
count_folded (const StalFlameGraph *self)
{
  return self->tree->nodes.data[self->fold].depth;
}

/* The row on the canvas of the frames at @depth. */
static gsize
get_row (const StalFlameGraph *self, gsize depth)
{
  gsize n_folded = count_folded (self);

  return n_folded == 0 || depth == 0 ? depth : MAX (depth, n_folded) - n_folded + 1;
}

/* The greatest depth in the row that is @y below the first. */
static gsize
find_depth (const StalFlameGraph *self, double y)
{
  gsize row = (gsize) (y / ROW_HEIGHT);

  return self->fold == STAL_NODE_ROOT || row == 0 ? row : row + count_folded (self) - 1;
}

/* The folded frames are the heaviest, so they come first in their rows. */
static double
get_fold_right (const StalFlameGraph *self)
{
  const StalFlameFrame *frame = stal_flame_layout_find (&self->layout, self->tree, self->fold);

  return frame ? frame->right : 1;
}

static gboolean
is_shown (const StalFlameGraph *self, const StalFlameFrame *frame, gsize depth)
{
  return self->fold == STAL_NODE_ROOT || depth == 0 ||
         (depth > count_folded (self) && frame->left < get_fold_right (self));
}

gboolean
stal_flame_graph_is_folded (const StalFlameGraph *self, StalNodeId node)
{
  const StalNode *nodes = self->tree->nodes.data;

  if (self->fold == STAL_NODE_ROOT || node == STAL_NONE || node == STAL_NODE_ROOT)
    return FALSE;
  while (nodes[node].depth > count_folded (self) + 1)
    node = nodes[node].parent;
  return nodes[node].parent != self->fold;
}

static gsize
get_rest_depth (const StalFlameGraph *self, const StalFlameRest *rest)
{
  return self->tree->nodes.data[rest->place.node].depth + 1;
}

double
stal_flame_graph_get_height (const StalFlameGraph *self)
{
  gsize depth = stal_flame_layout_get_n_rows (&self->layout) - 1;

  if (self->layout.rests.len > 0)
    depth = MAX (depth, get_rest_depth (self, &stal_array_last (&self->layout.rests)));
  return STAL_LEGEND_HEIGHT + (double) (get_row (self, depth) + 1) * ROW_HEIGHT + MARGIN;
}

static StalRect
get_frame_rect (const StalFlameGraph *self, const StalFlameFrame *frame, gsize depth)
{
  double full_width = self->width - 2 * MARGIN;
  double width = (frame->right - frame->left) * full_width;

  /* A gap tells neighbours apart, where there is room for one. */
  return (StalRect){ MARGIN + frame->left * full_width,
                     self->top + STAL_LEGEND_HEIGHT + (double) get_row (self, depth) * ROW_HEIGHT -
                         self->scroll_y,
                     width > 3 ? width - 1 : width, ROW_HEIGHT - 1 };
}

static const char *
get_name (const StalFlameGraph *self, const StalNode *node, gboolean whole)
{
  if (node->function == STAL_NONE)
    return _ ("All");
  const StalFunction *function =
      stal_trace_get_function (self->tree->profile->trace, node->function);
  return whole ? function->name : function->short_name;
}

static StalPathWeights
weigh (const StalFlameGraph *self, const StalNode *node)
{
  return stal_compared_paths_weigh (self->paths, (StalNodeId) (node - self->tree->nodes.data));
}

static StalColor
get_plain_color (const StalFlameGraph *self, const StalPalette *palette, const StalNode *node)
{
  const StalProfile *profile = self->tree->profile;

  if (self->paths)
    {
      StalPathWeights weights = weigh (self, node);
      return is_significant (self, node, &weights) ? get_change_color (palette, &weights)
                                                   : get_noise_color (palette);
    }
  if (node->function == STAL_NONE)
    return palette->line;
  StalColor color =
      self->classes
          ? stal_palette_get_bar (palette,
                                  palette->classes[get_class (
                                      self->classes, (StalNodeId) (node - self->tree->nodes.data))],
                                  0)
          : stal_palette_get_frame (palette, profile->trace, profile->categories, self->coloring,
                                    node->function);
  return node->weight.total < 0 ? stal_palette_get_faded (palette, color) : color;
}

static StalColor
get_color (const StalFlameGraph *self, const StalPalette *palette, const StalNode *node)
{
  StalColor color = get_plain_color (self, palette, node);

  if (!self->matches || node->function == STAL_NONE)
    return color;
  return self->matches[node->function] ? stal_palette_get_bar (palette, palette->mark, 0)
                                       : stal_palette_get_faded (palette, color);
}

/* Draws the change at the right end of @box, or only its sign where room is short. */
static void
paint_change (const StalFlameGraph *self, StalCanvas *canvas, const StalNode *node, StalRect *box,
              StalColor color)
{
  StalPathWeights weights = weigh (self, node);
  gint64 change = stal_comparison_get_change (weights.total);
  StalFigure figure = stal_comparison_format_change (self->comparison, weights.total);
  /* Translators: in a flame graph, marks a frame that only the baseline has. */
  const char *text = weights.total_count[STAL_SIDE_CANDIDATE] == 0 ? _ ("gone") : figure.text;

  if (box->width < LEAST_WIDTH_FOR_SIGN || !is_significant (self, node, &weights))
    return;
  if (stal_canvas_measure_text (canvas, text, STAL_FONT_SMALL) > box->width / 2)
    text = change > 0 ? "+" : "−";
  box->width -= stal_canvas_draw_text (canvas, text, *box, 1, STAL_FONT_SMALL, color) + 4;
}

static void
paint_label (const StalFlameGraph *self, StalCanvas *canvas, const StalNode *node, StalRect rect,
             StalColor color)
{
  StalRect box = stal_rect_inset (rect, 4, 0);

  if (self->paths)
    paint_change (self, canvas, node, &box, color);
  double used = stal_canvas_draw_name (canvas, get_name (self, node, FALSE), box, color);
  const StalTrace *trace = self->tree->profile->trace;

  /* All that is known of a frame without a symbol is its binary. */
  if (node->function != STAL_NONE &&
      trace->functions.data[node->function].flags & STAL_FUNCTION_UNNAMED && box.width - used >= 60)
    {
      const char *binary = stal_trace_get_binary_label (trace, node->function);
      if (!strstr (get_name (self, node, FALSE), binary))
        used += 6 + stal_canvas_draw_text (
                        canvas, binary,
                        (StalRect){ box.x + used + 6, box.y, box.width - used - 6, box.height }, 0,
                        STAL_FONT_SMALL, color);
    }
  if (self->paths || box.width - used < 80)
    return;
  StalFigure weight = stal_measure_format (self->tree->profile->measure, node->weight.total);
  if (stal_canvas_measure_text (canvas, weight.text, STAL_FONT_SMALL) + 16 < box.width - used)
    stal_canvas_draw_text (canvas, weight.text, box, 1, STAL_FONT_SMALL, color);
}

static void
paint_frame (const StalFlameGraph *self, StalCanvas *canvas, const StalFlameFrame *frame, gsize row)
{
  const StalPalette *palette = canvas->palette;
  const StalNode *node = &self->tree->nodes.data[frame->node];
  StalRect rect = get_frame_rect (self, frame, row);
  StalColor color = get_color (self, palette, node);
  /* The callers of the zoomed frame are wider than they look, so they are drawn faded. */
  gboolean is_context = row < self->tree->nodes.data[self->layout.zoom].depth;

  stal_canvas_fill (canvas, rect,
                    is_context ? stal_color_mix (color, palette->background, 0.6) : color);
  if (palette->outline && rect.width >= LEAST_LABEL_WIDTH)
    stal_canvas_outline (canvas, rect, 1, palette->outline);
  if (rect.width >= LEAST_LABEL_WIDTH)
    paint_label (self, canvas, node, rect, is_context ? palette->quiet_text : palette->text);
}

/* A muted bar that stands for several frames. */
static void
paint_block (StalCanvas *canvas, StalRect rect, const char *label)
{
  const StalPalette *palette = canvas->palette;

  stal_canvas_fill (canvas, rect, stal_color_mix (palette->background, palette->text, 0.08));
  if (palette->outline && rect.width >= LEAST_LABEL_WIDTH)
    stal_canvas_outline (canvas, rect, 1, palette->outline);
  if (label)
    stal_canvas_draw_text (canvas, label, stal_rect_inset (rect, 4, 0), 0, STAL_FONT_SMALL,
                           palette->quiet_text);
}

static void
paint_rest (const StalFlameGraph *self, StalCanvas *canvas, const StalFlameRest *rest)
{
  StalRect rect = get_frame_rect (self, &rest->place, get_rest_depth (self, rest));

  if (rect.y + rect.height < 0 || rect.y > canvas->height ||
      !is_shown (self, &rest->place, get_rest_depth (self, rest)))
    return;
  /* Translators: on a block of frames that are each too narrow to draw. */
  g_autofree char *label =
      rect.width < LEAST_WIDTH_FOR_SIGN ? NULL : g_strdup_printf (_ ("%u more"), rest->count);
  paint_block (canvas, rect, label);
}

static char *
describe_fold (const StalFlameGraph *self)
{
  guint count = (guint) count_folded (self);
  g_auto (StalIds) path = stal_call_tree_dup_path (self->tree, self->fold);
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%u start-up frame:", "%u start-up frames:", count), count);
  for (gsize i = 0; i < path.len && text->len < MAX_DESCRIBED_CHARACTERS; i++)
    {
      g_autofree char *name = stal_text_dup_shortened (
          self->tree->profile->trace->functions.data[path.data[i]].short_name, 80);
      g_string_append (text, i > 0 ? " › " : " ");
      stal_text_append_printable (text, name);
    }
  return g_string_free (text, FALSE);
}

static void
paint_fold (const StalFlameGraph *self, StalCanvas *canvas)
{
  g_autofree char *label = describe_fold (self);
  double right = get_fold_right (self);

  paint_block (canvas, get_frame_rect (self, &(StalFlameFrame){ self->fold, 0, right }, 1), label);
  if (right < 1)
    paint_block (canvas, get_frame_rect (self, &(StalFlameFrame){ self->fold, right, 1 }, 1), NULL);
}

/* Names the libraries that cover most of the graph, for as long as there is room. */
static void
paint_libraries_legend (const StalFlameGraph *self, StalCanvas *canvas, StalRect *area)
{
  const StalTrace *trace = self->tree->profile->trace;
  g_autofree double *covered = g_new0 (double, trace->libraries.len + 1);

  STAL_ARRAY_FOREACH (frame, &self->layout.frames)
    {
      StalFunctionId function = self->tree->nodes.data[frame->node].function;
      StalLibraryId home = function == STAL_NONE
                               ? STAL_NONE
                               : stal_palette_get_home (stal_trace_get_function (trace, function));
      if (home != STAL_NONE)
        covered[home] += frame->right - frame->left;
    }
  while (area->width > LEAST_LIBRARY_ENTRY_WIDTH)
    {
      StalLibraryId most = 0;
      for (StalLibraryId id = 1; id < trace->libraries.len; id++)
        if (covered[id] > covered[most])
          most = id;
      if (covered[most] == 0)
        return;
      covered[most] = 0;
      const StalLibrary *library = &trace->libraries.data[most];
      stal_legend_paint_entry (canvas, area,
                               stal_palette_get_frame (canvas->palette, trace, NULL,
                                                       STAL_COLORING_LIBRARY, library->bar),
                               library->label);
    }
}

void
stal_flame_graph_paint (const StalFlameGraph *self, StalCanvas *canvas)
{
  const StalFlameLayout *layout = &self->layout;
  gsize end_row = MIN (stal_flame_layout_get_n_rows (layout),
                       find_depth (self, self->scroll_y + canvas->height) + 1);
  StalRect legend = { MARGIN, self->top, self->width - 2 * MARGIN - self->legend_margin,
                      STAL_LEGEND_HEIGHT };
  StalRect selection;

  if (self->paths)
    paint_changes_legend (canvas, self->side, &legend);
  else if (self->classes)
    paint_classes_legend (canvas, &legend);
  else if (self->coloring == STAL_COLORING_LIBRARY)
    paint_libraries_legend (self, canvas, &legend);
  else
    stal_legend_paint_categories (canvas, &legend);
  if (layout->zoom != STAL_NODE_ROOT)
    stal_canvas_draw_text (canvas, _ ("Zoomed in"), legend, 1, STAL_FONT_SMALL,
                           canvas->palette->quiet_text);
  else if (stal_profile_has_negatives (self->tree->profile))
    stal_canvas_draw_text (canvas,
                           self->paths ? _ ("Widths ignore the sign")
                                       : _ ("Widths ignore the sign; negative frames are faded"),
                           legend, 1, STAL_FONT_SMALL, canvas->palette->quiet_text);

  StalRect old_clip = stal_canvas_set_clip (
      canvas, (StalRect){ 0, self->top + STAL_LEGEND_HEIGHT - 1, canvas->width, canvas->height });
  for (gsize row = find_depth (self, self->scroll_y); row < end_row; row++)
    for (gsize i = layout->row_starts.data[row]; i < layout->row_starts.data[row + 1]; i++)
      if (is_shown (self, &layout->frames.data[i], row))
        paint_frame (self, canvas, &layout->frames.data[i], row);
  STAL_ARRAY_FOREACH (rest, &layout->rests)
    paint_rest (self, canvas, rest);
  if (self->fold != STAL_NODE_ROOT)
    paint_fold (self, canvas);
  if (stal_flame_graph_get_rect (self, self->selected, &selection))
    stal_canvas_outline (canvas, stal_rect_inset (selection, -1, -1), 2, canvas->palette->text);
  stal_canvas_set_clip (canvas, old_clip);
}

static void
paint_picture (gconstpointer self, StalCanvas *canvas)
{
  stal_flame_graph_paint (self, canvas);
}

gboolean
stal_flame_graph_write_picture (const StalFlameGraph *self, gboolean dark, const char *path,
                                GError **error)
{
  StalPicture picture = { self->width, stal_flame_graph_get_height (self), dark, paint_picture,
                          self };

  return stal_picture_write (&picture, path, error);
}

static void
paint_sides (gconstpointer graphs, StalCanvas *canvas)
{
  for (StalSide side = 0; side < STAL_N_SIDES; side++)
    stal_flame_graph_paint (((const StalFlameGraph *const *) graphs)[side], canvas);
}

gboolean
stal_flame_graph_write_comparison (const StalComparison *comparison, double width, gboolean dark,
                                   const char *path, GError **error)
{
  g_autoptr (StalFlameGraph) before = stal_flame_graph_new_differential (
      stal_comparison_ref (comparison), STAL_SIDE_BASELINE, width);
  g_autoptr (StalFlameGraph) after = stal_flame_graph_new_differential (
      stal_comparison_ref (comparison), STAL_SIDE_CANDIDATE, width);
  const StalFlameGraph *graphs[] = { before, after };

  after->top = stal_flame_graph_get_height (before);
  StalPicture picture = { after->width, after->top + stal_flame_graph_get_height (after), dark,
                          paint_sides, graphs };
  return stal_picture_write (&picture, path, error);
}

StalNodeId
stal_flame_graph_pick (const StalFlameGraph *self, double x, double y)
{
  if (y < STAL_LEGEND_HEIGHT)
    return STAL_NONE;
  gsize row = find_depth (self, y - STAL_LEGEND_HEIGHT + self->scroll_y);
  const StalFlameFrame *frame =
      stal_flame_layout_pick (&self->layout, row, (x - MARGIN) / (self->width - 2 * MARGIN));

  return frame && is_shown (self, frame, row) ? frame->node : STAL_NONE;
}

gboolean
stal_flame_graph_is_fold_at (const StalFlameGraph *self, double y)
{
  return self->fold != STAL_NODE_ROOT && y >= STAL_LEGEND_HEIGHT &&
         find_depth (self, y - STAL_LEGEND_HEIGHT + self->scroll_y) == count_folded (self);
}

gboolean
stal_flame_graph_get_rect (const StalFlameGraph *self, StalNodeId node, StalRect *rect)
{
  const StalFlameFrame *frame = stal_flame_layout_find (&self->layout, self->tree, node);

  if (frame)
    *rect = get_frame_rect (self, frame, self->tree->nodes.data[node].depth);
  return frame != NULL;
}

StalNodeId
stal_flame_graph_step (const StalFlameGraph *self, StalNodeId node, int dx, int dy)
{
  const StalFlameLayout *layout = &self->layout;
  const StalFlameFrame *frame = stal_flame_layout_find (layout, self->tree, node);

  if (!frame)
    return layout->zoom;
  gsize row = self->tree->nodes.data[node].depth;
  if (dy < 0)
    return row > 0 ? self->tree->nodes.data[node].parent : node;
  if (dy > 0)
    {
      const StalFlameFrame *below =
          stal_flame_layout_pick (layout, row + 1, frame->left + 0.5 / self->width);
      return below ? below->node : node;
    }
  gssize next = frame - layout->frames.data + dx;
  return next >= layout->row_starts.data[row] && next < layout->row_starts.data[row + 1]
             ? layout->frames.data[next].node
             : node;
}

char *
stal_flame_graph_describe (const StalFlameGraph *self, StalNodeId id)
{
  StalPathWeights weights =
      self->paths ? stal_compared_paths_weigh (self->paths, id) : (StalPathWeights){ 0 };
  const StalProfile *profile = self->tree->profile;
  const StalNode *node = &self->tree->nodes.data[id];
  double whole = (double) profile->magnitude;
  g_autofree char *name =
      stal_text_dup_shortened (get_name (self, node, TRUE), MAX_DESCRIBED_CHARACTERS);
  GString *text = g_string_new (NULL);

  stal_text_append_printable (text, name);
  if (node->function != STAL_NONE)
    {
      const char *library = stal_trace_get_binary_label (profile->trace, node->function);
      g_string_append_c (text, '\n');
      stal_text_append_printable (text, library);
      g_string_append_printf (text, "%s%s", *library ? " · " : "",
                              stal_category_get_title (profile->categories[node->function]));
      const char *inlining =
          stal_inlining_get_title (profile->trace->functions.data[node->function].inlining);
      if (inlining)
        g_string_append_printf (text, " · %s", inlining);
    }
  g_string_append_c (text, '\n');
  if (self->paths)
    describe_changes (self->comparison, &weights, text);
  else
    g_string_append_printf (text, _ ("Total %s (%s), self %s (%s)"),
                            stal_measure_format (profile->measure, node->weight.total).text,
                            stal_format_percent ((double) node->weight.total, whole).text,
                            stal_measure_format (profile->measure, node->weight.self).text,
                            stal_format_percent ((double) node->weight.self, whole).text);
  if (self->paths && stal_comparison_get_change (weights.total) != 0 &&
      !is_significant (self, node, &weights))
    g_string_append_printf (text, "\n%s", _ ("This change may be noise."));
  if (self->classes)
    describe_class (self->classes, id, text);
  return g_string_free (text, FALSE);
}

char *
stal_flame_graph_describe_point (const StalFlameGraph *self, double x, double y)
{
  const StalProfile *profile = self->tree->profile;
  StalNodeId node = stal_flame_graph_pick (self, x, y);

  if (node != STAL_NONE)
    return stal_flame_graph_describe (self, node);
  if (stal_flame_graph_is_fold_at (self, y))
    {
      g_autofree char *names = describe_fold (self);
      return g_strconcat (names, "\n",
                          _ ("Click to show them, and the few stacks that start elsewhere."), NULL);
    }
  STAL_ARRAY_FOREACH (rest, &self->layout.rests)
    if (y >= STAL_LEGEND_HEIGHT && is_shown (self, &rest->place, get_rest_depth (self, rest)) &&
        stal_rect_contains (get_frame_rect (self, &rest->place, get_rest_depth (self, rest)), x, y))
      return g_strdup_printf (
          ngettext ("%u frame too narrow to draw\nTotal %s (%s)",
                    "%u frames too narrow to draw\nTotal %s (%s)", rest->count),
          rest->count, stal_measure_format (profile->measure, rest->weight).text,
          stal_format_percent ((double) rest->weight, (double) profile->magnitude).text);
  return NULL;
}
