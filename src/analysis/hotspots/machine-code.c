/* Samples pile up behind a load in almost any tight loop, even one whose data is all in the cache.
 * What tells a miss is the addresses. So the loop around the load is run on made-up values,
 * straight through its branches, to see whether the load keeps landing far from all earlier
 * accesses. */
#include "analysis/hotspots/machine-code.h"

#define LINE_BITS 6
/* Enough for a table of 64 KiB to count as cached. */
#define N_ROUNDS 512
#define MAX_LOOP_LENGTH 256
/* A function this short has its samples behind a load whatever the load costs. */
#define MIN_FUNCTION_LENGTH 16
#define MAX_OPERANDS 4

/* The general registers have their own numbers, below these. */
enum
{
  REGISTER_STACK = 32,
  REGISTER_ZERO,  /* also stands for none, and for the program counter */
  REGISTER_OTHER, /* all vector registers */
  N_REGISTERS
};

/* A register, a constant or an address: `base + (index << shift) + constant`. */
typedef struct
{
  gboolean is_memory;
  guint8 base, index, shift;
  guint32 constant;
} Operand;

#define NO_OPERAND ((Operand){ FALSE, REGISTER_ZERO, REGISTER_ZERO })

typedef enum
{
  ACTION_IGNORE,
  ACTION_COMPARE,
  ACTION_BRANCH,
  /* From here on, they have a result. */
  ACTION_MIX, /* any other: the result is some function of the operands */
  ACTION_CALL,
  ACTION_DIVIDE,
  ACTION_MOVE,
  ACTION_MOVE_BYTE,
  ACTION_STORE,
  ACTION_ADDRESS,
  ACTION_ADD,
  ACTION_SUBTRACT,
  ACTION_STEP,
  ACTION_AND,
  ACTION_XOR,
  ACTION_SHIFT_LEFT,
  ACTION_SHIFT_RIGHT,
} Action;

/* `result = left ACTION right`. */
typedef struct
{
  Action action;
  Operand result, left, right;
  Operand memory;    /* whichever operand is in memory, if any */
  guint32 increment; /* that AArch64 adds to the address's base */
  guint64 target;    /* of a branch */
} Operation;

/* Parsing */

static Action
find_action (const char *mnemonic, gboolean is_x86)
{
  /* Patterns, of which the first match counts. */
  static const struct
  {
    Action action;
    const char *x86, *arm;
  } actions[] = {
    { ACTION_DIVIDE, "*div* *sqrt*", "*div *sqrt" },
    { ACTION_IGNORE, "nop* cs data16 lock xchg rep* push* prefetch*",
      "nop prfm ldax* ldx* ldadd*" },
    { ACTION_COMPARE, "cmp* test* bt *comis?", "cmp cmn tst ccmp fcmp*" },
    { ACTION_BRANCH, "j*", "b b.* cbz cbnz tbz tbnz" },
    { ACTION_CALL, "call*", "bl blr" },
    { ACTION_MOVE_BYTE, "movzb* movsb? set*", "ldrb ldurb ldrsb uxtb cset" },
    { ACTION_MOVE, "mov* vmov*", "mov ld* sxtw" },
    { ACTION_STORE, "", "st*" },
    { ACTION_ADDRESS, "lea", "" },
    { ACTION_ADD, "add add? or", "add adds orr" },
    { ACTION_SUBTRACT, "sub sub?", "sub subs" },
    { ACTION_STEP, "inc* dec*", "" },
    { ACTION_AND, "and andl andq", "and ands" },
    { ACTION_XOR, "xor", "eor" },
    { ACTION_SHIFT_LEFT, "shl shll shlq", "lsl sbfiz ubfiz" },
    { ACTION_SHIFT_RIGHT, "shr sar", "lsr asr" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_auto (GStrv) patterns = g_strsplit (is_x86 ? actions[i].x86 : actions[i].arm, " ", -1);
      for (char **pattern = patterns; *pattern; pattern++)
        if (g_pattern_match_simple (*pattern, mnemonic))
          return actions[i].action;
    }
  return ACTION_MIX;
}

/* All widths of a register are one: %rax, %eax, %ax and %al. @name follows the percent sign. */
static guint8
parse_x86_register (const char *name)
{
  static const char *const names[] = { "ax", "dx", "cx", "bx", "si", "di", "bp", "sp",
                                       "al", "dl", "cl", "bl", "ah", "dh", "ch", "bh" };

  if (*name == 'r' && g_ascii_isdigit (name[1]))
    return g_ascii_strtoull (name + 1, NULL, 10) % 16;
  name += *name == 'r' || *name == 'e';
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_has_prefix (name, names[i]))
      return i == 7 ? REGISTER_STACK : i < 8 ? i : i % 4;
  return g_str_has_prefix (name, "ip") ? REGISTER_ZERO : REGISTER_OTHER;
}

