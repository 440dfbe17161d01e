#include "app/widgets/page-switcher.h"

#include "base/i18n.h"

struct _StalPageSwitcher
{
  GtkWidget parent_instance;
  GtkWidget *tabs;
  GtkWidget *drop_down;
  GtkSelectionModel *pages;
};

G_DEFINE_FINAL_TYPE (StalPageSwitcher, stal_page_switcher, GTK_TYPE_WIDGET)

static int
measure_child (GtkWidget *child, GtkOrientation orientation)
{
  int natural;

  gtk_widget_measure (child, orientation, -1, NULL, &natural, NULL, NULL);
  return natural;
}

static void
measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
         int *minimum_baseline, int *natural_baseline)
{
  StalPageSwitcher *self = STAL_PAGE_SWITCHER (widget);
  int tabs = measure_child (self->tabs, orientation);
  int drop_down = measure_child (self->drop_down, orientation);

  *natural = MAX (tabs, drop_down);
  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? drop_down : *natural;
  *minimum_baseline = *natural_baseline = -1;
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StalPageSwitcher *self = STAL_PAGE_SWITCHER (widget);
  gboolean tabs_fit = measure_child (self->tabs, GTK_ORIENTATION_HORIZONTAL) <= width;

  gtk_widget_set_child_visible (self->tabs, tabs_fit);
  gtk_widget_set_child_visible (self->drop_down, !tabs_fit);
  gtk_widget_allocate (tabs_fit ? self->tabs : self->drop_down, width, height, -1, NULL);
}

static void
on_page_changed (StalPageSwitcher *self)
{
  g_autoptr (GtkBitset) selection = gtk_selection_model_get_selection (self->pages);

  if (!gtk_bitset_is_empty (selection))
    gtk_drop_down_set_selected (GTK_DROP_DOWN (self->drop_down),
                                gtk_bitset_get_minimum (selection));
}

static void
on_chosen (StalPageSwitcher *self)
{
  gtk_selection_model_select_item (
      self->pages, gtk_drop_down_get_selected (GTK_DROP_DOWN (self->drop_down)), TRUE);
}

static void
dispose (GObject *object)
{
  StalPageSwitcher *self = STAL_PAGE_SWITCHER (object);

  if (self->pages)
    {
      g_signal_handlers_disconnect_by_data (self->pages, self);
      g_signal_handlers_disconnect_by_data (self->drop_down, self);
    }
  g_clear_pointer (&self->tabs, gtk_widget_unparent);
  g_clear_pointer (&self->drop_down, gtk_widget_unparent);
  g_clear_object (&self->pages);
  G_OBJECT_CLASS (stal_page_switcher_parent_class)->dispose (object);
}

static void
stal_page_switcher_class_init (StalPageSwitcherClass *class)
{
  G_OBJECT_CLASS (class)->dispose = dispose;
  GTK_WIDGET_CLASS (class)->measure = measure;
  GTK_WIDGET_CLASS (class)->size_allocate = size_allocate;
}

static void
stal_page_switcher_init (StalPageSwitcher *self)
{
  self->tabs = g_object_new (GTK_TYPE_STACK_SWITCHER, "halign", GTK_ALIGN_START, NULL);
  self->drop_down = g_object_new (GTK_TYPE_DROP_DOWN, "halign", GTK_ALIGN_START, "tooltip-text",
                                  _ ("Page"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Page"), -1);
  gtk_widget_set_parent (self->tabs, GTK_WIDGET (self));
  gtk_widget_set_parent (self->drop_down, GTK_WIDGET (self));
}

GtkWidget *
stal_page_switcher_new (GtkStack *stack)
{
  StalPageSwitcher *self = g_object_new (STAL_TYPE_PAGE_SWITCHER, NULL);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  self->pages = gtk_stack_get_pages (stack);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->pages)); i++)
    {
      GtkStackPage *page = g_list_model_get_item (G_LIST_MODEL (self->pages), i);
      gtk_string_list_append (titles, gtk_stack_page_get_title (page));
      g_object_unref (page);
    }
  gtk_stack_switcher_set_stack (GTK_STACK_SWITCHER (self->tabs), stack);
  gtk_drop_down_set_model (GTK_DROP_DOWN (self->drop_down), G_LIST_MODEL (titles));
  on_page_changed (self);
  g_signal_connect_swapped (self->pages, "selection-changed", G_CALLBACK (on_page_changed), self);
  g_signal_connect_swapped (self->drop_down, "notify::selected", G_CALLBACK (on_chosen), self);
  return GTK_WIDGET (self);
}
