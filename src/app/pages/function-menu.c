#include "app/pages/function-menu.h"

#include "app/widgets/context-menu.h"
#include "base/i18n.h"

GMenu *
stal_function_menu_new (StalDocument *document, StalFunctionId function)
{
  const StalTrace *trace = stal_document_get_trace (document);
  const char *library = stal_trace_get_binary_name (trace, function);
  GMenu *menu = g_menu_new ();
  GMenu *operations = stal_menu_add_section (menu);

  if (*library)
    stal_menu_append_about (
        operations, _ (stal_operation_kind_get_info (STAL_OPERATION_BOUNDARY_FRAMES)->menu),
        library, "win.add-operation",
        g_variant_new ("(s^as)", "boundary-frames", (const char *[]){ library, NULL }));
  stal_menu_append (stal_menu_add_section (menu), _ ("_Copy Name"), "win.copy-text",
                    g_variant_new_string (stal_trace_get_function (trace, function)->name));
  return menu;
}
