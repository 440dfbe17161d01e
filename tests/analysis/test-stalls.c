/* What piles of samples say, given the code under them. All loops are synthetic. */
#include "analysis/hotspots/stalls.h"
#include "support/test.h"
#include "support/traces.h"

#define START 0x100

typedef struct
{
  const char *code; /* instructions 4 bytes apart; each ">" before one puts 60 samples on it */
  guint n_calls;
} Program;

static Program *examined;

static StalDisassembly *
disassemble (const StalTrace *trace, StalFunctionId function, const char *const *symbol_folders,
             GCancellable *cancellable, GError **error)
{
  Program *program = examined;

  program->n_calls++;
  ck_assert_str_eq (trace->functions.data[function].name, "loop");
  if (strstr (program->code, "missing"))
    return NULL;
  StalDisassembly *code = stal_disassembly_new (function);
  g_auto (GStrv) lines = g_strsplit (program->code, "; ", -1);
  for (guint i = 0; lines[i]; i++)
    stal_array_push (
        &code->instructions,
        (StalInstruction){ START + 4 * i,
                           g_string_chunk_insert (code->strings, lines[i] + strspn (lines[i], ">")),
                           .line = 10 + i });
  for (StalLocationId id = 1; id < trace->locations.len; id++)
    if (trace->locations.data[id].function == function)
      stal_int_map_set (&code->by_location, id, (trace->locations.data[id].address - START) / 4);
  return code;
}

