#include "app/hotspots/card.h"

#include "app/hotspots/note-list.h"
#include "app/query.h"
#include "app/resources.h"
#include "app/settings.h"
#include "app/theme.h"
#include "app/widgets/legend-markup.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "render/palette.h"
#include "view/hotspots/table.h"

/* The legend of a hotspot's bar */

/* A part below a hundredth cannot be seen in the bar. */
static gboolean
is_shown (const StalHotspot *hotspot, StalCost cost)
{
  return hotspot->costs[cost] > hotspot->total / 100;
}

static void
append_entry (GString *markup, StalCost cost, const char *figure)
{
  stal_legend_markup_append (markup, "■", stal_palette_get_cost (stal_theme_get_palette (), cost),
                             stal_cost_get_title (cost), figure);
}

/* Lists in @label the costs that occur in @report. */
void
stal_cost_legend_fill (GtkLabel *label, const StalHotspots *report)
{
  g_autoptr (GString) markup = g_string_new (NULL);

  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    STAL_ARRAY_FOREACH (hotspot, &report->ranked)
      if (is_shown (hotspot, cost))
        {
          append_entry (markup, cost, NULL);
          break;
        }
  gtk_label_set_markup (label, markup->str);
}

static void
fill_shares (GtkLabel *label, const StalHotspot *hotspot)
{
  g_autoptr (GString) markup = g_string_new (NULL);

  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    if (is_shown (hotspot, cost))
      append_entry (
          markup, cost,
          stal_format_percent ((double) hotspot->costs[cost], (double) hotspot->total).text);
  gtk_label_set_markup (label, markup->str);
}

/* The card */

struct _StalHotspotCard
{
  AdwBin parent_instance;
  GtkLabel *name;
  GtkLabel *verdict;
  GtkLabel *gain;
  GtkDrawingArea *bar;
  GtkLabel *legend;
  GtkGrid *evidence;
  GtkBox *notes;
  GtkGrid *fixes;
  GtkBox *lines; /* a button for each, which holds its title and its text */
  StalHotspot hotspot;
  StalMeasureId measure;  /* that holds most of it */
  StalDocument *document; /* held by the page */
  StalQuery *quoting;
};

G_DEFINE_FINAL_TYPE (StalHotspotCard, stal_hotspot_card, ADW_TYPE_BIN)

static void
draw_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const StalHotspot *hotspot = data;
  double left = 0;

  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    if (hotspot->costs[cost] > 0)
      {
        StalColor color = stal_palette_get_cost (stal_theme_get_palette (), cost);
        double part = (double) hotspot->costs[cost] / (double) hotspot->total * (width + 1);
        cairo_set_source_rgb (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                              (color & 0xff) / 255.0);
        cairo_rectangle (cr, (int) left, 0, MAX ((int) (left + part) - (int) left - 1, 1), height);
        cairo_fill (cr);
        left += part;
      }
}

/* Takes @sentences. */
static void
fill_bullets (GtkGrid *grid, GStrv sentences)
{
  int row = 0;

  for (; sentences[row]; row++)
    {
      if (!gtk_grid_get_child_at (grid, 0, row))
        {
          gtk_grid_attach (grid, g_object_new (GTK_TYPE_LABEL, "label", "•", "yalign", 0.0, NULL),
                           0, row, 1, 1);
          gtk_grid_attach (grid, stal_sentence_label_new (), 1, row, 1, 1);
        }
      gtk_label_set_label (GTK_LABEL (gtk_grid_get_child_at (grid, 1, row)), sentences[row]);
    }
  while (gtk_grid_get_child_at (grid, 0, row))
    gtk_grid_remove_row (grid, row);
  g_strfreev (sentences);
}

static void
show_heading (StalHotspotCard *self, const StalHotspot *hotspot, const StalHotspots *report)
{
  g_autoptr (GString) name = g_string_new (NULL);

  stal_hotspot_append_name (hotspot, report, FALSE, name);
  g_autofree char *printable = stal_text_dup_printable (name->str);
  g_autofree char *shortened =
      stal_text_dup_shortened (printable, STAL_MAX_HOTSPOT_NAME_CHARACTERS);
  g_autofree char *verdict = g_markup_printf_escaped (
      "<span color='#%06x' alpha='100%%'>●</span> <b>%s</b> · %s",
      stal_theme_get_palette ()->classes[hotspot->class] & 0xffffff,
      stal_hotspot_get_title (hotspot), stal_confidence_get_title (hotspot->confidence));
  gtk_label_set_label (self->name, shortened);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), shortened);
  gtk_label_set_markup (self->verdict, verdict);
}

/* The card's lines, whose text is read on a worker */

typedef struct
{
  StalHotLine lines[STAL_MAX_HOT_LINES];
  guint n_lines;
  GStrv folders;
  char *recording;
  char *texts[STAL_MAX_HOT_LINES];
} Quotes;

static void
free_quotes (gpointer data)
{
  g_autofree Quotes *quotes = data;

  g_strfreev (quotes->folders);
  g_free (quotes->recording);
  for (guint i = 0; i < quotes->n_lines; i++)
    g_free (quotes->texts[i]);
}

static gpointer
ask_for_quotes (GtkWidget *owner)
{
  StalHotspotCard *self = STAL_HOTSPOT_CARD (owner);
  Quotes quotes = { .n_lines = self->hotspot.n_lines,
                    .folders = stal_settings_dup_source_folders (),
                    .recording = stal_document_dup_path (self->document) };

  for (guint i = 0; i < quotes.n_lines; i++)
    quotes.lines[i] = self->hotspot.lines[i];
  return g_memdup2 (&quotes, sizeof quotes);
}

