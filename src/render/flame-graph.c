#include "render/flame-graph.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/flame-changes.h"
#include "render/legend.h"
#include "render/picture.h"

#define ROW_HEIGHT 20
#define MARGIN 8
/* In less, the sign of a change would crowd out the name. */
#define LEAST_WIDTH_FOR_SIGN 56
#define LEAST_LABEL_WIDTH 24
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
stal_flame_graph_new_differential (const StalComparison *comparison, double width)
{
  StalFlameGraph *self =
      stal_flame_graph_new (stal_call_tree_new (comparison->profiles[STAL_SIDE_CANDIDATE]), width);

  self->comparison = comparison;
  self->paths = stal_compared_paths_new (comparison, self->tree);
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
      comparison, &comparison->functions.data[comparison->matches[STAL_SIDE_CANDIDATE][id]], trace);
}

void
stal_flame_graph_free (StalFlameGraph *self)
{
  g_clear_pointer (&self->classes, stal_flame_classes_free);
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

double
stal_flame_graph_get_height (const StalFlameGraph *self)
{
  return STAL_LEGEND_HEIGHT + (double) stal_flame_layout_get_n_rows (&self->layout) * ROW_HEIGHT +
         MARGIN;
}

static StalRect
get_frame_rect (const StalFlameGraph *self, const StalFlameFrame *frame, gsize row)
{
  double full_width = self->width - 2 * MARGIN;
  double width = (frame->right - frame->left) * full_width;

  /* A gap tells neighbours apart, where there is room for one. */
  return (StalRect){ MARGIN + frame->left * full_width,
                     STAL_LEGEND_HEIGHT + (double) row * ROW_HEIGHT - self->scroll_y,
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
      return stal_flame_changes_get_color (palette, &weights);
    }
  if (node->function == STAL_NONE)
    return palette->line;
  StalColor color =
      self->classes
          ? stal_palette_get_bar (palette,
                                  palette->classes[stal_flame_classes_get (
                                      self->classes, (StalNodeId) (node - self->tree->nodes.data))],
                                  0)
          : stal_palette_get_frame (palette, profile->trace, profile->categories, node->function);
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

/* Takes the right end of @box: for the change, or where room is short for its sign alone. */
static void
paint_change (const StalFlameGraph *self, StalCanvas *canvas, const StalNode *node, StalRect *box,
              StalColor color)
{
  StalPathWeights weights = weigh (self, node);
  gint64 change = stal_comparison_get_change (weights.total);
  StalFigure figure = stal_comparison_format_change (self->comparison, weights.total);
  const char *text = figure.text;

  if (change == 0 || box->width < LEAST_WIDTH_FOR_SIGN)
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
  double used = stal_canvas_draw_text (canvas, get_name (self, node, FALSE), box, 0,
                                       STAL_FONT_REGULAR, color);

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
  /* The callers of the zoomed frame are wider than they look, so they step back. */
  gboolean is_context = row < self->tree->nodes.data[self->layout.zoom].depth;

  stal_canvas_fill (canvas, rect,
                    is_context ? stal_color_mix (color, palette->background, 0.6) : color);
  if (palette->outline && rect.width >= LEAST_LABEL_WIDTH)
    stal_canvas_outline (canvas, rect, 1, palette->outline);
  if (rect.width >= LEAST_LABEL_WIDTH)
    paint_label (self, canvas, node, rect, is_context ? palette->quiet_text : palette->text);
}

void
stal_flame_graph_paint (const StalFlameGraph *self, StalCanvas *canvas)
{
  const StalFlameLayout *layout = &self->layout;
  gsize end_row = MIN (stal_flame_layout_get_n_rows (layout),
                       (gsize) ((self->scroll_y + canvas->height) / ROW_HEIGHT) + 1);
  StalRect legend = { MARGIN, 0, self->width - 2 * MARGIN - self->legend_margin,
                      STAL_LEGEND_HEIGHT };
  StalRect selection;

  if (self->paths)
    stal_flame_changes_paint_legend (canvas, &legend);
  else if (self->classes)
    stal_flame_classes_paint_legend (canvas, &legend);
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
      canvas, (StalRect){ 0, STAL_LEGEND_HEIGHT - 1, canvas->width, canvas->height });
  for (gsize row = (gsize) (self->scroll_y / ROW_HEIGHT); row < end_row; row++)
    for (gsize i = layout->row_starts.data[row]; i < layout->row_starts.data[row + 1]; i++)
      paint_frame (self, canvas, &layout->frames.data[i], row);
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

StalNodeId
stal_flame_graph_pick (const StalFlameGraph *self, double x, double y)
{
  if (y < STAL_LEGEND_HEIGHT)
    return STAL_NONE;
  gsize row = (gsize) ((y - STAL_LEGEND_HEIGHT + self->scroll_y) / ROW_HEIGHT);
  const StalFlameFrame *frame =
      stal_flame_layout_pick (&self->layout, row, (x - MARGIN) / (self->width - 2 * MARGIN));

  return frame ? frame->node : STAL_NONE;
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
      const char *library = stal_trace_get_binary_name (profile->trace, node->function);
      g_string_append_c (text, '\n');
      stal_text_append_printable (text, library);
      g_string_append_printf (text, "%s%s", *library ? " · " : "",
                              stal_category_get_title (profile->categories[node->function]));
    }
  g_string_append_c (text, '\n');
  if (self->paths)
    stal_flame_changes_describe (self->comparison, &weights, text);
  else
    g_string_append_printf (text, _ ("Total %s (%s), self %s (%s)"),
                            stal_measure_format (profile->measure, node->weight.total).text,
                            stal_format_percent ((double) node->weight.total, whole).text,
                            stal_measure_format (profile->measure, node->weight.self).text,
                            stal_format_percent ((double) node->weight.self, whole).text);
  if (self->classes)
    stal_flame_classes_describe (self->classes, id, text);
  return g_string_free (text, FALSE);
}
