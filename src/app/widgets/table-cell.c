#include "app/widgets/table-cell.h"

#include "app/theme.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/palette.h"
#include "view/hotspots/table.h"

#include <adwaita.h>

#define HEIGHT 20
#define EXPANDER_WIDTH 18
#define MARK_SIZE 9
#define BAR_HEIGHT 12
#define MOST_INDENT 14
#define ROOM_FOR_NAME 240
#define NOTE_GAP 8
#define LEAST_NAME_WIDTH 90
#define MAX_CHARACTERS 1200

struct _StalTableCell
{
  GtkWidget parent_instance;
  const StalCellSource *source;
  guint column;
  GtkListItem *item;
  char *text;
  const char *short_name; /* drawn in place of a function's whole name, or NULL */
  gboolean is_match;
  const char *note;    /* says that the frame is inlined; or NULL */
  PangoLayout *layout; /* made when first drawn */
  StalRowInfo info;
  StalColumnFlags flags;
};

G_DEFINE_FINAL_TYPE (StalTableCell, stal_table_cell, GTK_TYPE_WIDGET)

guint
stal_table_cell_get_row (StalTableCell *self)
{
  return gtk_list_item_get_position (self->item);
}

void
stal_function_marks_free (StalFunctionMarks *self)
{
  stal_trace_unref (self->trace);
  g_free (self->categories);
  g_free (self->matches);
  g_free (self);
}

static const StalTrace *
get_original (const StalTrace *trace)
{
  return trace->original ? trace->original : trace;
}

static const StalFunctionMarks *
get_marks (StalTableCell *self)
{
  const StalFunctionMarks *marks = self->source->marks;
  const StalTrace *trace = self->source->table->trace;

  /* A trace whose inlined frames are folded keeps its functions' ids. */
  return marks && get_original (marks->trace) == get_original (trace) &&
                 marks->trace->functions.len == trace->functions.len
             ? marks
             : NULL;
}

static void
update_function (StalTableCell *self, const StalValue *value)
{
  const StalTrace *trace = self->source->table->trace;
  const StalFunctionMarks *marks = get_marks (self);
  const StalFunction *function = self->info.function < trace->functions.len
                                     ? stal_trace_get_function (trace, self->info.function)
                                     : NULL;
  gboolean is_match = function && marks && marks->matches && marks->matches[self->info.function];
  gboolean is_shortened = function && value->type == STAL_VALUE_TEXT &&
                          g_strcmp0 (value->text, function->name) == 0 &&
                          !g_str_equal (function->short_name, function->name);
  const char *short_name = is_shortened ? function->short_name : NULL;
  const char *note = stal_inlining_get_title (self->info.inlining);

  if (is_match != self->is_match || short_name != self->short_name)
    g_clear_object (&self->layout);
  if (is_match != self->is_match || note != self->note)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    is_match ? _ ("Matches the search")
                                    : note   ? note
                                             : "",
                                    -1);
  self->note = note;
  self->is_match = is_match;
  self->short_name = short_name;
}

void
stal_table_cell_update (StalTableCell *self)
{
  const StalTable *table = self->source->table;
  guint row = stal_table_cell_get_row (self);

  if (!table || row >= table->n_rows || self->column >= table->n_columns)
    return;
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  StalValue value = stal_table_get_value (table, row, self->column, scratch);

  self->flags = table->columns[self->column].flags;
  StalRowInfo info = stal_table_get_info (table, row);
  if (info.is_muted != self->info.is_muted)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->info.is_muted = info.is_muted;
  if (self->flags & STAL_COLUMN_MAIN)
    {
      self->info = info;
      update_function (self, &value);
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
  /* Shares can change while the rounded figures stay. */
  if (self->flags & STAL_COLUMN_BAR)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  stal_value_append (&value, text);
  if (g_strcmp0 (text->str, self->text) == 0)
    return;
  g_free (self->text);
  self->text = stal_text_dup_shortened (text->str, MAX_CHARACTERS);
  g_clear_object (&self->layout);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, self->text,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A deep tree is indented less, so that its names stay in view. */
static float
get_indent (StalTableCell *self)
{
  float room = MAX ((float) gtk_widget_get_width (GTK_WIDGET (self)) - ROOM_FOR_NAME, 60);
  float step = CLAMP (room / (float) MAX (self->source->deepest, 1), 2, MOST_INDENT);

  return (float) (int) MIN ((float) self->info.depth * step, room);
}

gboolean
stal_table_cell_is_on_expander (StalTableCell *self, double x)
{
  return self->info.expander != STAL_EXPANDER_NONE && x >= get_indent (self) - 4 &&
         x < get_indent (self) + EXPANDER_WIDTH;
}

static GdkRGBA
to_rgba (StalColor color)
{
  return (GdkRGBA){ (float) (color >> 16 & 0xff) / 255, (float) (color >> 8 & 0xff) / 255,
                    (float) (color & 0xff) / 255, 1 };
}

static void
snapshot_expander (StalTableCell *self, GtkSnapshot *out, const GdkRGBA *color)
{
  const char *name =
      self->info.expander == STAL_EXPANDER_EXPANDED ? "pan-down-symbolic" : "pan-end-symbolic";
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (GTK_WIDGET (self)));
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      theme, name, NULL, 16, gtk_widget_get_scale_factor (GTK_WIDGET (self)), GTK_TEXT_DIR_LTR, 0);

  gtk_snapshot_save (out);
  gtk_snapshot_translate (out, &GRAPHENE_POINT_INIT (get_indent (self), (HEIGHT - 16) / 2.0f));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), out, 16, 16, color, 1);
  gtk_snapshot_restore (out);
}

