/* The one table of keys: it installs them, and the shortcuts window lists it. */
#pragma once

#include <gtk/gtk.h>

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
extern const StalShortcut stal_shortcuts[];

void stal_shortcuts_install_global (GtkApplication *application);
void stal_shortcuts_install_plain (GtkShortcutController *controller);
/* Makes the keys of the row called @name do @action, which is taken, while the focus is in @widget;
 * or with another @scope, anywhere in its window. */
void stal_shortcuts_attach (GtkWidget *widget, GtkShortcutScope scope, const char *name,
                            GtkShortcutAction *action);
