#include "symbols/swift/node.h"

/* Substitutions share nodes, so a short symbol can stand for a huge tree. */
#define MAX_DEPTH 512
#define MAX_LENGTH 32768
#define MAX_VISITS 131072

typedef struct
{
  GString *text;
  guint n_visits;
} Output;

static gboolean
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
print (const StalSwiftNode *node, Output *output, guint depth)
{
  if (depth > MAX_DEPTH || ++output->n_visits > MAX_VISITS)
    return FALSE;
  for (const char *at = node->form; *at; at++)
    {
      if (*at != '%' || !node->children)
        g_string_append_c (output->text, *at);
      else if (*++at != '*')
        {
          if (!print (node->children[*at - '0'], output, depth + 1))
            return FALSE;
        }
      else
        for (guint i = 0; i < node->n_children; i++)
          {
            g_string_append (output->text, i > 0 ? node->separator : "");
            if (!print (node->children[i], output, depth + 1))
              return FALSE;
          }
    }
  return output->text->len <= MAX_LENGTH;
}

char *
stal_swift_node_print (const StalSwiftNode *self)
{
  Output output = { .text = g_string_new (NULL) };
  gboolean printed = print (self, &output, 0);

  return g_string_free (output.text, !printed);
}
