#include "app/widgets/toast.h"

#define SHOWN "stal-shown-toast"
#define MESSAGES "stal-messages"
#define MAX_MESSAGES 4

static GObject *
get_overlay (GtkWidget *view)
{
  return G_OBJECT (gtk_widget_get_ancestor (view, ADW_TYPE_TOAST_OVERLAY));
}

/* A toast lives on while it fades, and must not be dismissed twice. */
static void
forget (GObject *overlay)
{
  g_object_set_data (overlay, SHOWN, NULL);
}

static AdwToast *
create_toast (GObject *overlay)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "max-width-chars", 90, "margin-top", 6, "margin-bottom", 6, NULL);
  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "custom-title", label, NULL);

  g_object_set_data_full (G_OBJECT (toast), MESSAGES, g_ptr_array_new_with_free_func (g_free),
                          (GDestroyNotify) g_ptr_array_unref);
  g_object_set_data_full (overlay, SHOWN, toast, g_object_unref);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (forget), overlay, G_CONNECT_SWAPPED);
  return toast;
}

static void
add_message (AdwToast *toast, const char *message)
{
  GPtrArray *messages = g_object_get_data (G_OBJECT (toast), MESSAGES);
  g_autoptr (GString) text = g_string_new (NULL);

  if (!g_ptr_array_find_with_equal_func (messages, message, g_str_equal, NULL))
    g_ptr_array_add (messages, g_strdup (message));
  /* The first stays, since the toast's button and its patience are likely to be for that one. */
  if (messages->len > MAX_MESSAGES)
    g_ptr_array_remove_index (messages, 1);
  for (guint i = 0; i < messages->len; i++)
    g_string_append_printf (text, "%s%s", i ? "\n" : "", (char *) messages->pdata[i]);
  gtk_label_set_text (GTK_LABEL (adw_toast_get_custom_title (toast)), text->str);
}

/* The toast that shows is reused: libadwaita 1.2 crashes if one is dismissed while it slides in. */
AdwToast *
stal_toast_show (GtkWidget *view, const char *message, guint seconds)
{
  GObject *overlay = get_overlay (view);
  AdwToast *toast = g_object_get_data (overlay, SHOWN);

  if (!toast)
    toast = create_toast (overlay);
  else if (adw_toast_get_timeout (toast) == 0)
    seconds = 0;
  add_message (toast, message);
  adw_toast_set_timeout (toast, seconds);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), g_object_ref (toast));
  return toast;
}

void
stal_toast_dismiss (GtkWidget *view)
{
  /* A window that is closing walks through its widgets, and none may go meanwhile. */
  if (!gtk_widget_get_mapped (GTK_WIDGET (gtk_widget_get_root (view))))
    return;
  g_autoptr (AdwToast) toast = g_object_steal_data (get_overlay (view), SHOWN);
  if (toast)
    adw_toast_dismiss (toast);
}
