/* Declarations: types, extensions, functions, variables and closures. */
#include "symbols/swift/grammar.h"

static const char *const accessors[] = { "g getter",
                                         "G getter",
                                         "s setter",
                                         "m materializeForSet",
                                         "w willset",
                                         "W didset",
                                         "r read",
                                         "M modify",
                                         "i init",
                                         "x yielding_mutate",
                                         "y yielding_borrow",
                                         "b borrow",
                                         "z mutate",
                                         "au unsafeMutableAddressor",
                                         "aO owningMutableAddressor",
                                         "ao nativeOwningMutableAddressor",
                                         "ap nativePinningMutableAddressor",
                                         "lu unsafeAddressor",
                                         "lO owningAddressor",
                                         "lo nativeOwningAddressor",
                                         "lp nativePinningAddressor",
                                         NULL };

static const char *const untyped_members[] = { "fd deinit", "fZ __isolated_deallocating_deinit",
                                               "fE __ivar_destroyer", "fe __ivar_initializer",
                                               NULL };

/* Prints as @title, which stands for @name. A member of a type comes after the type and a dot;
 * anything else, and any local declaration, comes before "in" and what it is inside. */
static StalSwiftNode *
place (StalSwiftParser *self, StalSwiftKind kind, const StalSwiftNode *context,
       const StalSwiftNode *name, const StalSwiftNode *title)
{
  const StalSwiftNode *path = title, *outer = NULL;

  if (context->path && name->kind != STAL_SWIFT_LOCAL_NAME)
    {
      path = STAL_SWIFT_NODE (self, STAL_SWIFT_TEXT, "%0.%1", context->path, title);
      outer = context->outer;
    }
  else if (context->kind != STAL_SWIFT_MODULE)
    outer = context;

  StalSwiftNode *node = STAL_SWIFT_NODE (self, kind, outer ? "%0 in %1" : "%0", path, outer);
  node->module = context->module;
  node->context = context;
  node->name = name;
  node->path = kind != STAL_SWIFT_ENTITY && name->kind != STAL_SWIFT_LOCAL_NAME ? path : NULL;
  node->outer = outer;
  return node;
}

StalSwiftNode *
stal_swift_declare (StalSwiftParser *self, StalSwiftKind kind, const StalSwiftNode *context,
                    const StalSwiftNode *name)
{
  return place (self, kind, context, name, name);
}

static const StalSwiftNode *
as_context (StalSwiftParser *self, const StalSwiftNode *node)
{
  if (node->kind != STAL_SWIFT_IDENTIFIER)
    return node;

  StalSwiftNode *module = stal_swift_leaf (self, STAL_SWIFT_MODULE, node->form);
  module->module = node->form;
  return module;
}

const StalSwiftNode *
stal_swift_pop_module (StalSwiftParser *self)
{
  return as_context (self, stal_swift_pop (self, STAL_SWIFT_IDENTIFIER | STAL_SWIFT_MODULE));
}

const StalSwiftNode *
stal_swift_pop_context (StalSwiftParser *self)
{
  return as_context (self, stal_swift_pop (self, STAL_SWIFT_IDENTIFIER | STAL_SWIFT_MODULE |
                                                     STAL_SWIFT_EXTENSION | STAL_SWIFT_ENTITY |
                                                     STAL_SWIFT_NOMINAL));
}

static const StalSwiftNode *
pop_nominal (StalSwiftParser *self, StalSwiftKind kind)
{
  const StalSwiftNode *name = stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME);

  return stal_swift_declare (self, kind, stal_swift_pop_context (self), name);
}

const StalSwiftNode *
stal_swift_pop_protocol (StalSwiftParser *self)
{
  const StalSwiftNode *protocol = stal_swift_pop_if (self, STAL_SWIFT_PROTOCOL);

  return protocol ? protocol : pop_nominal (self, STAL_SWIFT_PROTOCOL);
}

static const StalSwiftNode *
pop_extension (StalSwiftParser *self)
{
  const StalSwiftNode *signature = stal_swift_pop_if (self, STAL_SWIFT_SIGNATURE);
  const StalSwiftNode *module = stal_swift_pop_module (self);
  const StalSwiftNode *type = stal_swift_pop (self, STAL_SWIFT_NOMINAL);
  StalSwiftNode *extension = STAL_SWIFT_NODE (self, STAL_SWIFT_EXTENSION, "%0%1", type, signature);

  extension->module = module->module;
  extension->context = type;
  extension->path = extension;
  return extension;
}

/* Gives "<A>(_:label:)" for a function of @type. */
static const StalSwiftNode *
pop_labels (StalSwiftParser *self, const StalSwiftNode *type)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  gboolean unlabelled = stal_swift_pop_if (self, STAL_SWIFT_EMPTY_LIST) != NULL;

  for (guint i = 0; i < type->n_parameters && !self->failed; i++)
    g_ptr_array_insert (labels, 0,
                        (gpointer) (unlabelled ? stal_swift_leaf (self, STAL_SWIFT_TEXT, "_")
                                               : stal_swift_pop (self, STAL_SWIFT_IDENTIFIER |
                                                                           STAL_SWIFT_SEPARATOR)));
  return STAL_SWIFT_NODE (
      self, STAL_SWIFT_TEXT, "%0%1", type->signature,
      stal_swift_join (self, STAL_SWIFT_TEXT, labels->len > 0 ? "(%*:)" : "()", ":", labels));
}

