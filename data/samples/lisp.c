/* The program recorded in lisp.json.gz: a tiny Lisp that counts references. Each of two threads
 * reads and runs a script. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): the sample exists to show it, and its scripts are fixed. */

typedef enum
{
  NUMBER,
  SYMBOL,
  PAIR
} Kind;

/* The empty list, which is also false, is NULL. Functions borrow their arguments and return a new
 * reference, except cons(), which takes over both of its arguments. */
typedef struct Value Value;
struct Value
{
  Kind kind;
  int references;
  long number;
  char name[16];
  Value *head;
  Value *tail;
};

typedef struct
{
  const char *name;
  const char *source;
  long result;
} Script;

static _Thread_local Value *definitions;

static Value *
allocate (Kind kind)
{
  Value *value = calloc (1, sizeof *value);
  if (!value)
    abort ();
  value->kind = kind;
  value->references = 1;
  return value;
}

static Value *
retain (Value *value)
{
  if (value)
    value->references++;
  return value;
}

static void
release (Value *value)
{
  if (!value || --value->references > 0)
    return;
  if (value->kind == PAIR)
    {
      release (value->head);
      release (value->tail);
    }
  free (value);
}

static Value *
make_number (long number)
{
  Value *value = allocate (NUMBER);
  value->number = number;
  return value;
}

static Value *
cons (Value *head, Value *tail)
{
  Value *pair = allocate (PAIR);
  pair->head = head;
  pair->tail = tail;
  return pair;
}

static Value *
read_atom (const char **text)
{
  size_t length = strcspn (*text, " ()");
  const char *word = *text;
  *text += length;
  if (*word >= '0' && *word <= '9')
    return make_number (strtol (word, NULL, 10));
  Value *symbol = allocate (SYMBOL);
  snprintf (symbol->name, sizeof symbol->name, "%.*s", (int) length, word);
  return symbol;
}

/* Reads up to the closing parenthesis, or the end of the text. */
static Value *
read_list (const char **text)
{
  Value *list = NULL;
  for (Value **end = &list;; end = &(*end)->tail)
    {
      *text += strspn (*text, " ");
      char next = **text;
      if (next == '(' || next == ')')
        ++*text;
      if (next == ')' || next == '\0')
        return list;
      *end = cons (next == '(' ? read_list (text) : read_atom (text), NULL);
    }
}

/* The pair in @list that starts with @symbol. */
static Value *
look_up (const Value *symbol, const Value *list)
{
  for (; list; list = list->tail)
    if (strcmp (list->head->head->name, symbol->name) == 0)
      return list->head;
  return NULL;
}

static Value *
compute (char operation, long left, long right)
{
  switch (operation)
    {
    case '+':
      return make_number (left + right);
    case '-':
      return make_number (left - right);
    case '*':
      return make_number (left * right);
    case '%':
      return make_number (left % right);
    default:
      return left < right ? make_number (1) : NULL;
    }
}

static Value *eval (Value *form, Value *scope);

static Value *
eval_operator (const Value *form, Value *scope)
{
  Value *left = eval (form->tail->head, scope);
  Value *right = eval (form->tail->tail->head, scope);
  Value *result = compute (form->head->name[0], left->number, right->number);
  release (left);
  release (right);
  return result;
}

static Value *
choose_branch (const Value *operands, Value *scope)
{
  Value *condition = eval (operands->head, scope);
  Value *branch = condition ? operands->tail->head : operands->tail->tail->head;
  release (condition);
  return branch;
}

static Value *
bind_arguments (const Value *names, const Value *arguments, Value *scope)
{
  Value *bound = NULL;
  for (; names; names = names->tail, arguments = arguments->tail)
    bound = cons (cons (retain (names->head), eval (arguments->head, scope)), bound);
  return bound;
}

/* Branches and calls in tail position go round the loop and use no stack. */
static Value *
eval (Value *form, Value *scope)
{
  retain (scope);
  while (form->kind == PAIR)
    {
      const Value *function = look_up (form->head, definitions);
      if (function)
        {
          Value *inner = bind_arguments (function->tail->head, form->tail, scope);
          release (scope);
          scope = inner;
          form = function->tail->tail->head;
        }
      else if (strcmp (form->head->name, "if") == 0)
        form = choose_branch (form->tail, scope);
      else
        break;
    }
  Value *result = form->kind == PAIR
                      ? eval_operator (form, scope)
                      : retain (form->kind == SYMBOL ? look_up (form, scope)->tail : form);
  release (scope);
  return result;
}

/* A script is an expression, and then the functions it uses as (NAME (PARAMETERS) BODY). */
static void *
run_script (void *data)
{
  Script *script = data;
  pthread_setname_np (pthread_self (), script->name);
  Value *program = read_list (&script->source);
  definitions = program->tail;
  Value *result = eval (program->head, NULL);
  script->result = result->number;
  release (result);
  release (program);
  return NULL;
}

int
main (void)
{
  Script scripts[] = {
    { "fibonacci",
      "(sum 0 0)"
      "(sum (n total) (if (< n 5) (sum (+ n 1) (+ total (rounds 12 n 0))) total))"
      "(rounds (left n last) (if (< left 1) last (rounds (- left 1) n (fib n))))"
      "(fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))",
      0 },
    { "primes",
      "(count 2 0)"
      "(count (n found) (if (< n 70) (count (+ n 1) (+ found (prime n 2))) found))"
      "(prime (n d) (if (< n (* d d)) 1 (if (< (% n d) 1) 0 (prime n (+ d 1)))))",
      0 },
  };
  pthread_t threads[2];

  for (int i = 0; i < 2; i++)
    if (pthread_create (&threads[i], NULL, run_script, &scripts[i]) != 0)
      return EXIT_FAILURE;
  for (int i = 0; i < 2; i++)
    {
      pthread_join (threads[i], NULL);
      printf ("%s: %ld\n", scripts[i].name, scripts[i].result);
    }
  return EXIT_SUCCESS;
}

/* NOLINTEND(misc-no-recursion) */
