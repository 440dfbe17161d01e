#include "app/widgets/menu.h"

#include "app/compat.h"
#include "app/shortcuts.h"
#include "app/widgets/text-zoom.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#define MAX_SUBJECT_CHARACTERS 44
#define WINDOW_MARGIN 6

void
stal_menu_append (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

void
stal_menu_append_about (GMenu *menu, const char *format, const char *subject, const char *action,
                        GVariant *target)
{
  g_autofree char *shortened = stal_text_dup_shortened (subject, MAX_SUBJECT_CHARACTERS);
  g_autoptr (GString) escaped = g_string_new (NULL);

  stal_text_append_printable (escaped, shortened);
  /* In a menu, one underscore marks a mnemonic. */
  g_string_replace (escaped, "_", "__", 0);
  g_autofree char *label = g_strdup_printf (format, escaped->str);
  stal_menu_append (menu, label, action, target);
}

GMenu *
stal_menu_add_section (GMenu *menu)
{
  GMenu *section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  g_object_unref (section);
  return section;
}

void
stal_menu_append_range (GMenu *menu, StalRange range)
{
  if (range.end <= range.start)
    return;
  stal_menu_append (menu, _ ("Set _Range"), "win.range",
                    g_variant_new ("(xx)", range.start, range.end));
  stal_menu_append (menu, _ ("Set Range and _Zoom"), "win.range-and-zoom",
                    g_variant_new ("(xx)", range.start, range.end));
}

void
stal_menu_append_copy_name (GMenu *menu, const char *name)
{
  stal_menu_append (menu, _ ("_Copy Name"), "win.copy-text", g_variant_new_string (name));
}

void
stal_menu_give_to_button (GMenu *menu, GtkMenuButton *button)
{
  stal_compat_free_sections_with (G_MENU_MODEL (menu));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

/* Context menus */

typedef struct
{
  GtkWidget *widget;
  StalMenuFunc get_menu;
  gboolean on_control_click;
  GtkWidget *popover;
  graphene_point_t point;
  guint opening; /* the idle source that is to show the popover, or 0 */
} ContextMenu;

/* A closed popover stays until the next opens: its item is activated only after it has closed. */
static void
remove_popover (ContextMenu *self)
{
  g_clear_handle_id (&self->opening, g_source_remove);
  g_clear_pointer (&self->popover, gtk_widget_unparent);
}

/* GTK keeps a menu on the screen, but lets it hang out of the window. Where it fits neither below
 * nor above @point, it starts high enough to end at the window's lower edge. */
static void
place (ContextMenu *self, graphene_point_t point)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (self->widget));
  GtkWidget *contents = gtk_widget_get_first_child (self->popover);
  graphene_point_t in_window;
  int height;

  if (!gtk_widget_compute_point (self->widget, window, &point, &in_window) ||
      !gtk_widget_compute_point (window, gtk_widget_get_parent (self->popover), &in_window, &point))
    return;
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover),
                               &(GdkRectangle){ (int) point.x, (int) point.y, 1, 1 });
  gtk_widget_measure (contents, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
  int excess = (int) in_window.y + height + WINDOW_MARGIN - gtk_widget_get_height (window);
  if (excess > 0 && height <= in_window.y)
    gtk_popover_set_position (GTK_POPOVER (self->popover), GTK_POS_TOP);
  else if (excess > 0)
    gtk_popover_set_offset (GTK_POPOVER (self->popover), 0, -MIN (excess, (int) in_window.y));
}

static gboolean
show_popover (gpointer data)
{
  ContextMenu *self = data;

  self->opening = 0;
  place (self, self->point);
  gtk_popover_popup (GTK_POPOVER (self->popover));
  return G_SOURCE_REMOVE;
}

static gboolean
open_at (ContextMenu *self, graphene_point_t point)
{
  g_autoptr (GMenuModel) menu = self->get_menu (self->widget, &point);

  if (!menu)
    return FALSE;
  remove_popover (self);
  stal_compat_free_sections_with (menu);
  self->popover = gtk_popover_menu_new_from_model (menu);
  /* GTK 4.8 misplaces the popover of a widget that is scaled. */
  GtkWidget *zoom = gtk_widget_get_ancestor (self->widget, STAL_TYPE_TEXT_ZOOM);
  gtk_widget_set_parent (self->popover,
                         zoom && stal_text_zoom_get_factor (zoom) != 1 ? zoom : self->widget);
  gtk_widget_set_halign (self->popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->popover), FALSE);
  /* GTK adds the titles of sections in a high idle, and only then is the menu's height known. */
  self->point = point;
  self->opening = g_idle_add_full (G_PRIORITY_HIGH_IDLE + 1, show_popover, self, NULL);
  return TRUE;
}

static void
on_pressed (GtkGesture *gesture, int n_presses, double x, double y, ContextMenu *self)
{
  GdkEvent *event = gtk_gesture_get_last_event (gesture, NULL);
  gboolean is_control_click =
      event && self->on_control_click && gdk_event_get_modifier_state (event) & GDK_CONTROL_MASK;

  if (event && (is_control_click || gdk_event_triggers_context_menu (event)) &&
      open_at (self, GRAPHENE_POINT_INIT ((float) x, (float) y)))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean
on_key (GtkWidget *widget, GVariant *arguments, gpointer self)
{
  return open_at (self, GRAPHENE_POINT_INIT (-1, -1));
}

void
stal_context_menu_attach (GtkWidget *widget, StalMenuFunc get_menu, gboolean on_control_click)
{
  ContextMenu *self =
      g_memdup2 (&(ContextMenu){ widget, get_menu, on_control_click }, sizeof *self);
  GtkGesture *click = gtk_gesture_click_new ();

  g_object_set_data_full (G_OBJECT (widget), "context-menu", self, g_free);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect (click, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  stal_shortcuts_attach (widget, GTK_SHORTCUT_SCOPE_LOCAL, "context-menu",
                         gtk_callback_action_new (on_key, self, NULL));
  g_signal_connect_swapped (widget, "unrealize", G_CALLBACK (remove_popover), self);
}
