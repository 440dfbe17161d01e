/* The calls that differ between the oldest GTK and libadwaita that are supported and the newest,
 * and the ways around their faults. */
#pragma once

#include <adwaita.h>

typedef void (*StalFilesChosen) (GtkWindow *window, GListModel *files);

/* Calls @chosen unless the user cancels. */
void stal_compat_choose_files (GtkWindow *window, const char *title, GtkFileChooserAction action,
                               StalFilesChosen chosen);
/* @path is NULL if the user cancels. It is not confirmed if the chosen format changed the name to
 * that of a file that exists, which the dialog has then not asked about. */
typedef void (*StalTargetChosen) (const char *path, gboolean is_confirmed, gpointer data);

/* Asks where to save. @extensions, static, are the formats on offer; @name ends in the first. */
void stal_compat_choose_target (GtkWindow *window, const char *title, const char *name,
                                const char *const *extensions, StalTargetChosen chosen,
                                gpointer data);
/* Asks which other application is to open @file, a local one, and starts it. */
void stal_compat_open_with (GtkWindow *window, GFile *file);
void stal_compat_show_about (GtkWindow *window);
/* Both texts are plain. */
void stal_compat_show_message (GtkWindow *window, const char *heading, const char *body);

/* Device pixels to a logical one, which need not be a whole number. */
double stal_compat_get_scale (GdkSurface *surface);

/* Call once. Keeps tooltips off open menus, returns the focus when one closes, and gives the items
 * the names that GTK 4.22 withholds from a screen reader. */
void stal_compat_mend_menus (void);

/* GTK 4.8 never lets go of the sections and submenus of a menu that a popover was made for. This
 * empties them once @menu, which must not share them, is gone. */
void stal_compat_free_sections_with (GMenuModel *menu);

/* Makes a click on @column's header choose it, though GTK sorts nothing. */
void stal_compat_make_sortable (GtkColumnViewColumn *column, guint index);
int stal_compat_get_column_index (GtkColumnViewColumn *column);
/* The index of the chosen column, or -1. */
int stal_compat_get_sort_column (GtkColumnView *view, gboolean *reversed);
/* The list inside @view, whose actions scroll and whose children are the rows. */
GtkWidget *stal_compat_get_list (GtkColumnView *view);
