#include "app/shortcuts.h"

#include "app/resources.h"
#include "base/i18n.h"

#define WIDTH 600
#define MOST_HEIGHT 760
#define HEIGHT_SHARE 0.88

typedef enum
{
  STAL_KEYS_HEADING, /* no keys, but the title of the rows that follow */
  STAL_KEYS_GLOBAL,  /* an accelerator of the application, which comes before any widget */
  STAL_KEYS_PLAIN,   /* works in all of an open trace, unless the focused widget takes the key */
  STAL_KEYS_LOCAL,   /* a widget handles it; if it has a name, by asking for its trigger */
} StalKeyScope;

typedef struct
{
  StalKeyScope scope;
  const char *title; /* untranslated, like the gesture */
  const char *keys;  /* accelerators, separated by "|" */
  const char *name;  /* the action, where there is one */
  const char *gesture;
} StalShortcut;

/* Ends with a row without a title. */
static const StalShortcut shortcuts[] = {
  { STAL_KEYS_HEADING, N_ ("General") },
  { STAL_KEYS_GLOBAL, N_ ("New Window"), "<Control>n", "app.new-window" },
  { STAL_KEYS_GLOBAL, N_ ("Open files"), "<Control>o", "win.open" },
  { STAL_KEYS_GLOBAL, N_ ("Open a bundle or folder"), "<Control><Shift>o", "win.open-folder" },
  { STAL_KEYS_LOCAL, N_ ("Open from the clipboard"), "<Control>v", "win.paste" },
  { STAL_KEYS_LOCAL, N_ ("Choose a run"), "F4", "runs" },
  { STAL_KEYS_LOCAL, N_ ("Show the warnings"), "F7", "warnings" },
  { STAL_KEYS_GLOBAL, N_ ("Trace Info"), "<Alt>Return", "win.trace-info" },
  { STAL_KEYS_GLOBAL, N_ ("Export this page"), "<Control>e", "win.export" },
  { STAL_KEYS_LOCAL, N_ ("Undo"), "<Control>z", "win.undo" },
  { STAL_KEYS_LOCAL, N_ ("Redo"), "<Control><Shift>z", "win.redo" },
  { STAL_KEYS_LOCAL, N_ ("Main Menu"), "F10" },
  { STAL_KEYS_GLOBAL, N_ ("Keyboard Shortcuts"), "<Control>question", "app.shortcuts" },
  { STAL_KEYS_GLOBAL, N_ ("Close the window"), "<Control>w", "window.close" },
  { STAL_KEYS_GLOBAL, N_ ("Quit"), "<Control>q", "app.quit" },

  { STAL_KEYS_HEADING, N_ ("Recording") },
  { STAL_KEYS_GLOBAL, N_ ("Record a Program"), "<Control>p", "win.record" },
  { STAL_KEYS_GLOBAL, N_ ("Stop the recording"), "<Shift>F6", "win.stop-recording" },
  { STAL_KEYS_GLOBAL, N_ ("Run Again"), "F6", "win.run-again" },

  { STAL_KEYS_HEADING, N_ ("Saved Views") },
  { STAL_KEYS_GLOBAL, N_ ("Save View"), "<Control>s", "win.save-view" },
  { STAL_KEYS_GLOBAL, N_ ("Open View"), "<Control>l", "win.open-view" },
  { STAL_KEYS_GLOBAL, N_ ("Reset View"), "<Control><Shift>r", "win.reset-view" },
  { STAL_KEYS_GLOBAL, N_ ("Reload the trace"), "<Control>r|F5", "win.reload" },

  { STAL_KEYS_HEADING, N_ ("Moving Around") },
  { STAL_KEYS_LOCAL, N_ ("Go to the timeline"), "<Alt>0", "timeline" },
  { STAL_KEYS_LOCAL, N_ ("Go to a tab, by its number from 1 to 8"), "<Alt>1" },
  { STAL_KEYS_GLOBAL, N_ ("Show or hide the inspector"), "F9", "win.inspector" },
  { STAL_KEYS_PLAIN, N_ ("Go back from a link to a task"), "<Alt>Left", "win.back" },
  { STAL_KEYS_LOCAL, N_ ("Go to the next or previous control"), "Tab|<Shift>Tab" },
  { STAL_KEYS_LOCAL, N_ ("Resize a pane with the arrow keys"), "F8", NULL,
    N_ ("Drag the divider") },
  { STAL_KEYS_LOCAL, N_ ("Open the menu of the selection"), "Menu|<Shift>F10", "context-menu",
    N_ ("Right-click") },

  { STAL_KEYS_HEADING, N_ ("Timeline") },
  { STAL_KEYS_PLAIN, N_ ("Zoom in"), "w|<Control>plus|<Control>equal", "win.zoom-in",
    N_ ("Ctrl-scroll or pinch") },
  { STAL_KEYS_PLAIN, N_ ("Zoom out"), "s|<Control>minus", "win.zoom-out",
    N_ ("Ctrl-scroll or pinch") },
  { STAL_KEYS_PLAIN, N_ ("Pan left"), "a", "win.pan-left",
    N_ ("Shift-scroll, or drag in the overview") },
  { STAL_KEYS_PLAIN, N_ ("Pan right"), "d", "win.pan-right",
    N_ ("Shift-scroll, or drag in the overview") },
  { STAL_KEYS_PLAIN, N_ ("Zoom to the range"), "z", "win.zoom-to-range",
    N_ ("Alt-drag or Shift-drag zooms to any span") },
  { STAL_KEYS_GLOBAL, N_ ("Zoom to fit"), "<Control>0", "win.zoom-to-fit" },
  { STAL_KEYS_PLAIN, N_ ("Next missed frame"), "m", "win.next-missed-frame" },
  { STAL_KEYS_PLAIN, N_ ("Previous missed frame"), "n", "win.previous-missed-frame" },

  { STAL_KEYS_HEADING, N_ ("Range") },
  { STAL_KEYS_PLAIN, N_ ("Set the range to the view"), "r", "win.range-to-view",
    N_ ("Drag to set any range") },
  { STAL_KEYS_PLAIN, N_ ("Start it at the pointer, or mid-view"), "i", "win.start-range-here",
    N_ ("Drag its edge") },
  { STAL_KEYS_PLAIN, N_ ("End it at the pointer, or mid-view"), "o", "win.end-range-here",
    N_ ("Drag its edge") },
  { STAL_KEYS_PLAIN, N_ ("Move the range earlier"), "<Shift>a", "win.move-range-left" },
  { STAL_KEYS_PLAIN, N_ ("Move the range later"), "<Shift>d", "win.move-range-right" },
  { STAL_KEYS_PLAIN, N_ ("Clear the range, then the selection"), "Escape", "win.widen" },

  { STAL_KEYS_HEADING, N_ ("Tracks") },
  { STAL_KEYS_LOCAL, N_ ("Select a track"), "Up|Down", NULL, N_ ("Click its name") },
  { STAL_KEYS_LOCAL, N_ ("Add a track to the selection"), "<Shift>Up|<Shift>Down", NULL,
    N_ ("Ctrl-click its name") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Step through its slices or samples with the arrow keys"), "Return", NULL,
    N_ ("Click one") },
  { STAL_KEYS_LOCAL, N_ ("Pin or unpin"), "p" },
  { STAL_KEYS_LOCAL, N_ ("Move a pinned track"), "<Alt>Up|<Alt>Down", NULL, N_ ("Drag its name") },
  { STAL_KEYS_PLAIN, N_ ("Show Hidden Tracks"), "<Shift>h", "win.show-hidden" },

  { STAL_KEYS_HEADING, N_ ("Tables and Trees") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand a whole subtree"), "<Shift>Left|<Shift>Right|asterisk",
    NULL, N_ ("Shift-click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Sort by the next column"), "greater", "sort-next",
    N_ ("Click its title") },
  { STAL_KEYS_LOCAL, N_ ("Sort by the previous column"), "less", "sort-previous",
    N_ ("Click its title") },
  { STAL_KEYS_LOCAL, N_ ("Reverse the order"), "minus", "sort-reverse" },
  { STAL_KEYS_LOCAL, N_ ("Go to what the row stands for, or pin its task"), "Return", NULL,
    N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Copy the selection"), "<Control>c", "win.copy" },
  { STAL_KEYS_LOCAL, N_ ("Copy all rows"), "<Control><Shift>c", "win.copy-rows" },

  { STAL_KEYS_HEADING, N_ ("Call Tree") },
  { STAL_KEYS_GLOBAL, N_ ("Invert the call tree"), "<Control>i", "win.invert" },
  { STAL_KEYS_GLOBAL, N_ ("Hide system libraries"), "<Control>h", "win.hide-system" },
  { STAL_KEYS_GLOBAL, N_ ("Flatten recursion"), "<Control>u", "win.flatten-recursion" },
  { STAL_KEYS_GLOBAL, N_ ("Separate by thread"), "<Control>t", "win.by-thread" },
  { STAL_KEYS_GLOBAL, N_ ("Separate by state"), "<Control><Shift>t", "win.by-state" },

  { STAL_KEYS_HEADING, N_ ("Flame Graph") },
  { STAL_KEYS_LOCAL, N_ ("Move the selection"), "Left|Right|Up|Down" },
  { STAL_KEYS_LOCAL, N_ ("Zoom to the selection"), "Return", NULL, N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Zoom out"), "Escape" },

  { STAL_KEYS_HEADING, N_ ("Task Forest") },
  { STAL_KEYS_LOCAL, N_ ("Move the selection"), "Up|Down|Home|End" },
  { STAL_KEYS_LOCAL, N_ ("Collapse or expand"), "Left|Right", NULL, N_ ("Click the triangle") },
  { STAL_KEYS_LOCAL, N_ ("Open a fold, or pin the task"), "Return", NULL, N_ ("Double-click") },

  { STAL_KEYS_HEADING, N_ ("Source") },
  { STAL_KEYS_LOCAL, N_ ("Go into what the line calls"), "Return", "source.enter-heaviest",
    N_ ("Double-click its weight") },
  { STAL_KEYS_LOCAL, N_ ("Go back"), "<Alt>Left", "source.back" },
  { STAL_KEYS_LOCAL, N_ ("Go to the next line that has weight"), "F3", "source.next" },
  { STAL_KEYS_LOCAL, N_ ("Go to the previous line that has weight"), "<Shift>F3",
    "source.previous" },

  { STAL_KEYS_HEADING, N_ ("Frames") },
  { STAL_KEYS_LOCAL, N_ ("Show the frame in the timeline"), "Return", NULL, N_ ("Double-click") },
  { STAL_KEYS_LOCAL, N_ ("Set the range to the frame"), "r" },
  { STAL_KEYS_LOCAL, N_ ("Show the frame in the call tree"), "c" },

  { STAL_KEYS_HEADING, N_ ("Search") },
  { STAL_KEYS_GLOBAL, N_ ("Search"), "<Control>f", "win.find" },
  { STAL_KEYS_GLOBAL, N_ ("Next match"), "<Control>g", "win.find-next" },
  { STAL_KEYS_GLOBAL, N_ ("Previous match"), "<Control><Shift>g", "win.find-previous" },
  { STAL_KEYS_LOCAL, N_ ("Switch regular expressions on or off"), "<Alt>r" },
  { STAL_KEYS_LOCAL, N_ ("Keep only the matching stacks"), "<Control>Return" },
  { 0 },
};

void
stal_shortcuts_install_global (GtkApplication *application)
{
  for (const StalShortcut *row = shortcuts; row->title; row++)
    if (row->scope == STAL_KEYS_GLOBAL)
      {
        g_auto (GStrv) keys = g_strsplit (row->keys, "|", -1);
        gtk_application_set_accels_for_action (application, row->name, (const char *const *) keys);
      }
}

static void
add_keys (GtkShortcutController *controller, const StalShortcut *row, GtkShortcutAction *action)
{
  gtk_shortcut_controller_add_shortcut (
      controller, gtk_shortcut_new (gtk_shortcut_trigger_parse_string (row->keys), action));
}

void
stal_shortcuts_install_plain (GtkShortcutController *controller)
{
  for (const StalShortcut *row = shortcuts; row->title; row++)
    if (row->scope == STAL_KEYS_PLAIN)
      add_keys (controller, row, gtk_named_action_new (row->name));
}

void
stal_shortcuts_attach (GtkWidget *widget, GtkShortcutScope scope, const char *name,
                       GtkShortcutAction *action)
{
  const StalShortcut *row = shortcuts;

  while (row->title && g_strcmp0 (row->name, name) != 0)
    row++;
  g_return_if_fail (row->title);
  GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());
  gtk_shortcut_controller_set_scope (controller, scope);
  add_keys (controller, row, action);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (controller));
}

/* The window that lists the keys */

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
  for (const StalShortcut *shortcut = shortcuts; shortcut->title; shortcut++)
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
