#include "import/instruments/backtraces.h"

#include "base/i18n.h"
#include "import/functions.h"

static const StalCode no_code = { STAL_NONE, STAL_NONE, 0 };
static const StalCode no_stack = { STAL_STACK_ROOT, STAL_NONE, 0 };

/* Instruments names a frame without a symbol "0x1f00" or "+ 0x1f00". */
static gboolean
is_address (const char *name)
{
  if (g_str_has_prefix (name, "+ "))
    name += 2;
  return g_str_has_prefix (name, "0x") &&
         name[2 + strspn (name + 2, "0123456789abcdefABCDEF")] == '\0';
}

static StalFunctionId
intern_function (StalValues *self, const char *name, guint64 address, StalLibraryId binary)
{
  if (!*name)
    return stal_import_address (self->import, address, binary);
  return stal_import_function (self->import, stal_string_pool_add (self->import->strings, name, -1),
                               binary, is_address (name) ? STAL_FUNCTION_UNNAMED : 0);
}

StalValue
stal_values_add_frame (StalValues *self, const char *name, guint64 address, StalValue binary,
                       StalValue source)
{
  StalCode library = no_code;
  StalCode place = no_code;

  stal_values_get_code (self, binary, &library);
  StalFunctionId function = intern_function (self, name, address, library.id);
  if (stal_values_get_code (self, source, &place) && place.id != STAL_STRING_EMPTY)
    stal_builder_set_function_source (self->import->builder, function, place.id);
  return stal_values_add_code (self, STAL_TYPE_FRAME, (StalCode){ function, place.line, address });
}

static StalFunctionId
intern_address (StalValues *self, guint64 address)
{
  StalFunctionId function = stal_int_map_get (&self->functions_by_address, address);

  if (function == STAL_NONE)
    {
      function = intern_function (self, "", address, STAL_NONE);
      stal_int_map_set (&self->functions_by_address, address, function);
    }
  return function;
}

/* Leaf first: the program counter if it is given apart, then the lists of return addresses. */
static void
collect_addresses (StalValues *self, StalValue value, StalNumbers *addresses)
{
  gsize n_children;
  const StalValue *children = stal_values_get_children (self, value, &n_children);

  stal_values_get_numbers (self, stal_values_find_child (self, value, STAL_TYPE_TEXT_ADDRESS),
                           addresses);
  for (gsize i = 0; i < n_children; i++)
    if (stal_values_get_type (self, children[i]) == STAL_TYPE_TEXT_ADDRESSES &&
        !stal_values_get_numbers (self, children[i], addresses))
      stal_diagnostics_count (self->import->diagnostics,
                              _ ("Stacks with an address that is not a number were cut short"),
                              STAL_PLACE_NONE, 0);
}

/* The only symbol of a stack of addresses is in its label: "leaf ← (8 other frames)". */
static char *
dup_leaf_name (const StalValues *self, StalValue value, gsize n_addresses)
{
  const char *label = stal_values_get_label (self, value);
  const char *arrow = g_strrstr (label, " ← (");

  if (!stal_type_is_backtrace (stal_values_get_type (self, value)))
    return NULL;
  if (arrow)
    return g_strndup (label, arrow - label);
  return n_addresses == 1 ? g_strdup (label) : NULL;
}

/* Replaces the record, so that the work is done once. */
static StalCode
reduce_addresses (StalValues *self, StalValue value)
{
  g_auto (StalNumbers) addresses = { 0 };
  StalCode stack = no_stack;

  collect_addresses (self, value, &addresses);
  g_autofree char *leaf_name = dup_leaf_name (self, value, addresses.len);
  self->path.len = 0;
  STAL_ARRAY_FOREACH (address, &addresses)
    {
      gboolean is_leaf = self->path.len == 0;
      if (*address == 0)
        continue;
      if (is_leaf)
        stack.address = *address;
      stal_array_push (&self->path, is_leaf && leaf_name
                                        ? intern_function (self, leaf_name, *address, STAL_NONE)
                                        : intern_address (self, *address));
    }
  stack.id = stal_stacks_intern_leaf_first (stal_builder_get_stacks (self->import->builder),
                                            self->path.data, self->path.len);
  self->records.data[value] = (StalValueRecord){ stack.address, stack.line, stack.id,
                                                 self->records.data[value].type, STAL_VALUE_CODE };
  return stack;
}

StalCode
stal_values_get_stack (StalValues *self, StalValue value)
{
  StalType type = stal_values_get_type (self, value);
  StalValue wrapped = stal_values_find_child (self, value, STAL_TYPE_BACKTRACE);
  StalCode stack;

  if (!stal_type_is_backtrace (type) && type != STAL_TYPE_KPERF_BT)
    return no_stack;
  if (wrapped != STAL_NONE)
    value = wrapped;
  return stal_values_get_code (self, value, &stack) ? stack : reduce_addresses (self, value);
}
