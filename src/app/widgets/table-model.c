#include "app/widgets/table-model.h"

struct _StalTableModel
{
  GObject parent_instance;
  guint length;
  guint selected;
};

static guint picked_signal;

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return STAL_TABLE_MODEL (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < STAL_TABLE_MODEL (model)->length ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
init_list_model (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return STAL_TABLE_MODEL (model)->selected == position;
}

static gboolean
select_item (GtkSelectionModel *model, guint position, gboolean unselect_rest)
{
  stal_table_model_set_selected (STAL_TABLE_MODEL (model), position);
  g_signal_emit (model, picked_signal, 0, position);
  return TRUE;
}

static void
init_selection_model (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->select_item = select_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (StalTableModel, stal_table_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, init_list_model)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          init_selection_model))

static void
stal_table_model_class_init (StalTableModelClass *class)
{
  picked_signal = g_signal_new ("picked", STAL_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
stal_table_model_init (StalTableModel *self)
{
  self->selected = GTK_INVALID_LIST_POSITION;
}

StalTableModel *
stal_table_model_new (void)
{
  return g_object_new (STAL_TYPE_TABLE_MODEL, NULL);
}

void
stal_table_model_set_length (StalTableModel *self, guint length)
{
  guint before = self->length;
  guint kept = MIN (before, length);

  self->length = length;
  if (length != before)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, before - kept, length - kept);
}

void
stal_table_model_set_selected (StalTableModel *self, guint position)
{
  guint before = self->selected;

  self->selected = position;
  if (before != position && before < self->length)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), before, 1);
  if (before != position && position < self->length)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), position, 1);
}

guint
stal_table_model_get_selected (StalTableModel *self)
{
  return self->selected;
}