/* Returns where the text starts. */
static float
snapshot_decorations (StalTableCell *self, GtkSnapshot *out, const StalPalette *palette)
{
  const StalTable *table = self->source->table;
  GdkRGBA quiet = to_rgba (palette->quiet_text);
  float x = table->class->is_tree ? get_indent (self) + EXPANDER_WIDTH : 0;

  if (self->info.expander != STAL_EXPANDER_NONE)
    snapshot_expander (self, out, &quiet);
  if (self->info.function >= table->trace->functions.len)
    return x;
  const StalFunctionMarks *marks = get_marks (self);
  GdkRGBA mark = to_rgba (
      palette->categories[marks ? marks->categories[self->info.function]
                                : stal_trace_get_function (table->trace, self->info.function)
                                      ->category]);
  gtk_snapshot_append_color (
      out, &mark, &GRAPHENE_RECT_INIT (x, (HEIGHT - MARK_SIZE + 1) / 2.0f, MARK_SIZE, MARK_SIZE));
  return x + MARK_SIZE + 6;
}

static StalColor
get_part_color (const StalBarPart *part, const StalPalette *palette)
{
  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    if (part->state == stal_cost_get_bar_state (cost))
      return stal_palette_get_cost (palette, cost);
  return stal_palette_get_state (palette, part->state);
}

static void
snapshot_bar (StalTableCell *self, GtkSnapshot *out, const StalPalette *palette)
{
  const StalTable *table = self->source->table;
  guint row = stal_table_cell_get_row (self);

  if (row >= table->n_rows || self->column >= table->n_columns)
    return;
  g_autoptr (GString) scratch = g_string_new (NULL);
  StalValue bar = stal_table_get_value (table, row, self->column, scratch);
  /* Each part gets a pixel on top of its share, so that none disappears. */
  double room = MAX (gtk_widget_get_width (GTK_WIDGET (self)) - (int) bar.n_parts, 0);
  gint64 sum = 0;
  int left = 0;

  for (guint i = 0; i < bar.n_parts; i++)
    {
      sum += bar.parts[i].time;
      int right = (int) ((double) sum / (double) bar.number * room) + (int) i + 1;
      GdkRGBA color = to_rgba (get_part_color (&bar.parts[i], palette));
      gtk_snapshot_append_color (out, &color,
                                 &GRAPHENE_RECT_INIT ((float) left, (HEIGHT - BAR_HEIGHT) / 2.0f,
                                                      (float) (right - left), BAR_HEIGHT));
      left = right;
    }
}

/* GTK snapshots rows that are far out of sight too, and shaping their text would be most of the
 * work. */
static gboolean
is_in_sight (GtkWidget *widget)
{
  GtkWidget *list = gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_VIEW);
  graphene_point_t corner;

  return !list || !gtk_widget_compute_point (widget, list, &GRAPHENE_POINT_INIT (0, 0), &corner) ||
         (corner.y > -2 * HEIGHT && corner.y < (float) gtk_widget_get_height (list));
}

static PangoLayout *
create_layout (StalTableCell *self)
{
  g_autoptr (GString) short_name = g_string_new (NULL);

  if (self->short_name)
    stal_value_append (&(StalValue){ STAL_VALUE_TEXT, .text = self->short_name }, short_name);
  g_autofree char *text =
      stal_text_dup_shortened (self->short_name ? short_name->str : self->text, MAX_CHARACTERS);
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);

  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, self->flags & STAL_COLUMN_PLACE ? PANGO_ELLIPSIZE_MIDDLE
                                                                      : PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (layout, self->flags & STAL_COLUMN_NUMERIC ? PANGO_ALIGN_RIGHT
                                                                        : PANGO_ALIGN_LEFT);
  if (self->is_match)
    {
      g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
      pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
      pango_layout_set_attributes (layout, attributes);
    }
  return layout;
}

