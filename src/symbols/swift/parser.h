/* The mangling is postfix: each operator takes its operands from a stack and leaves a node there.
 * After a fault @failed stays set and operands come back as an empty node, so only loops check. */
#pragma once

#include "symbols/swift/node.h"

#define STAL_SWIFT_MAX_WORDS 26

typedef struct
{
  const char *at;
  gboolean failed;
  gboolean specialized;
  GPtrArray *stack;
  GPtrArray *substitutions;
  GPtrArray *blocks;
  gsize n_bytes;
  struct
  {
    const char *start;
    gsize length;
  } words[STAL_SWIFT_MAX_WORDS];
  guint n_words;
} StalSwiftParser;

extern const StalSwiftNode stal_swift_nothing;

void stal_swift_parser_init (StalSwiftParser *self, const char *text);
void stal_swift_parser_clear (StalSwiftParser *self);
const StalSwiftNode *stal_swift_fail (StalSwiftParser *self);

/* Reading. A code is consumed only if it comes next. */
gboolean stal_swift_accept (StalSwiftParser *self, const char *code);
/* The next character if it is one of @set, or else 0. */
char stal_swift_accept_any (StalSwiftParser *self, const char *set);
/* Each of @entries, which end with NULL, is "CODE TEXT". Gives the text, or NULL. */
const char *stal_swift_accept_entry (StalSwiftParser *self, const char *const *entries);
guint stal_swift_read_natural (StalSwiftParser *self);
guint stal_swift_read_index (StalSwiftParser *self);

/* Nodes, which last as long as the parser. @form and @text are not copied. */
StalSwiftNode *stal_swift_leaf (StalSwiftParser *self, StalSwiftKind kind, const char *text);
StalSwiftNode *stal_swift_printf (StalSwiftParser *self, StalSwiftKind kind, const char *format,
                                  ...) G_GNUC_PRINTF (3, 4);
StalSwiftNode *stal_swift_node (StalSwiftParser *self, StalSwiftKind kind, const char *form,
                                const StalSwiftNode *const *children, guint n_children);
StalSwiftNode *stal_swift_join (StalSwiftParser *self, StalSwiftKind kind, const char *form,
                                const char *separator, const GPtrArray *items);

#define STAL_SWIFT_NODE(self, kind, form, ...)                                                     \
  stal_swift_node (self, kind, form, (const StalSwiftNode *[]){ __VA_ARGS__ },                     \
                   G_N_ELEMENTS (((const StalSwiftNode *[]){ __VA_ARGS__ })))

/* The stack. */
typedef const StalSwiftNode *(*StalSwiftPop) (StalSwiftParser *self);

void stal_swift_push (StalSwiftParser *self, const StalSwiftNode *node);
/* NULL unless the top is of one of @kinds. */
const StalSwiftNode *stal_swift_pop_if (StalSwiftParser *self, StalSwiftKind kinds);
const StalSwiftNode *stal_swift_pop (StalSwiftParser *self, StalSwiftKind kinds);
const StalSwiftNode *stal_swift_pop_type (StalSwiftParser *self);
/* All the nodes of @kinds at the top, in the order in which they were read. */
StalSwiftNode *stal_swift_pop_run (StalSwiftParser *self, StalSwiftKind kinds, const char *form,
                                   const char *separator);
/* `item '_' item*`, or the empty list. */
StalSwiftNode *stal_swift_pop_list (StalSwiftParser *self, StalSwiftPop pop_item, const char *form,
                                    const char *separator);
/* Lets later substitutions refer to @node, and returns it. */
const StalSwiftNode *stal_swift_remember (StalSwiftParser *self, const StalSwiftNode *node);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalSwiftParser, stal_swift_parser_clear)
