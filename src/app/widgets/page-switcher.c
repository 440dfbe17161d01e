#include "app/widgets/page-switcher.h"

#include "base/i18n.h"

typedef struct
{
  GtkWidget *button;
  guint page; /* the position of the page that it shows */
} Tab;

struct _StalPageSwitcher
{
  GtkWidget parent_instance;
  GtkWidget *bar;
  GtkWidget *drop_down;
  GtkSelectionModel *pages;
  GArray *tabs;
  guint *page_tabs; /* the position of each page's tab */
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
  int tabs = measure_child (self->bar, orientation);
  int drop_down = measure_child (self->drop_down, orientation);

  *natural = MAX (tabs, drop_down);
  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? drop_down : *natural;
  *minimum_baseline = *natural_baseline = -1;
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StalPageSwitcher *self = STAL_PAGE_SWITCHER (widget);
  gboolean tabs_fit = measure_child (self->bar, GTK_ORIENTATION_HORIZONTAL) <= width;

  gtk_widget_set_child_visible (self->bar, tabs_fit);
  gtk_widget_set_child_visible (self->drop_down, !tabs_fit);
  gtk_widget_allocate (tabs_fit ? self->bar : self->drop_down, width, height, -1, NULL);
}

static guint
count_pages (StalPageSwitcher *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->pages));
}

/* The stack keeps the page alive. */
static GtkStackPage *
get_page (StalPageSwitcher *self, guint position)
{
  GtkStackPage *page = g_list_model_get_item (G_LIST_MODEL (self->pages), position);

  g_object_unref (page);
  return page;
}

static void
on_page_changed (StalPageSwitcher *self)
{
  g_autoptr (GtkBitset) selection = gtk_selection_model_get_selection (self->pages);

  if (gtk_bitset_is_empty (selection))
    return;
  guint page = gtk_bitset_get_minimum (selection);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->drop_down), page);
  for (guint i = 0; i < self->tabs->len; i++)
    {
      Tab *tab = &g_array_index (self->tabs, Tab, i);
      gboolean is_shown = i == self->page_tabs[page];
      if (is_shown)
        tab->page = page;
      const char *title = gtk_stack_page_get_title (get_page (self, tab->page));
      gtk_button_set_label (GTK_BUTTON (tab->button), title);
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab->button), is_shown);
      gtk_accessible_update_property (GTK_ACCESSIBLE (tab->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      title, -1);
      gtk_accessible_update_state (GTK_ACCESSIBLE (tab->button), GTK_ACCESSIBLE_STATE_SELECTED,
                                   is_shown, -1);
    }
}

static void
on_tab_clicked (StalPageSwitcher *self, GtkWidget *button)
{
  for (guint i = 0; i < self->tabs->len; i++)
    if (g_array_index (self->tabs, Tab, i).button == button)
      gtk_selection_model_select_item (self->pages, g_array_index (self->tabs, Tab, i).page, TRUE);
  /* A click on the tab that shows would release it. */
  on_page_changed (self);
}