/* "%rax", "$0x8" or "-0x8(%rax,%rcx,4)". */
static Operand
parse_x86_operand (const char *text)
{
  Operand self = NO_OPERAND;
  const char *open = strchr (text, '(');

  if (*text == '%' && !open)
    self.base = parse_x86_register (text + 1);
  self.constant = g_ascii_strtoull (text + (*text == '$'), NULL, 16);
  if (!open)
    return self;
  const char *comma = strchr (open, ',');
  const char *scale = comma ? strchr (comma + 1, ',') : NULL;
  self.is_memory = TRUE;
  if (open[1] == '%')
    self.base = parse_x86_register (open + 2);
  if (scale && comma[1] == '%')
    {
      self.index = parse_x86_register (comma + 2);
      self.shift = g_bit_storage (g_ascii_strtoull (scale + 1, NULL, 10) & 15) - 1;
    }
  return self;
}

static guint8
parse_arm_register (const char *name)
{
  if ((*name == 'x' || *name == 'w') && name[1])
    return name[1] == 'z' ? REGISTER_ZERO : g_ascii_strtoull (name + 1, NULL, 10) % 32;
  return g_str_has_prefix (name, "sp") ? REGISTER_STACK : REGISTER_OTHER;
}

static guint32
parse_arm_constant (const char *text)
{
  const char *hash = strchr (text, '#');

  return hash ? g_ascii_strtoull (hash + 1, NULL, 0) : 0;
}

/* "x0", "#0x8", "[x0, #8]" or "[x0, x1, lsl #3]". */
static Operand
parse_arm_operand (const char *text)
{
  Operand self = NO_OPERAND;
  const char *second = strstr (text, ", ");

  self.is_memory = *text == '[';
  if (*text != '#')
    self.base = parse_arm_register (text + self.is_memory);
  if (second && second[2] != '#')
    {
      self.index = parse_arm_register (second + 2);
      self.shift = parse_arm_constant (text) % 32;
    }
  else
    self.constant = parse_arm_constant (text);
  return self;
}

