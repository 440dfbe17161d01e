/* The operators that only wrap their operands in some words. */
#pragma once

#include "symbols/swift/node.h"

typedef struct
{
  const char *code;
  /* A letter for each child. A capital marks the one that gives the module.
   *
   * From the stack:
   *   a  associated type name    e  entity           m  module             s  signature, if any
   *   b  associated type path    f  function/global  o  opaque declaration t  type
   *   c  conformance             g  any symbol       p  protocol           u  types, in a row
   *   d  conformance path        i  identifier       r  conformance        v  list of types
   *   k  list of those           x  context             reference
   *
   * From the text after the code:
   *   #  index                   ?  index, if any    =  letters up to "_"  .  one letter
   *   ~  "q", if any */
  const char *operands;
  StalSwiftKind kind;
  const char *form;
} StalSwiftRule;

/* The first rule whose code starts @text, or NULL. */
const StalSwiftRule *stal_swift_rule_find (const char *text);