static gpointer
read_quotes (const StalJob *job)
{
  const Quotes *wanted = job->input;
  Quotes quotes = { .n_lines = wanted->n_lines };

  for (guint i = 0; i < quotes.n_lines; i++)
    {
      quotes.lines[i] = wanted->lines[i];
      quotes.texts[i] =
          stal_source_line_dup_quote (stal_hot_line_get_place (&wanted->lines[i], job->trace),
                                      (const char *const *) wanted->folders, wanted->recording);
    }
  return g_memdup2 (&quotes, sizeof quotes);
}

static void
set_quote (GtkWidget *button, const char *text)
{
  GtkWidget *label = gtk_widget_get_last_child (gtk_button_get_child (GTK_BUTTON (button)));

  gtk_label_set_label (GTK_LABEL (label), text ? text : "");
  gtk_widget_set_visible (label, text != NULL);
  gtk_widget_set_tooltip_text (label, text);
}

static gboolean
is_same_line (const StalHotLine *a, const StalHotLine *b)
{
  return a->line == b->line && a->number == b->number;
}

static void
show_quotes (GtkWidget *owner, gpointer result)
{
  StalHotspotCard *self = STAL_HOTSPOT_CARD (owner);
  const Quotes *quotes = result;
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->lines));

  for (guint i = 0; i < quotes->n_lines; i++, button = gtk_widget_get_next_sibling (button))
    if (is_same_line (&quotes->lines[i], &self->hotspot.lines[i]))
      set_quote (button, quotes->texts[i]);
  free_quotes (result);
}

static void
read_lines_again (StalHotspotCard *self)
{
  stal_query_invalidate (self->quoting);
}

/* Source then weighs the line as the card does. */
static void
choose_measure (StalHotspotCard *self)
{
  if (self->measure != STAL_NONE)
    gtk_widget_activate_action (
        GTK_WIDGET (self), "win.measure", "s",
        stal_document_get_trace (self->document)->measures.data[self->measure].name);
}

static GtkWidget *
new_line_button (StalHotspotCard *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", box, "visible", FALSE, NULL);

  for (int i = 0; i < 2; i++)
    gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                                 PANGO_ELLIPSIZE_END, NULL));
  gtk_widget_add_css_class (gtk_widget_get_last_child (box), "monospace");
  gtk_widget_add_css_class (button, "hot-line");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (choose_measure), self);
  return button;
}

/* A line that the @last hotspot had too keeps its text, so that a drag does not make it flicker. */
static void
show_lines (StalHotspotCard *self, const StalHotspot *last, const StalTrace *trace)
{
  const StalHotspot *hotspot = &self->hotspot;
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->lines));

  for (guint i = 0; button; i++, button = gtk_widget_get_next_sibling (button))
    {
      const StalHotLine *hot = &hotspot->lines[i];
      gtk_widget_set_visible (button, i < hotspot->n_lines);
      if (i >= hotspot->n_lines)
        continue;
      g_autofree char *title = stal_hot_line_dup_title (hot, hotspot, trace);
      gtk_label_set_label (
          GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (GTK_BUTTON (button)))),
          title);
      gtk_widget_set_tooltip_text (button, title);
      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                      -1);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(uu)", hot->function, hot->line);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.follow-line");
      if (i >= last->n_lines || !is_same_line (&last->lines[i], hot))
        {
          set_quote (button, NULL);
          read_lines_again (self);
        }
    }
  gtk_widget_set_visible (GTK_WIDGET (self->lines), hotspot->n_lines > 0);
}

void
stal_hotspot_card_attach (StalHotspotCard *self, StalDocument *document)
{
  static const StalQuerySpec query = { 0,           read_quotes,    free_quotes,
                                       show_quotes, ask_for_quotes, free_quotes };

  self->document = document;
  self->quoting = stal_query_attach (GTK_WIDGET (self), document, &query);
  /* A source folder may have been chosen on another page. */
  g_signal_connect (self, "map", G_CALLBACK (read_lines_again), NULL);
}

void
stal_hotspot_card_show (StalHotspotCard *self, const StalHotspot *hotspot,
                        const StalHotspots *report, StalRecorder recorder)
{
  g_autofree char *gain = stal_hotspot_dup_gain (hotspot, report);
  g_auto (StalNotes) notes = stal_hotspot_list_notes (hotspot, report, recorder);
  StalHotspot last = self->hotspot;

  self->hotspot = *hotspot;
  self->measure = stal_hotspot_get_measure (hotspot, report);
  show_lines (self, &last, report->trace);
  show_heading (self, hotspot, report);
  gtk_label_set_label (self->gain, gain ? gain : "");
  gtk_widget_set_visible (GTK_WIDGET (self->gain), gain != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->bar));
  fill_shares (self->legend, hotspot);
  fill_bullets (self->evidence, stal_hotspot_dup_evidence (hotspot, report));
  stal_note_list_fill (self->notes, &notes);
  fill_bullets (self->fixes, stal_hotspot_dup_fixes (hotspot, report));
}

static void
stal_hotspot_card_class_init (StalHotspotCardClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("hotspot-card.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, name);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, verdict);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, gain);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, bar);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, legend);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, evidence);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, notes);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, fixes);
  gtk_widget_class_bind_template_child (widget_class, StalHotspotCard, lines);
}

static void
stal_hotspot_card_init (StalHotspotCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->bar, draw_bar, &self->hotspot, NULL);
  for (guint i = 0; i < STAL_MAX_HOT_LINES; i++)
    gtk_box_append (self->lines, new_line_button (self));
}