static const StalSwiftNode *
pop_function (StalSwiftParser *self)
{
  const StalSwiftNode *signature = stal_swift_pop_if (self, STAL_SWIFT_SIGNATURE);
  const StalSwiftNode *type = stal_swift_pop_function_type (self, "");
  const StalSwiftNode *labels = pop_labels (self, stal_swift_make_generic (self, signature, type));
  const StalSwiftNode *name = stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME);
  const StalSwiftNode *title = STAL_SWIFT_NODE (
      self, STAL_SWIFT_TEXT, name->kind == STAL_SWIFT_LOCAL_NAME ? "%0 %1" : "%0%1", name, labels);

  return place (self, STAL_SWIFT_ENTITY, stal_swift_pop_context (self), name, title);
}

static const StalSwiftNode *
declare_member (StalSwiftParser *self, const StalSwiftNode *context, const char *name,
                const StalSwiftNode *labels)
{
  return stal_swift_declare (self, STAL_SWIFT_ENTITY, context,
                             STAL_SWIFT_NODE (self, STAL_SWIFT_NAME, "%0%1",
                                              stal_swift_leaf (self, STAL_SWIFT_TEXT, name),
                                              labels));
}

static const StalSwiftNode *
pop_initializer (StalSwiftParser *self, gboolean allocating)
{
  stal_swift_pop_if (self, STAL_SWIFT_FILE);

  const StalSwiftNode *labels = pop_labels (self, stal_swift_pop (self, STAL_SWIFT_FUNCTION));
  const StalSwiftNode *context = stal_swift_pop_context (self);
  return declare_member (
      self, context, allocating && context->kind == STAL_SWIFT_CLASS ? "__allocating_init" : "init",
      labels);
}

static const StalSwiftNode *
read_storage (StalSwiftParser *self, gboolean subscript)
{
  if (subscript)
    stal_swift_pop_if (self, STAL_SWIFT_FILE);

  const StalSwiftNode *labels = pop_labels (self, stal_swift_pop_type (self));
  const StalSwiftNode *name = subscript ? stal_swift_leaf (self, STAL_SWIFT_NAME, "subscript")
                                        : stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME);
  const StalSwiftNode *context = stal_swift_pop_context (self);
  if (stal_swift_accept (self, "p"))
    return place (self, STAL_SWIFT_ENTITY, context, name,
                  STAL_SWIFT_NODE (self, STAL_SWIFT_TEXT, subscript ? "%0%1" : "%0", name, labels));

  const char *accessor = stal_swift_accept_entry (self, accessors);
  if (!accessor)
    return stal_swift_fail (self);
  return place (self, STAL_SWIFT_ENTITY, context, name,
                STAL_SWIFT_NODE (self, STAL_SWIFT_TEXT,
                                 name->kind == STAL_SWIFT_LOCAL_NAME ? "%1 of %0" : "%0.%1", name,
                                 stal_swift_leaf (self, STAL_SWIFT_TEXT, accessor)));
}

static const StalSwiftNode *
read_closure (StalSwiftParser *self, const char *prefix)
{
  const StalSwiftNode *name = stal_swift_printf (self, STAL_SWIFT_LOCAL_NAME, "%sclosure #%u",
                                                 prefix, stal_swift_read_index (self) + 1);

  stal_swift_pop_type (self);
  return stal_swift_declare (self, STAL_SWIFT_ENTITY, stal_swift_pop_context (self), name);
}

static const StalSwiftNode *
pop_one_time (StalSwiftParser *self, const char *form)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  while (stal_swift_pop_if (self, STAL_SWIFT_SEPARATOR))
    g_ptr_array_insert (names, 0, (gpointer) stal_swift_pop (self, STAL_SWIFT_DECLARED_NAME));
  self->failed |= names->len == 0;

  StalSwiftNode *node = STAL_SWIFT_NODE (
      self, STAL_SWIFT_GLOBAL, form,
      stal_swift_join (self, STAL_SWIFT_TEXT, names->len > 1 ? "(%*)" : "%*", ", ", names));
  node->module = stal_swift_pop_context (self)->module;
  return node;
}

const StalSwiftNode *
stal_swift_read_entity (StalSwiftParser *self)
{
  if (stal_swift_accept (self, "C"))
    return stal_swift_remember (self, pop_nominal (self, STAL_SWIFT_CLASS));
  if (stal_swift_accept (self, "P"))
    return stal_swift_remember (self, pop_nominal (self, STAL_SWIFT_PROTOCOL));
  if (stal_swift_accept_any (self, "VOa") || stal_swift_accept (self, "XY"))
    return stal_swift_remember (self, pop_nominal (self, STAL_SWIFT_VALUE_TYPE));
  if (stal_swift_accept (self, "E"))
    return pop_extension (self);
  if (stal_swift_accept (self, "F"))
    return pop_function (self);
  if (stal_swift_accept (self, "v"))
    return read_storage (self, FALSE);
  if (stal_swift_accept (self, "i"))
    return read_storage (self, TRUE);
  if (stal_swift_accept (self, "fC"))
    return pop_initializer (self, TRUE);
  if (stal_swift_accept (self, "fc"))
    return pop_initializer (self, FALSE);
  if (stal_swift_accept (self, "fU"))
    return read_closure (self, "");
  if (stal_swift_accept (self, "fu"))
    return read_closure (self, "implicit ");
  if (stal_swift_accept (self, "WZ"))
    return pop_one_time (self, "one-time initialization function for %0");
  if (stal_swift_accept (self, "Wz"))
    return pop_one_time (self, "one-time initialization token for %0");
  if (stal_swift_accept (self, "fD"))
    {
      const StalSwiftNode *context = stal_swift_pop_context (self);
      return declare_member (self, context,
                             context->kind == STAL_SWIFT_CLASS ? "__deallocating_deinit" : "deinit",
                             NULL);
    }

  const char *name = stal_swift_accept_entry (self, untyped_members);
  return name ? declare_member (self, stal_swift_pop_context (self), name, NULL) : NULL;
}
