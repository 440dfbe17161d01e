/* References to earlier parts of a name, and the abbreviations for the standard library. */
#include "symbols/swift/grammar.h"

#define N_LETTERS 26

static const char *const modules[] = { "s Swift", "So __C", "SC __C_Synthesized", NULL };

static const char *const classes[] = { "cM MainActor", NULL };

static const char *const value_types[] = { "A AutoreleasingUnsafeMutablePointer",
                                           "a Array",
                                           "b Bool",
                                           "D Dictionary",
                                           "d Double",
                                           "f Float",
                                           "h Set",
                                           "I DefaultIndices",
                                           "i Int",
                                           "J Character",
                                           "N ClosedRange",
                                           "n Range",
                                           "O ObjectIdentifier",
                                           "P UnsafePointer",
                                           "p UnsafeMutablePointer",
                                           "q Optional",
                                           "R UnsafeBufferPointer",
                                           "r UnsafeMutableBufferPointer",
                                           "S String",
                                           "s Substring",
                                           "u UInt",
                                           "V UnsafeRawPointer",
                                           "v UnsafeMutableRawPointer",
                                           "W UnsafeRawBufferPointer",
                                           "w UnsafeMutableRawBufferPointer",
                                           "cC CheckedContinuation",
                                           "cc UnsafeContinuation",
                                           "cE CancellationError",
                                           "ce UnownedSerialExecutor",
                                           "cG TaskGroup",
                                           "cg ThrowingTaskGroup",
                                           "cJ UnownedJob",
                                           "cP TaskPriority",
                                           "cS AsyncStream",
                                           "cs AsyncThrowingStream",
                                           "cT Task",
                                           "ct UnsafeCurrentTask",
                                           NULL };

static const char *const protocols[] = { "B BinaryFloatingPoint",
                                         "E Encodable",
                                         "e Decodable",
                                         "F FloatingPoint",
                                         "G RandomNumberGenerator",
                                         "H Hashable",
                                         "j Numeric",
                                         "K BidirectionalCollection",
                                         "k RandomAccessCollection",
                                         "L Comparable",
                                         "l Collection",
                                         "M MutableCollection",
                                         "m RangeReplaceableCollection",
                                         "Q Equatable",
                                         "T Sequence",
                                         "t IteratorProtocol",
                                         "U UnsignedInteger",
                                         "X RangeExpression",
                                         "x Strideable",
                                         "Y RawRepresentable",
                                         "y StringProtocol",
                                         "Z SignedInteger",
                                         "z BinaryInteger",
                                         "cA Actor",
                                         "cF Executor",
                                         "cf SerialExecutor",
                                         "ch TaskExecutor",
                                         "cI AsyncIteratorProtocol",
                                         "ci AsyncSequence",
                                         NULL };

static const StalSwiftNode standard_library = { .kind = STAL_SWIFT_MODULE,
                                                .form = "Swift",
                                                .module = "Swift" };

/* Pushes all the copies but the last. */
static const StalSwiftNode *
repeat (StalSwiftParser *self, const StalSwiftNode *node, guint count)
{
  for (guint i = 1; i < count && !self->failed; i++)
    stal_swift_push (self, node);
  return node;
}

static const StalSwiftNode *
look_up (StalSwiftParser *self, guint index)
{
  return index < self->substitutions->len ? self->substitutions->pdata[index]
                                          : stal_swift_fail (self);
}

static const StalSwiftNode *
read_references (StalSwiftParser *self)
{
  while (!self->failed)
    {
      gboolean counted = g_ascii_isdigit (*self->at);
      guint count = counted ? stal_swift_read_natural (self) : 0;
      if (stal_swift_accept (self, "_"))
        return look_up (self, N_LETTERS + count + (counted ? 1 : 0));
      char letter = stal_swift_accept_any (self, G_CSET_A_2_Z G_CSET_a_2_z);
      if (!letter)
        break;
      const StalSwiftNode *node =
          repeat (self, look_up (self, (guint) (g_ascii_tolower (letter) - 'a')), count);
      if (g_ascii_isupper (letter))
        return node;
      stal_swift_push (self, node);
    }
  return stal_swift_fail (self);
}

static const StalSwiftNode *
read_standard_type (StalSwiftParser *self)
{
  static const struct
  {
    StalSwiftKind kind;
    const char *const *entries;
  } groups[] = { { STAL_SWIFT_VALUE_TYPE, value_types },
                 { STAL_SWIFT_PROTOCOL, protocols },
                 { STAL_SWIFT_CLASS, classes } };
  guint count = g_ascii_isdigit (*self->at) ? stal_swift_read_natural (self) : 1;

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      const char *name = stal_swift_accept_entry (self, groups[i].entries);
      if (name)
        return repeat (self,
                       stal_swift_declare (self, groups[i].kind, &standard_library,
                                           stal_swift_leaf (self, STAL_SWIFT_IDENTIFIER, name)),
                       count);
    }
  return stal_swift_fail (self);
}

const StalSwiftNode *
stal_swift_read_substitution (StalSwiftParser *self)
{
  const char *name = stal_swift_accept_entry (self, modules);

  if (name)
    {
      StalSwiftNode *module = stal_swift_leaf (self, STAL_SWIFT_MODULE, name);
      module->module = name;
      return module;
    }
  if (stal_swift_accept (self, "A"))
    return read_references (self);
  return !g_str_has_prefix (self->at, "Sg") && stal_swift_accept (self, "S")
             ? read_standard_type (self)
             : NULL;
}
