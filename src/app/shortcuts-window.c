#include "app/shortcuts-window.h"

#include "app/resources.h"
#include "app/shortcuts.h"
#include "base/i18n.h"

#define WIDTH 600
#define MOST_HEIGHT 760
#define HEIGHT_SHARE 0.88

struct _StalShortcutsWindow
{
  AdwWindow parent_instance;
  GtkSearchEntry *entry;
  GtkStack *views;
  GtkBox *groups;
};

G_DEFINE_FINAL_TYPE (StalShortcutsWindow, stal_shortcuts_window, ADW_TYPE_WINDOW)

/* The names of the keys, as the user's language has them. */
static GStrv
dup_key_labels (const StalShortcut *shortcut)
{
  GStrv keys = g_strsplit (shortcut->keys, "|", -1);

  for (GStrv key = keys; *key; key++)
    {
      guint value;
      GdkModifierType modifiers;
      gtk_accelerator_parse (*key, &value, &modifiers);
      g_free (*key);
      *key = gtk_accelerator_get_label (value, modifiers);
    }
  return keys;
}

/* NULL unless @wanted, which is case-folded, is in its heading, title, gesture or keys. */
static GtkWidget *
new_row (const StalShortcut *shortcut, const char *heading, const char *wanted)
{
  g_auto (GStrv) keys = dup_key_labels (shortcut);
  g_autofree char *all_keys = g_strjoinv (", ", keys);
  const char *gesture = shortcut->gesture ? _ (shortcut->gesture) : "";
  g_autofree char *text = g_strjoin ("\n", heading, _ (shortcut->title), gesture, all_keys, NULL);
  g_autofree char *folded = g_utf8_casefold (text, -1);

  if (!strstr (folded, wanted))
    return NULL;
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title",
                                 _ (shortcut->title), "subtitle", gesture, NULL);
  GtkWidget *caps = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  for (GStrv key = keys; *key; key++)
    {
      GtkWidget *cap =
          g_object_new (GTK_TYPE_LABEL, "label", *key, "valign", GTK_ALIGN_CENTER, NULL);
      gtk_widget_add_css_class (cap, "key");
      gtk_box_append (GTK_BOX (caps), cap);
    }
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), caps);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  all_keys, -1);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY);
  return row;
}

static void
fill (StalShortcutsWindow *self)
{
  g_autofree char *wanted =
      g_utf8_casefold (gtk_editable_get_text (GTK_EDITABLE (self->entry)), -1);
  GtkWidget *groups = GTK_WIDGET (self->groups);
  const char *heading = "";
  GtkWidget *group = NULL;

  while (gtk_widget_get_first_child (groups))
    gtk_box_remove (self->groups, gtk_widget_get_first_child (groups));
  for (const StalShortcut *shortcut = stal_shortcuts; shortcut->title; shortcut++)
    {
      if (shortcut->scope == STAL_KEYS_HEADING)
        {
          heading = _ (shortcut->title);
          group = NULL;
          continue;
        }
      GtkWidget *row = new_row (shortcut, heading, wanted);
      if (row && !group)
        {
          group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", heading, NULL);
          gtk_box_append (self->groups, group);
        }
      if (row)
        adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
    }
  gtk_stack_set_visible_child_name (self->views,
                                    gtk_widget_get_first_child (groups) ? "list" : "empty");
}

static void
stal_shortcuts_window_class_init (StalShortcutsWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, STAL_RESOURCE ("shortcuts-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, StalShortcutsWindow, entry);
  gtk_widget_class_bind_template_child (widget_class, StalShortcutsWindow, views);
  gtk_widget_class_bind_template_child (widget_class, StalShortcutsWindow, groups);
  gtk_widget_class_bind_template_callback (widget_class, fill);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
stal_shortcuts_window_init (StalShortcutsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_entry_set_key_capture_widget (self->entry, GTK_WIDGET (self));
  fill (self);
}

void
stal_shortcuts_window_show (GtkWindow *parent)
{
  int height =
      parent ? (int) (gtk_widget_get_height (GTK_WIDGET (parent)) * HEIGHT_SHARE) : MOST_HEIGHT;
  StalShortcutsWindow *self =
      g_object_new (STAL_TYPE_SHORTCUTS_WINDOW, "transient-for", parent, "default-width", WIDTH,
                    "default-height", MIN (height, MOST_HEIGHT), NULL);

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_window_present (GTK_WINDOW (self));
}