/* Examines @program twice, starting from the counters in @hotspot. */
static StalHotspot
examine (Program *program, StalHotspot hotspot)
{
  g_auto (GStrv) lines = g_strsplit (program->code, "; ", -1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (StalIntMap) samples = { 0 };

  for (guint i = 0; lines[i]; i++)
    if (*lines[i] == '>')
      g_string_append_printf (
          text, "app 1 1.0: 1 cycles:\n\t%x at (inlined)\n\t%x loop (/app)\n  a.c:%u\n\n",
          START + 4 * i, START + 4 * i, 10 + i);
  g_autoptr (StalTraceRef) trace = stal_test_load_text (text->str);
  for (StalLocationId id = 1; id < trace->locations.len; id++)
    if (trace->locations.data[id].is_inlined)
      stal_int_map_set (&samples, id,
                        60 * strspn (lines[(trace->locations.data[id].address - START) / 4], ">"));

  g_autoptr (StalStalls) stalls = stal_stalls_new (trace);
  examined = program;
  STAL_ARRAY_FOREACH (location, &trace->locations)
    hotspot.function = location->is_inlined ? hotspot.function : location->function;
  stal_stalls_set_disassembler (stalls, disassemble, NULL);
  hotspot.total = hotspot.costs[STAL_COST_OWN] = hotspot.n_samples = 1000;
  for (int i = 0; i < 2; i++)
    stal_stalls_examine (stalls, &hotspot, &samples, NULL);
  stal_hotspot_judge (&hotspot);
  return hotspot;
}

#define NO_COUNTERS ((StalHotspot){ .ipc = -1, .miss_rate = -1 })

static void
check (StalStall stall, const char *code)
{
  Program program = { code };
  StalHotspot hotspot = examine (&program, NO_COUNTERS);

  ck_assert_msg (hotspot.stall == stall, "%s: %d", code, hotspot.stall);
  ck_assert_int_eq (hotspot.class, stall == STAL_STALL_LOAD ? STAL_CLASS_CACHE : STAL_CLASS_CPU);
  ck_assert_uint_eq (program.n_calls, 1);
}

STAL_TEST (far_apart_accesses_suggest_misses)
{
  /* A column, a list, a hash table, a strided store, and an unrolled walk over large records. */
  check (STAL_STALL_LOAD, "addsd (%rdx),%xmm0; >add %rsi,%rdx; cmp %rdx,%rcx; jne 100 <+0x0>");
  check (STAL_STALL_LOAD, "add 0x8(%rdi),%rax; >mov (%rdi),%rdi; test %rdi,%rdi; jne 100 <+0x0>");
  check (STAL_STALL_LOAD, "imul %r8,%rax; cmp %edx,(%rdi,%rax,4); je 200; >dec %ecx; jne 100");
  check (STAL_STALL_LOAD, "movss %xmm0,(%rdx); >add $0x1000,%rdx; jmp 100");
  check (STAL_STALL_LOAD, "add (%rcx),%eax; >add 0x200(%rcx),%eax; >add $0x400,%rcx; jne 100");
  check (STAL_STALL_LOAD, "ldr x0, [x0, #8]; >cbnz x0, 100 <+0x0>");
  check (STAL_STALL_LOAD, "ldr w2, [x0], #256; >add w1, w1, w2; b.ne 100 <+0x0> // b.any");
  check (STAL_STALL_LOAD, "ldr w2, [x0], #4; >ldr x3, [x1, x2, lsl #3]; b.ne 100");
}

STAL_TEST (the_first_line_is_the_loads_and_not_the_piles)
{
  StalHotspot hotspot = examine (&(Program){ "nop; mov (%rdi),%rdi; >jmp 100" }, NO_COUNTERS);

  ck_assert_uint_eq (hotspot.n_lines, 1);
  ck_assert_int_eq (hotspot.lines[0].kind, STAL_LINE_LOAD);
  ck_assert_uint_eq (hotspot.lines[0].number, 11);
}

STAL_TEST (a_pile_behind_a_cached_load_does_not)
{
  /* A search, an unrolled search, a small table, a reloaded pointer, and a counter on the stack. */
  check (STAL_STALL_OTHER, "add $0x1,%rax; cmp %edx,(%rdi,%rax,4); >jne 100");
  check (STAL_STALL_OTHER, "cmp (%r15),%rax; >cmp 0x40(%r15),%rax; >sub $0xffffffffffffff80,%r15; "
                           "jne 100");
  check (STAL_STALL_OTHER,
         "movzbl %al,%edx; movzbl (%rdi),%ecx; xor %ecx,%edx; xor (%rsi,%rdx,4),%eax; "
         ">inc %rdi; jne 100");
  check (STAL_STALL_OTHER, "mov (%rdi),%rax; add (%rax,%rcx,8),%rdx; >inc %rcx; jne 100");
  check (STAL_STALL_OTHER, "mov -0x4(%rbp),%eax; add (%rdi,%rax,4),%edx; >addl $0x1,-0x4(%rbp); "
                           "jne 100");
  check (STAL_STALL_OTHER, "ldr w2, [x0, x1, lsl #2]; >add x1, x1, #0x1; b.ne 100");
  check (STAL_STALL_OTHER, "ldp x2, x3, [x0, #16]!; >cmp x2, x1; b.ne 100");
}

STAL_TEST (slow_arithmetic_is_work)
{
  check (STAL_STALL_DIVISION, "div %r8; >add %rdx,%rcx; jne 100");
  check (STAL_STALL_DIVISION, "vsqrtsd (%rax),%xmm0,%xmm0; >add %rsi,%rax; jne 100");
  check (STAL_STALL_DIVISION, "udiv x0, x1, x2; >msub x0, x0, x2, x1; b 100");
  check (STAL_STALL_OTHER, "imul %rsi,%rax; >cmp %rdi,%rcx; jne 100");
  check (STAL_STALL_OTHER, "mov (%rdi),%rdi; >nop; imul %rsi,%rax; >>nop; jne 100");
  check (STAL_STALL_OTHER, "mov (,; >j ,,,,,; ldr [; add %,(%; str x");
}

STAL_TEST (code_is_read_once_and_only_where_it_matters)
{
  Program missing = { "missing; >nop" };
  StalHotspot hotspot = examine (&missing, NO_COUNTERS);

  ck_assert_int_eq (hotspot.stall, STAL_STALL_UNKNOWN);
  ck_assert_double_eq (hotspot.pile, 1);
  ck_assert_uint_eq (hotspot.pile_address, START + 4);
  ck_assert_uint_eq (missing.n_calls, 1);

  Program list = { "mov (%rdi),%rdi; >jmp 100" };
  ck_assert_int_eq (examine (&list, (StalHotspot){ .ipc = 3, .miss_rate = -1 }).class,
                    STAL_CLASS_CPU);
  ck_assert_uint_eq (list.n_calls, 0);
}

STAL_TEST (the_code_explains_a_low_ipc)
{
  StalHotspot slow = { .ipc = 0.3, .miss_rate = -1 };

  ck_assert_int_eq (examine (&(Program){ "div %r8; >jmp 100" }, slow).class, STAL_CLASS_CPU);
  ck_assert_int_eq (examine (&(Program){ "mov (%rdi),%rdi; >jmp 100" }, slow).confidence,
                    STAL_CONFIDENCE_LIKELY);
}
