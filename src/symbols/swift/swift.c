#include "symbols/swift/swift.h"

#include "symbols/swift/grammar.h"

#define SYMBOL_CHARACTERS G_CSET_DIGITS G_CSET_A_2_Z G_CSET_a_2_z "_$.-"

static const StalSwiftNode *(*const readers[]) (StalSwiftParser *self) = {
  stal_swift_read_identifier,     stal_swift_read_substitution,  stal_swift_read_entity,
  stal_swift_read_type,           stal_swift_read_function_type, stal_swift_read_generics,
  stal_swift_read_specialization, stal_swift_read_rule,
};

static const StalSwiftNode *
read_operator (StalSwiftParser *parser)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    {
      const StalSwiftNode *node = readers[i](parser);
      if (node)
        return node;
    }
  return stal_swift_fail (parser);
}

gboolean
stal_demangle_swift (const char *symbol, StalDemangled *result)
{
  symbol += *symbol == '_';
  if (symbol[0] != '$' || !symbol[1] || !strchr ("sSe", symbol[1]) ||
      symbol[strspn (symbol, SYMBOL_CHARACTERS)])
    return FALSE;

  g_auto (StalSwiftParser) parser = { 0 };
  stal_swift_parser_init (&parser, symbol + 2);
  /* A suffix such as ".cold.1" marks a part of the same function. */
  while (*parser.at && *parser.at != '.' && !parser.failed)
    stal_swift_push (&parser, read_operator (&parser));

  const StalSwiftNode *root = stal_swift_pop (&parser, STAL_SWIFT_SYMBOL);
  char *name = parser.failed || parser.stack->len > 0 ? NULL : stal_swift_node_print (root);
  if (!name)
    return FALSE;
  result->name = name;
  /* What is imported from C has a stand-in for its module. */
  result->module =
      root->module && !g_str_has_prefix (root->module, "__C") ? g_strdup (root->module) : NULL;
  return TRUE;
}
