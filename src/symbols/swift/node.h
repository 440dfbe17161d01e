/* The parts of a Swift name. Each carries the form in which it prints. */
#pragma once

#include <glib.h>

/* A node's role in the grammar. They are bits, so that an operator can accept several. */
typedef enum
{
  STAL_SWIFT_TEXT = 1 << 0, /* only printed, never an operand */
  STAL_SWIFT_IDENTIFIER = 1 << 1,
  STAL_SWIFT_NAME = 1 << 2, /* an operator, or a private name */
  STAL_SWIFT_LOCAL_NAME = 1 << 3,
  STAL_SWIFT_FILE = 1 << 4,
  STAL_SWIFT_MODULE = 1 << 5,
  STAL_SWIFT_EXTENSION = 1 << 6,
  STAL_SWIFT_ENTITY = 1 << 7,
  STAL_SWIFT_GLOBAL = 1 << 8,
  STAL_SWIFT_CLASS = 1 << 9,
  STAL_SWIFT_PROTOCOL = 1 << 10,
  STAL_SWIFT_VALUE_TYPE = 1 << 11,
  STAL_SWIFT_TUPLE = 1 << 12,
  STAL_SWIFT_FUNCTION = 1 << 13,
  STAL_SWIFT_LOWERED_FUNCTION = 1 << 14,
  STAL_SWIFT_OTHER_TYPE = 1 << 15,
  STAL_SWIFT_EMPTY_LIST = 1 << 16,
  STAL_SWIFT_SEPARATOR = 1 << 17,
  STAL_SWIFT_VARIADIC = 1 << 18,
  STAL_SWIFT_ATTRIBUTE = 1 << 19,
  STAL_SWIFT_EFFECT = 1 << 20,
  STAL_SWIFT_SIGNATURE = 1 << 21,
  STAL_SWIFT_REQUIREMENT = 1 << 22,
  STAL_SWIFT_PACK_MARKER = 1 << 23,
  STAL_SWIFT_CONFORMANCE_REFERENCE = 1 << 24,
  STAL_SWIFT_CONFORMANCE_PATH = 1 << 25,
  STAL_SWIFT_RETROACTIVE = 1 << 26,
  STAL_SWIFT_OPAQUE_DECLARATION = 1 << 27,

  STAL_SWIFT_NOMINAL = STAL_SWIFT_CLASS | STAL_SWIFT_PROTOCOL | STAL_SWIFT_VALUE_TYPE,
  STAL_SWIFT_TYPE = STAL_SWIFT_NOMINAL | STAL_SWIFT_TUPLE | STAL_SWIFT_FUNCTION |
                    STAL_SWIFT_LOWERED_FUNCTION | STAL_SWIFT_OTHER_TYPE,
  STAL_SWIFT_DECLARED_NAME = STAL_SWIFT_IDENTIFIER | STAL_SWIFT_NAME | STAL_SWIFT_LOCAL_NAME,
  STAL_SWIFT_SYMBOL = STAL_SWIFT_ENTITY | STAL_SWIFT_GLOBAL | STAL_SWIFT_TYPE,
} StalSwiftKind;

typedef struct StalSwiftNode StalSwiftNode;
struct StalSwiftNode
{
  StalSwiftKind kind;
  /* Without children, the text itself. With them, "%0" to "%9" stand for a child, and "%*" for all
   * the children with @separator between them. */
  const char *form;
  const char *separator;
  const StalSwiftNode **children;
  guint n_children;
  const char *module;

  /* Of a declaration, which prints as "@path in @outer" if it is inside a function. */
  const StalSwiftNode *context, *name, *path, *outer;

  /* Of a function type. */
  const StalSwiftNode *signature;
  guint n_parameters;
};

/* NULL if the text would be too long or the tree is too deep. */
char *stal_swift_node_print (const StalSwiftNode *self);