/* Cuts @text at the commas outside of brackets. */
static guint
split_operands (char *text, char *parts[MAX_OPERANDS])
{
  guint n_parts = 0;
  int depth = 0;

  for (char *at = text, *start = text; *text && n_parts < MAX_OPERANDS; at++)
    {
      gboolean is_end = !*at;
      depth += (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
      if (!is_end && (*at != ',' || depth > 0))
        continue;
      *at = '\0';
      parts[n_parts++] = start + (*start == ' ');
      start = at + 1;
      if (is_end)
        break;
    }
  return n_parts;
}

/* The result comes last, and is mostly an operand too. */
static void
parse_x86_operands (Operation *self, char **parts, guint n_parts)
{
  Operand first = parse_x86_operand (parts[0]);

  self->result = parse_x86_operand (parts[n_parts - 1]);
  self->left = n_parts > 2 ? parse_x86_operand (parts[1]) : self->result;
  self->right = n_parts > 1 ? first : (Operand){ FALSE, REGISTER_ZERO, REGISTER_ZERO, 0, 1 };
  if (self->action != ACTION_ADDRESS)
    self->memory = first.is_memory ? first : self->left.is_memory ? self->left : self->result;
  /* A division or a wide product leaves a hash or a remainder in %rdx. */
  if (n_parts == 1 && (self->action == ACTION_DIVIDE || self->action == ACTION_MIX))
    {
      self->result = parse_x86_operand ("%rdx");
      self->right = parse_x86_operand ("%rax");
    }
}

static void
parse_arm_operands (Operation *self, char **parts, guint n_parts)
{
  self->result = parse_arm_operand (parts[0]);
  self->left = self->right = parse_arm_operand (parts[MIN (1, n_parts - 1)]);
  if (n_parts > 2)
    self->right = parse_arm_operand (parts[2]);
  for (guint i = 1; i < n_parts; i++)
    if (*parts[i] == '[')
      {
        self->memory = self->right = parse_arm_operand (parts[i]);
        if (i + 1 < n_parts || strchr (parts[i], '!'))
          self->increment = parse_arm_constant (parts[n_parts - 1]);
      }
  if (self->action == ACTION_STORE)
    {
      self->right = self->result;
      self->result = self->memory;
    }
  else if (n_parts > 3 && self->action == ACTION_ADD)
    self->right = (Operand){ FALSE, REGISTER_ZERO, self->right.base,
                             parse_arm_constant (parts[3]) % 32, self->right.constant };
}

static Operation
parse (const StalInstruction *instruction, gboolean is_x86)
{
  /* What follows is a comment, or the name of an address. */
  g_autofree char *text =
      g_strndup (instruction->text, strcspn (instruction->text, is_x86 ? "#<" : "/<"));
  char *space = strchr (g_strchomp (text), ' ');
  char *parts[MAX_OPERANDS];
  Operation self = { ACTION_IGNORE, NO_OPERAND, NO_OPERAND, NO_OPERAND, NO_OPERAND };

  if (!space)
    return self;
  *space = '\0';
  guint n_parts = split_operands (space + 1, parts);
  if (n_parts > 0)
    self.action = find_action (text, is_x86);
  if (self.action == ACTION_BRANCH)
    self.target = g_ascii_strtoull (parts[n_parts - 1], NULL, 16);
  else if (self.action != ACTION_IGNORE)
    (is_x86 ? parse_x86_operands : parse_arm_operands) (&self, parts, n_parts);
  return self;
}

/* Running. Only the distances between addresses matter, so 32 bits are enough. */

typedef struct
{
  guint32 registers[N_REGISTERS];
  StalIntMap stored; /* by address, for variables that live on the stack */
  StalIntMap lines;  /* the set of cache lines touched */
} Machine;

static guint32
mix (guint32 left, guint32 right)
{
  guint64 product = (stal_pair (left, right) + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return ((product ^ product >> 32) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32;
}

static guint32
get_sum (const Machine *self, Operand operand)
{
  return self->registers[operand.base] + (self->registers[operand.index] << operand.shift) +
         operand.constant;
}

static guint32
get_value (const Machine *self, Operand operand)
{
  guint32 sum = get_sum (self, operand);

  if (!operand.is_memory)
    return sum;
  guint32 stored = stal_int_map_get (&self->stored, sum);
  return stored == STAL_NONE ? mix (sum, 0) : stored;
}

static guint32
compute (const Machine *self, const Operation *operation)
{
  guint32 left = get_value (self, operation->left);
  guint32 right = get_value (self, operation->right);

  switch (operation->action)
    {
    case ACTION_MOVE:
    case ACTION_STORE:
      return right;
    case ACTION_MOVE_BYTE:
      return right & 0xff;
    case ACTION_ADDRESS:
      return get_sum (self, operation->right);
    case ACTION_ADD:
    case ACTION_STEP:
      return left + right;
    case ACTION_SUBTRACT:
      return left - right;
    case ACTION_AND:
      /* A mask in a register is taken to be wide. A sum keeps the pattern of the other operand. */
      return operation->right.base == REGISTER_ZERO ? left & right : left + right;
    case ACTION_XOR:
      return left ^ right;
    case ACTION_SHIFT_LEFT:
      return left << right % 32;
    case ACTION_SHIFT_RIGHT:
      return left >> right % 32;
    default:
      return mix (left, right);
    }
}

/* Returns whether @operation touches a line that is neither cached nor next to one that is. */
static gboolean
execute (Machine *self, const Operation *operation, guint32 round)
{
  gboolean misses = operation->memory.is_memory;

  if (operation->memory.is_memory)
    {
      guint64 line = get_sum (self, operation->memory) >> LINE_BITS;
      for (guint64 near = line; near < line + 3; near++)
        misses &= stal_int_map_get (&self->lines, near) == STAL_NONE;
      stal_int_map_set (&self->lines, line + 1, TRUE);
    }
  if (operation->action == ACTION_CALL)
    self->registers[0] = mix (round, 0);
  else if (operation->action < ACTION_MIX)
    return misses;
  else if (operation->result.is_memory)
    stal_int_map_set (&self->stored, get_sum (self, operation->result),
                      MIN (compute (self, operation), STAL_NONE - 1));
  else
    self->registers[operation->result.base] = compute (self, operation);
  self->registers[operation->memory.base] += operation->increment;
  self->registers[REGISTER_ZERO] = 0;
  return misses;
}

/* Runs @operations from @first to @last. Code that is no loop gets new arguments each round. */
static gboolean
is_scattered (const Operation *first, const Operation *last, const Operation *access,
              gboolean is_loop)
{
  Machine self = { 0 };
  guint n_late_misses = 0;

  for (guint32 round = 0; round < N_ROUNDS; round++)
    {
      for (guint32 i = 0; i < REGISTER_STACK && (round == 0 || !is_loop); i++)
        self.registers[i] = mix (round, i + 1);
      self.registers[REGISTER_STACK] = 0;
      for (const Operation *operation = first; operation <= last; operation++)
        if (execute (&self, operation, round) && operation == access && round >= N_ROUNDS / 2)
          n_late_misses++;
    }
  stal_int_map_clear (&self.stored);
  stal_int_map_clear (&self.lines);
  return n_late_misses > N_ROUNDS / 4;
}

/* Finding the loop */

/* The instructions around a pile. */
typedef struct
{
  const StalInstruction *instructions;
  Operation *operations;
  gsize length;
} Window;

static gboolean
misses_cache (const Window *self, gsize access)
{
  gsize first = 0, last = self->length;

  if (!self->operations[access].memory.is_memory)
    return FALSE;
  /* The innermost loop is the shortest jump back across the access. */
  for (gsize end = access; end < self->length; end++)
    {
      guint64 target = self->operations[end].target;
      if (target < self->instructions[0].address || target > self->instructions[access].address ||
          self->operations[end].action != ACTION_BRANCH)
        continue;
      gsize start = STAL_LOWER_BOUND (i, 0, access, self->instructions[i].address < target);
      if (end - start < last - first)
        {
          first = start;
          last = end;
        }
    }
  gboolean is_loop = last < self->length;
  return (is_loop || self->length >= MIN_FUNCTION_LENGTH) &&
         is_scattered (self->operations + first, self->operations + (is_loop ? last : access),
                       self->operations + access, is_loop);
}

StalStall
stal_machine_code_find_stall (const StalDisassembly *code, gsize *index)
{
  const StalInstruction *all = code->instructions.data;
  gsize pile = *index, first = pile, end = pile;
  gboolean is_x86 = FALSE;

  while (first > 0 && pile - first < MAX_LOOP_LENGTH && all[first - 1].symbol == all[pile].symbol)
    first--;
  while (end < code->instructions.len && end - pile < MAX_LOOP_LENGTH &&
         all[end].symbol == all[pile].symbol)
    end++;
  for (gsize i = first; i < end; i++)
    is_x86 |= strchr (all[i].text, '%') != NULL;
  g_autofree Operation *operations = g_new0 (Operation, end - first + 1);
  for (gsize i = first; i < end; i++)
    operations[i - first] = parse (&all[i], is_x86);

  /* A precise event names the slow instruction itself, and any other the one after it. A comparison
   * and its branch may run as one. */
  Window window = { all + first, operations, end - first };
  gsize sampled = pile - first;
  gsize earliest = sampled - (sampled > 0);
  if (earliest > 0 && operations[earliest].action == ACTION_BRANCH &&
      operations[earliest - 1].action == ACTION_COMPARE)
    earliest--;
  for (gsize i = earliest; i <= sampled; i++)
    if (operations[i].action == ACTION_DIVIDE)
      return STAL_STALL_DIVISION;
    else if (misses_cache (&window, i))
      {
        *index = first + i;
        return STAL_STALL_LOAD;
      }
  return STAL_STALL_OTHER;
}
