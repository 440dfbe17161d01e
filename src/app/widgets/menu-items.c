#include "app/widgets/menu-items.h"

#include "app/compat.h"
#include "base/i18n.h"
#include "base/plain-text.h"

#define MAX_SUBJECT_CHARACTERS 44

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
