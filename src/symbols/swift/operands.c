/* Applies a rule: gathers the operands that it lists. */
#include "symbols/swift/grammar.h"
#include "symbols/swift/rules.h"

#define MAX_OPERANDS 4

/* Prints as the type alone, and belongs to the module that declares the conformance. */
static const StalSwiftNode *
pop_conformance (StalSwiftParser *self)
{
  const StalSwiftNode *signature = stal_swift_pop_if (self, STAL_SWIFT_SIGNATURE);
  const StalSwiftNode *module = stal_swift_pop_module (self);

  stal_swift_pop_protocol (self);

  StalSwiftNode *conformance =
      STAL_SWIFT_NODE (self, STAL_SWIFT_TEXT, "%0",
                       stal_swift_make_generic (self, signature, stal_swift_pop_type (self)));
  conformance->module = module->module;
  return conformance;
}

static const StalSwiftNode *
pop_conformance_path (StalSwiftParser *self)
{
  return stal_swift_pop (self, STAL_SWIFT_CONFORMANCE_PATH);
}

static const StalSwiftNode *
pop_conformance_reference (StalSwiftParser *self)
{
  const StalSwiftNode *reference = stal_swift_pop_if (self, STAL_SWIFT_CONFORMANCE_REFERENCE);

  if (reference)
    return reference;
  stal_swift_pop_module (self);
  return stal_swift_pop_protocol (self);
}

static const StalSwiftNode *
read_letters (StalSwiftParser *self)
{
  int length = (int) strspn (self->at, G_CSET_a_2_z);
  const StalSwiftNode *letters =
      stal_swift_printf (self, STAL_SWIFT_TEXT, "%.*s", length, self->at);

  self->at += length;
  return length > 0 && stal_swift_accept (self, "_") ? letters : stal_swift_fail (self);
}

static const StalSwiftNode *
take_operand (StalSwiftParser *self, char letter)
{
  switch (letter)
    {
    case 'a':
      return stal_swift_pop_associated_name (self);
    case 'b':
      return stal_swift_pop_associated_path (self);
    case 'c':
      return pop_conformance (self);
    case 'd':
      return pop_conformance_path (self);
    case 'e':
      return stal_swift_pop (self, STAL_SWIFT_ENTITY);
    case 'f':
      return stal_swift_pop (self, STAL_SWIFT_ENTITY | STAL_SWIFT_GLOBAL);
    case 'g':
      return stal_swift_pop (self, STAL_SWIFT_SYMBOL);
    case 'i':
      return stal_swift_pop (self, STAL_SWIFT_IDENTIFIER);
    case 'k':
      return stal_swift_pop_list (self, pop_conformance_path, "", "");
    case 'm':
      return stal_swift_pop_module (self);
    case 'o':
      return stal_swift_pop (self, STAL_SWIFT_OPAQUE_DECLARATION);
    case 'p':
      return stal_swift_pop_protocol (self);
    case 'r':
      return pop_conformance_reference (self);
    case 's':
      return stal_swift_pop_if (self, STAL_SWIFT_SIGNATURE);
    case 't':
      return stal_swift_pop_type (self);
    case 'u':
      return stal_swift_pop_run (self, STAL_SWIFT_TYPE, "%*", ", ");
    case 'v':
      return stal_swift_pop_list (self, stal_swift_pop_type, "%*", ", ");
    case 'x':
      return stal_swift_pop_context (self);
    case '#':
      return stal_swift_printf (self, STAL_SWIFT_TEXT, "%u", stal_swift_read_index (self));
    case '=':
      return read_letters (self);
    case '.':
      return stal_swift_accept_any (self, G_CSET_a_2_z) ? NULL : stal_swift_fail (self);
    case '?':
      if (self->at[strspn (self->at, G_CSET_DIGITS)] == '_')
        stal_swift_read_index (self);
      return NULL;
    case '~':
      stal_swift_accept (self, "q");
      return NULL;
    default:
      g_assert_not_reached ();
    }
}

const StalSwiftNode *
stal_swift_read_rule (StalSwiftParser *self)
{
  const StalSwiftRule *rule = stal_swift_rule_find (self->at);
  const StalSwiftNode *operands[MAX_OPERANDS] = { 0 };
  const char *module = NULL;

  if (!rule)
    return NULL;
  self->at += strlen (rule->code);

  guint count = (guint) strlen (rule->operands);
  g_assert (count <= MAX_OPERANDS);
  for (guint i = count; i-- > 0;)
    {
      operands[i] = take_operand (self, g_ascii_tolower (rule->operands[i]));
      if (operands[i] && g_ascii_isupper (rule->operands[i]))
        module = operands[i]->module;
    }

  StalSwiftNode *node = stal_swift_node (self, rule->kind, rule->form, operands, count);
  node->module = module;
  return node;
}
