#include "import/perf/branch.h"

#include "import/perf/header.h"

static const struct
{
  const char *word;
  StalBranchKind kind;
} kinds[] = {
  { "jcc", STAL_BRANCH_JUMP },          { "jmp", STAL_BRANCH_JUMP },
  { "call", STAL_BRANCH_CALL },         { "return", STAL_BRANCH_RETURN },
  { "syscall", STAL_BRANCH_SYSCALL },   { "sysret", STAL_BRANCH_RESUME },
  { "int", STAL_BRANCH_INTERRUPT },     { "async", STAL_BRANCH_INTERRUPT },
  { "iret", STAL_BRANCH_RESUME },       { "abrt", STAL_BRANCH_JUMP },
  { "vmentry", STAL_BRANCH_INTERRUPT }, { "vmexit", STAL_BRANCH_RESUME },
};

/* Cuts @text at the first @marker, and puts what follows that in @after. */
static gboolean
split (StalTextSpan *text, const char *marker, StalTextSpan *after)
{
  const char *at = memmem (text->start, stal_span_length (*text), marker, strlen (marker));

  if (!at)
    return FALSE;
  *after = (StalTextSpan){ at + strlen (marker), text->end };
  text->end = at;
  return TRUE;
}

static gboolean
read_flag (StalTextSpan word, StalPerfBranch *branch)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (stal_span_equals (word, kinds[i].word))
      {
        branch->kind = kinds[i].kind;
        return TRUE;
      }
  if (stal_span_equals (word, "strt"))
    branch->starts_trace = TRUE;
  else if (stal_span_equals (word, "end"))
    branch->ends_trace = TRUE;
  else /* The first halves of "tr end", "hw int" and "tx abrt", and remarks such as "(x)". */
    return stal_span_equals (word, "tr") || stal_span_equals (word, "hw") ||
           stal_span_equals (word, "tx") || stal_span_has_prefix (word, "(");
  return TRUE;
}

static gboolean
parse_counts (StalTextSpan text, StalPerfBranch *branch)
{
  StalTextSpan first;
  StalTextSpan second;

  return split (&text, "(", &first) && split (&first, "/", &second) &&
         stal_span_strip_suffix (&second, ")") &&
         stal_parse_fixed (first.start, first.end, 0, &branch->instructions) == first.end &&
         stal_parse_fixed (second.start, second.end, 0, &branch->cycles) == second.end &&
         branch->instructions >= 0 && branch->cycles >= 0;
}

/* The compiler moves a function's unlikely blocks to "NAME.cold" or "NAME.cold.1". */
static gboolean
strip_cold (StalTextSpan *symbol)
{
  StalTextSpan name = *symbol;

  while (name.end > name.start && (g_ascii_isdigit (name.end[-1]) || name.end[-1] == '.'))
    name.end--;
  if (!stal_span_strip_suffix (&name, ".cold") && !stal_span_strip_suffix (&name, " [clone .cold]"))
    return FALSE;
  *symbol = name;
  return TRUE;
}

static StalLanding
find_landing (StalTextSpan after_symbol)
{
  StalTextSpan offset = stal_span_take_word (&after_symbol);

  if (!stal_span_has_prefix (offset, "+0x"))
    return STAL_LANDING_UNKNOWN;
  return stal_span_equals (offset, "+0x0") ? STAL_LANDING_ENTRY : STAL_LANDING_INSIDE;
}

/* The routine of Go's runtime that continues another goroutine. */
static gboolean
is_gogo (const StalPerfFrame *frame)
{
  return stal_span_equals (frame->symbol, "gogo") ||
         stal_span_equals (frame->symbol, "runtime.gogo");
}

gboolean
stal_perf_branch_parse (StalTextSpan payload, StalPerfBranch *branch)
{
  StalTextSpan target;
  StalTextSpan counts;

  *branch = (StalPerfBranch){ 0 };
  for (StalTextSpan rest = payload; read_flag (stal_span_take_word (&rest), branch);)
    payload = rest;
  if (!split (&payload, " => ", &target) ||
      (split (&target, " IPC: ", &counts) && !parse_counts (counts, branch)) ||
      !stal_perf_frame_parse (payload, &branch->from) ||
      !stal_perf_frame_parse (target, &branch->to))
    return FALSE;
  branch->landing = find_landing ((StalTextSpan){ branch->to.symbol.end, target.end });
  strip_cold (&branch->from.symbol);
  if (strip_cold (&branch->to.symbol))
    branch->landing = STAL_LANDING_INSIDE;
  branch->switches_stack =
      branch->kind == STAL_BRANCH_JUMP && is_gogo (&branch->from) && !is_gogo (&branch->to);
  return TRUE;
}

gboolean
stal_perf_decode_error_parse (StalTextSpan line, gint64 *tid, StalTextSpan *reason)
{
  StalTextSpan rest;
  gint64 pid;

  line = stal_span_trim (line);
  if (!stal_span_has_prefix (line, "instruction trace error "))
    return FALSE;
  *tid = STAL_NO_NUMBER;
  *reason = line;
  split (&line, ": ", reason);
  if (split (&line, " tid ", &rest))
    stal_perf_parse_ids (stal_span_take_word (&rest), &pid, tid);
  return TRUE;
}
