#include "app/widgets/toast.h"

#define DISMISSED "stal-dismissed"

AdwToast *
stal_toast_new (const char *message)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", message, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "max-width-chars", 90, "margin-top", 6,
                                   "margin-bottom", 6, NULL);

  return g_object_new (ADW_TYPE_TOAST, "custom-title", label, "priority", ADW_TOAST_PRIORITY_HIGH,
                       NULL);
}

/* It lives on while it fades, and must not be dismissed twice. */
static void
mark_dismissed (GObject *toast)
{
  g_object_set_data (toast, DISMISSED, toast);
}

void
stal_toast_show (GtkWidget *view, AdwToast *toast, AdwToast **slot)
{
  /* Or the one before would come back when this one ends. */
  stal_toast_dismiss (view, slot);
  g_set_weak_pointer (slot, toast);
  g_signal_connect (toast, "dismissed", G_CALLBACK (mark_dismissed), NULL);
  adw_toast_overlay_add_toast (
      ADW_TOAST_OVERLAY (gtk_widget_get_ancestor (view, ADW_TYPE_TOAST_OVERLAY)), toast);
}

void
stal_toast_dismiss (GtkWidget *view, AdwToast **slot)
{
  g_autoptr (AdwToast) toast = *slot ? g_object_ref (*slot) : NULL;

  g_clear_weak_pointer (slot);
  /* A window that is closing walks through its widgets, and none may go meanwhile. */
  if (toast && gtk_widget_get_mapped (GTK_WIDGET (gtk_widget_get_root (view))) &&
      !g_object_get_data (G_OBJECT (toast), DISMISSED))
    adw_toast_dismiss (toast);
}