gboolean
stal_page_switcher_show_tab (StalPageSwitcher *self, guint position)
{
  if (position >= self->tabs->len)
    return FALSE;
  guint page = g_array_index (self->tabs, Tab, position).page;
  if (gtk_selection_model_is_selected (self->pages, page))
    do
      page = (page + 1) % count_pages (self);
    while (self->page_tabs[page] != position);
  gtk_selection_model_select_item (self->pages, page, TRUE);
  return TRUE;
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
  g_clear_pointer (&self->bar, gtk_widget_unparent);
  g_clear_pointer (&self->drop_down, gtk_widget_unparent);
  g_clear_object (&self->pages);
  g_clear_pointer (&self->tabs, g_array_unref);
  g_clear_pointer (&self->page_tabs, g_free);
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
  self->bar = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_START, "accessible-role",
                            GTK_ACCESSIBLE_ROLE_TAB_LIST, "css-classes",
                            (const char *[]){ "linked", "tabs", NULL }, NULL);
  self->tabs = g_array_new (FALSE, FALSE, sizeof (Tab));
  self->drop_down = g_object_new (GTK_TYPE_DROP_DOWN, "halign", GTK_ALIGN_START, "tooltip-text",
                                  _ ("Page"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Page"), -1);
  gtk_widget_set_parent (self->bar, GTK_WIDGET (self));
  gtk_widget_set_parent (self->drop_down, GTK_WIDGET (self));
}

/* For each page, the position of the first page of its tab. */
static guint *
group_pages (StalPageSwitcher *self, const StalPageGroup *groups, gsize n_groups)
{
  guint n_pages = count_pages (self), n_tabs = n_pages;
  guint *leaders = g_new0 (guint, n_pages);

  for (guint page = 0; page < n_pages; page++)
    leaders[page] = page;
  for (gsize i = 0; i < n_groups && n_tabs > STAL_MAX_TABS; i++)
    for (guint page = 0, leader = n_pages; page < n_pages; page++)
      if (g_strv_contains (groups[i].names, gtk_stack_page_get_name (get_page (self, page))))
        {
          leader = MIN (leader, page);
          n_tabs -= leaders[page] == page && leader != page;
          leaders[page] = leader;
        }
  return leaders;
}

static void
add_tab (StalPageSwitcher *self, const guint *leaders, guint leader)
{
  Tab tab = { g_object_new (GTK_TYPE_TOGGLE_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB,
                            "focus-on-click", FALSE, NULL),
              leader };
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GString) titles = g_string_new (NULL);

  for (guint i = leader; i < count_pages (self); i++)
    if (leaders[i] == leader)
      {
        GtkStackPage *page = get_page (self, i);
        g_autofree char *action = g_strconcat ("win.page::", gtk_stack_page_get_name (page), NULL);
        g_menu_append (menu, gtk_stack_page_get_title (page), action);
        g_string_append_printf (titles, "%s%s", titles->len ? ", " : "",
                                gtk_stack_page_get_title (page));
        self->page_tabs[i] = self->tabs->len;
      }
  g_array_append_val (self->tabs, tab);
  g_signal_connect_object (tab.button, "clicked", G_CALLBACK (on_tab_clicked), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_box_append (GTK_BOX (self->bar), tab.button);
  if (g_menu_model_get_n_items (G_MENU_MODEL (menu)) == 1)
    return;
  GtkWidget *more = g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "tooltip-text",
                                  titles->str, "focus-on-click", FALSE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (more), GTK_ACCESSIBLE_PROPERTY_LABEL, titles->str,
                                  -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_first_child (more)),
                                  GTK_ACCESSIBLE_PROPERTY_LABEL, titles->str, -1);
  gtk_widget_add_css_class (tab.button, "grouped");
  gtk_box_append (GTK_BOX (self->bar), more);
}

GtkWidget *
stal_page_switcher_new (GtkStack *stack, const StalPageGroup *groups, gsize n_groups)
{
  StalPageSwitcher *self = g_object_new (STAL_TYPE_PAGE_SWITCHER, NULL);
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  self->pages = gtk_stack_get_pages (stack);
  self->page_tabs = g_new (guint, count_pages (self));
  g_autofree guint *leaders = group_pages (self, groups, n_groups);
  for (guint i = 0; i < count_pages (self); i++)
    {
      gtk_string_list_append (titles, gtk_stack_page_get_title (get_page (self, i)));
      if (leaders[i] == i)
        add_tab (self, leaders, i);
    }
  gtk_drop_down_set_model (GTK_DROP_DOWN (self->drop_down), G_LIST_MODEL (titles));
  on_page_changed (self);
  g_signal_connect_swapped (self->pages, "selection-changed", G_CALLBACK (on_page_changed), self);
  g_signal_connect_swapped (self->drop_down, "notify::selected", G_CALLBACK (on_chosen), self);
  return GTK_WIDGET (self);
}