static PangoLayout *
create_note_layout (StalTableCell *self)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), self->note);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_scale_new (PANGO_SCALE_SMALL));
  pango_layout_set_attributes (layout, attributes);
  return layout;
}

/* Draws the note after the name, or at the cell's end. Returns the width left for the name. */
static int
snapshot_note (StalTableCell *self, GtkSnapshot *out, float x, int room)
{
  g_autoptr (PangoLayout) layout = create_note_layout (self);
  GdkRGBA color = to_rgba (stal_theme_get_palette ()->quiet_text);
  int width, height, name_width;

  pango_layout_get_pixel_size (layout, &width, &height);
  pango_layout_set_width (self->layout, -1);
  pango_layout_get_pixel_size (self->layout, &name_width, NULL);
  room = MAX (room - width - NOTE_GAP, MIN (room, MIN (name_width, LEAST_NAME_WIDTH)));
  gtk_snapshot_push_clip (
      out, &GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (GTK_WIDGET (self)), HEIGHT));
  gtk_snapshot_save (out);
  gtk_snapshot_translate (out,
                          &GRAPHENE_POINT_INIT (x + (float) (MIN (name_width, room) + NOTE_GAP),
                                                (float) ((HEIGHT - height + 3) >> 1)));
  gtk_snapshot_append_layout (out, layout, &color);
  gtk_snapshot_restore (out);
  gtk_snapshot_pop (out);
  return room;
}

static void
snapshot (GtkWidget *widget, GtkSnapshot *out)
{
  StalTableCell *self = STAL_TABLE_CELL (widget);
  const StalPalette *palette = stal_theme_get_palette ();

  if (!self->text || !self->source->table || !is_in_sight (widget))
    return;
  if (self->flags & STAL_COLUMN_BAR)
    {
      snapshot_bar (self, out, palette);
      return;
    }
  float x = self->flags & STAL_COLUMN_MAIN ? snapshot_decorations (self, out, palette) : 0;
  gboolean is_quiet = self->flags & STAL_COLUMN_QUIET || self->info.is_muted;
  GdkRGBA color = to_rgba (is_quiet ? palette->quiet_text : palette->text);
  int width;
  int height;

  if (!self->layout)
    self->layout = create_layout (self);
  int room = gtk_widget_get_width (widget) - (int) x;
  if (self->note)
    room = snapshot_note (self, out, x, room);
  pango_layout_set_width (self->layout, MAX (room, 1) * PANGO_SCALE);
  pango_layout_get_pixel_size (self->layout, &width, &height);
  if (self->is_match)
    {
      GdkRGBA tint = to_rgba (palette->mark);
      tint.alpha = 0.25f;
      gtk_snapshot_append_color (out, &tint,
                                 &GRAPHENE_RECT_INIT (x - 3, 1, (float) width + 6, HEIGHT - 2));
    }
  gtk_snapshot_translate (out, &GRAPHENE_POINT_INIT (x, (float) ((HEIGHT - height + 1) >> 1)));
  gtk_snapshot_append_layout (out, self->layout, &color);
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural = HEIGHT;
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  StalTableCell *self = STAL_TABLE_CELL (widget);

  gtk_tooltip_set_text (tooltip, self->text);
  if (self->flags & STAL_COLUMN_BAR)
    return self->text && *self->text;
  return self->short_name || (self->layout && pango_layout_is_ellipsized (self->layout));
}

static void
finalize (GObject *object)
{
  g_free (STAL_TABLE_CELL (object)->text);
  g_clear_object (&STAL_TABLE_CELL (object)->layout);
  G_OBJECT_CLASS (stal_table_cell_parent_class)->finalize (object);
}

static void
stal_table_cell_class_init (StalTableCellClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = finalize;
  widget_class->snapshot = snapshot;
  widget_class->measure = measure;
  widget_class->query_tooltip = query_tooltip;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
stal_table_cell_init (StalTableCell *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

GtkWidget *
stal_table_cell_new (const StalCellSource *source, guint column, GtkListItem *item)
{
  StalTableCell *self = g_object_new (STAL_TYPE_TABLE_CELL, NULL);

  self->source = source;
  self->column = column;
  self->item = item;
  if (source->table && source->table->columns[column].flags & STAL_COLUMN_NUMERIC)
    gtk_widget_add_css_class (GTK_WIDGET (self), "numeric");
  return GTK_WIDGET (self);
}
