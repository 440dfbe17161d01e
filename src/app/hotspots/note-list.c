#include "app/hotspots/note-list.h"

#include "base/i18n.h"

GtkWidget *
stal_sentence_label_new (void)
{
  return g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign",
                       0.0, "hexpand", TRUE, NULL);
}

static void
copy_command (GtkWidget *command)
{
  gtk_widget_activate_action (command, "win.copy-text", "s",
                              gtk_label_get_text (GTK_LABEL (command)));
}

static GtkWidget *
add_row (GtkBox *box)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *command = stal_sentence_label_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Copy"), "has-frame", FALSE, "valign",
                    GTK_ALIGN_CENTER, "tooltip-text", _ ("Copy the Command"), NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen at the end of a line would read as a part of the command. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (command), attributes);
  gtk_label_set_selectable (GTK_LABEL (command), TRUE);
  gtk_widget_add_css_class (command, "monospace");
  gtk_widget_add_css_class (line, "command");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (copy_command), command);
  gtk_box_append (GTK_BOX (line), command);
  gtk_box_append (GTK_BOX (line), button);
  gtk_box_append (GTK_BOX (line),
                  g_object_new (GTK_TYPE_BUTTON, "label", _ ("Record…"), "valign", GTK_ALIGN_CENTER,
                                "action-target", g_variant_new_string (""), "action-name",
                                "win.record-with", NULL));
  gtk_box_append (GTK_BOX (row), stal_sentence_label_new ());
  gtk_box_append (GTK_BOX (row), line);
  gtk_box_append (box, row);
  return row;
}

static void
fill_row (GtkWidget *row, const StalNote *note)
{
  GtkWidget *line = gtk_widget_get_last_child (row);
  GtkWidget *record = gtk_widget_get_last_child (line);

  gtk_label_set_label (GTK_LABEL (gtk_widget_get_first_child (row)), note->text);
  gtk_label_set_label (GTK_LABEL (gtk_widget_get_first_child (line)),
                       note->command ? note->command : "");
  gtk_widget_set_visible (line, note->command != NULL);
  gtk_widget_set_visible (record, note->template != NULL);
  if (note->template)
    gtk_actionable_set_action_target (GTK_ACTIONABLE (record), "s", note->template);
  gtk_widget_set_visible (row, TRUE);
}

void
stal_note_list_fill (GtkBox *box, const StalNotes *notes)
{
  GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (box));

  STAL_ARRAY_FOREACH (note, notes)
    {
      row = row ? row : add_row (box);
      fill_row (row, note);
      row = gtk_widget_get_next_sibling (row);
    }
  for (; row; row = gtk_widget_get_next_sibling (row))
    gtk_widget_set_visible (row, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (box), notes->len > 0);
}
