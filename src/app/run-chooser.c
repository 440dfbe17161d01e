#include "app/run-chooser.h"

#include "app/widgets/menu-items.h"
#include "base/i18n.h"

static char *
dup_label (guint32 run)
{
  return g_strdup_printf (_ ("Run %u"), run);
}

static void
on_chosen (GSimpleAction *action, GVariant *run, GtkWidget *button)
{
  StalRunChosen chosen = g_object_get_data (G_OBJECT (action), "chosen");

  chosen (GTK_WINDOW (gtk_widget_get_root (button)), g_variant_get_uint32 (run));
}

void
stal_run_chooser_install (GtkMenuButton *button, const StalTrace *trace, StalRunChosen chosen)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      "run", G_VARIANT_TYPE_UINT32, g_variant_new_uint32 (trace->run));
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *current = dup_label (trace->run);

  g_object_set_data (G_OBJECT (action), "chosen", chosen);
  g_signal_connect_object (action, "change-state", G_CALLBACK (on_chosen), button, 0);
  g_action_map_add_action (G_ACTION_MAP (gtk_widget_get_root (GTK_WIDGET (button))),
                           G_ACTION (action));
  STAL_ARRAY_FOREACH (run, &trace->runs)
    {
      g_autofree char *label = dup_label (*run);
      stal_menu_append (menu, label, "win.run", g_variant_new_uint32 (*run));
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  gtk_menu_button_set_label (button, current);
  gtk_widget_set_visible (GTK_WIDGET (button), trace->runs.len > 1);
}
