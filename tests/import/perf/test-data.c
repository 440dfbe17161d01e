/* All recordings are synthetic. */
#include "import/load.h"
#include "import/perf/recording.h"
#include "support/scratch.h"
#include "support/seeds.h"
#include "support/test.h"
#include "support/traces.h"
#include "symbols/native/elf-file.h"

#include <elf.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

#define MAIN " q0x401010"
#define WORK " q0x402010"
#define LEAF " q0x403010"
#define IN_KERNEL " q-128"
#define IN_USER " q-512"
#define CLOCK PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK
#define SAMPLE(recording, ...) stal_test_add_sample (recording, (StalTestSample){ __VA_ARGS__ })
#define ELF(name, build, machine, ...)                                                             \
  stal_test_write_elf (name, build, machine, (const char *[]){ __VA_ARGS__, NULL })

/* Process 7 runs "app", with the functions main, work and leaf. */
static void
start (StalTestRecording *recording, StalTestEvent event)
{
  stal_test_add_event (recording, event);
  stal_test_add_record (recording, PERF_RECORD_COMM, 0, 7, 1, "i7 i7 sapp");
  stal_test_add_mapping (recording, 7, 2, ELF ("app", 1, EM_X86_64, "main", "work", "leaf"), 1);
}

static const StalTrace *
try_load (const GString *bytes, GError **error)
{
  const char *path = stal_scratch_write ("-a; $(name).data", bytes->str, (gssize) bytes->len);
  StalLoadOptions options = { .symbol_folders =
                                  (const char *[]){ stal_scratch_path ("symbols"), NULL } };
  g_autoptr (StalProgress) progress = stal_progress_new ();

  stal_test_keep_seed (path, "perf-data");
  return stal_import_load ((const char *[]){ path, NULL }, options, progress, error);
}

static const StalTrace *
load_bytes (const GString *bytes)
{
  g_autoptr (GError) error = NULL;
  const StalTrace *trace = try_load (bytes, &error);

  ck_assert_msg (trace, "%s", error ? error->message : "");
  return trace;
}

static const StalTrace *
load (const StalTestRecording *recording)
{
  g_autoptr (GString) bytes = stal_test_recording_to_bytes (recording);

  return load_bytes (bytes);
}

/* @warning is NULL if there may be any, and empty if there must be none. */
static void
expect_bytes (const GString *bytes, const char *folded, const char *warning)
{
  g_autoptr (StalTraceRef) trace = load_bytes (bytes);
  g_autofree char *warnings = stal_test_join_warnings (trace);

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), folded);
  if (warning && *warning)
    stal_assert_contains (warnings, warning);
  else if (warning)
    ck_assert_str_eq (warnings, "");
}

static void
expect (const StalTestRecording *recording, const char *folded, const char *warning)
{
  g_autoptr (GString) bytes = stal_test_recording_to_bytes (recording);

  expect_bytes (bytes, folded, warning);
}

static void
set_arch (StalTestRecording *recording, const char *arch)
{
  stal_test_add_feature (recording, STAL_FEATURE_ARCH, "i8 s%s", arch);
}

/* The container */

STAL_TEST (files_and_pipes_in_either_byte_order_and_any_compression_read_alike)
{
  static const guint32 compressions[] = { 0, STAL_RECORD_COMPRESSED, STAL_RECORD_COMPRESSED2 };

  for (int i = 0; i < 12; i++)
    {
      g_auto (StalTestRecording) recording = { i & 1, i >> 1 & 1, compressions[i / 4] };

      start (&recording, (StalTestEvent){ CLOCK });
      set_arch (&recording, "s390x");
      stal_test_add_feature (&recording, STAL_FEATURE_OSRELEASE, "i8 s6.1");
      stal_test_add_feature (&recording, STAL_FEATURE_NRCPUS, "i8 i4");
      stal_test_add_feature (&recording, STAL_FEATURE_CMDLINE, "i2 i16 s/bin/perf i8 sa^b");
      SAMPLE (&recording, 10, IN_USER LEAF WORK MAIN, .period = 5);
      SAMPLE (&recording, 30, IN_USER WORK MAIN, .period = 2);
      expect (&recording, "main;work 2\nmain;work;leaf 5\n", "");
      g_autoptr (StalTraceRef) trace = load (&recording);
      ck_assert_str_eq (trace->facts[STAL_FACT_COMMAND], "perf 'a b'");
      ck_assert_str_eq (trace->facts[STAL_FACT_SYSTEM], "Linux 6.1 s390x");
      ck_assert_str_eq (trace->facts[STAL_FACT_PROCESSOR], "4 × s390x");
      ck_assert_str_eq (trace->facts[STAL_FACT_EVENTS], "cpu-clock");
      ck_assert_str_eq (trace->threads.data[0].name, "app");
      ck_assert_int_eq (trace->origin_ns, 10);
    }
}

STAL_TEST (a_big_endian_machine_of_32_bits_has_its_features)
{
  g_auto (StalTestRecording) recording = { .is_big_endian = TRUE };

  start (&recording, (StalTestEvent){ CLOCK });
  set_arch (&recording, "ppc");
  SAMPLE (&recording, 10, MAIN);
  g_autoptr (GString) bytes = stal_test_recording_to_bytes (&recording);
  memcpy (bytes->str + 72, bytes->str + 76, 4);
  memset (bytes->str + 76, 0, 4);
  g_autoptr (StalTraceRef) trace = load_bytes (bytes);
  ck_assert_pstr_eq (trace->facts[STAL_FACT_PROCESSOR], "ppc");
}

STAL_TEST (any_field_may_be_added_to_samples_or_left_out)
{
  static const guint64 fields[] = {
    PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,         PERF_SAMPLE_TIME,      PERF_SAMPLE_ADDR,
    PERF_SAMPLE_ID,         PERF_SAMPLE_STREAM_ID,  PERF_SAMPLE_CPU,       PERF_SAMPLE_PERIOD,
    PERF_SAMPLE_READ,       PERF_SAMPLE_RAW,        PERF_SAMPLE_REGS_USER, PERF_SAMPLE_BRANCH_STACK,
    PERF_SAMPLE_WEIGHT,     PERF_SAMPLE_STACK_USER, PERF_SAMPLE_CALLCHAIN,
  };
  guint64 all = PERF_SAMPLE_TID;

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    all |= fields[i];
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (fields); i++)
    {
      g_auto (StalTestRecording) recording = { 0 };
      guint64 chosen = (i % 2 ? all : STAL_USUAL_FIELDS) ^ fields[i / 2];

      start (&recording, (StalTestEvent){ CLOCK, chosen, 5, .registers = 3 });
      SAMPLE (&recording, 10, LEAF MAIN, .period = 5, .counts = "q9", .raw = "i1",
              .branches = "q1 q2 q3 q4", .registers = "q5 q6", .stack = "q7");
      expect (&recording, chosen & PERF_SAMPLE_CALLCHAIN ? "main;leaf 5\n" : "leaf 5\n", "");
    }
}

STAL_TEST (a_sample_may_lack_any_address)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK, PERF_SAMPLE_TID | PERF_SAMPLE_TIME, 5 });
  SAMPLE (&recording, 10);
  expect (&recording, "[no stack] 5\n", "");
}

STAL_TEST (a_frequency_is_not_taken_for_a_period)
{
  for (int i = 0; i < 2; i++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      start (&recording, (StalTestEvent){ i ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE, 0,
                                          STAL_USUAL_FIELDS & ~PERF_SAMPLE_PERIOD, 4000, TRUE });
      SAMPLE (&recording, 10, MAIN);
      expect (&recording, i ? "main 250000\n" : "main 1\n", "");
    }
}

STAL_TEST (events_with_different_layouts_are_told_apart)
{
  g_auto (StalTestRecording) recording = { 0 };
  guint64 fields = STAL_USUAL_FIELDS | PERF_SAMPLE_IDENTIFIER;

  start (&recording, (StalTestEvent){ CLOCK, fields });
  stal_test_add_event (&recording, (StalTestEvent){ PERF_TYPE_HW_CACHE, 0x10002,
                                                    fields | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU });
  SAMPLE (&recording, 10, WORK MAIN, .period = 2);
  SAMPLE (&recording, 11, LEAF MAIN, .event = 1, .period = 3);
  g_autoptr (StalTraceRef) trace = load (&recording);
  stal_assert_taken_str (stal_test_fold_samples (trace, "cpu-clock"), "main;work 2\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "LLC-load-misses"), "main;leaf 3\n");
}

STAL_TEST (members_of_a_group_weigh_what_their_counts_grew_by)
{
  g_auto (StalTestRecording) recording = { 0 };
  StalTestEvent event = { PERF_TYPE_HARDWARE, 0, STAL_USUAL_FIELDS | PERF_SAMPLE_READ,
                          .read_format =
                              PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED };

  start (&recording, event);
  event.config = PERF_COUNT_HW_INSTRUCTIONS;
  stal_test_add_event (&recording, event);
  SAMPLE (&recording, 10, WORK MAIN, .counts = "q2 q77 q10 q100 q40 q101");
  SAMPLE (&recording, 20, LEAF MAIN, .counts = "q2 q88 q25 q100 q41 q101");
  g_autoptr (StalTraceRef) trace = load (&recording);
  stal_assert_taken_str (stal_test_fold_samples (trace, "cycles"), "main;leaf 15\nmain;work 10\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, "instructions"),
                         "main;leaf 1\nmain;work 40\n");
}

STAL_TEST (both_kinds_of_core_count_as_one_measure)
{
  for (int is_named = 0; is_named < 2; is_named++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      start (&recording, (StalTestEvent){ PERF_TYPE_HARDWARE, (guint64) 4 << 32 });
      stal_test_add_event (&recording, (StalTestEvent){ PERF_TYPE_HARDWARE, (guint64) 8 << 32 });
      if (is_named)
        stal_test_add_feature (&recording, STAL_FEATURE_EVENT_DESC,
                               "i2 i0 i1 i24 scpu_core/cycles/ q100 i1 i24 scpu_atom/cycles/ q101");
      SAMPLE (&recording, 10, MAIN, .period = 2);
      SAMPLE (&recording, 20, MAIN, .event = 1, .period = 3);
      expect (&recording, "main 5\n", "");
    }
}

STAL_TEST (lost_samples_are_counted_once)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  SAMPLE (&recording, 10, MAIN);
  stal_test_add_record (&recording, PERF_RECORD_LOST, 0, 7, 11, "q100 q30");
  stal_test_add_record (&recording, PERF_RECORD_LOST, 0, 7, 12, "q100 q12");
  stal_test_add_record (&recording, PERF_RECORD_LOST_SAMPLES, 0, 7, 0, "q42");
  expect (&recording, "main 1\n", "lost samples (42)");
}

STAL_TEST (killed_cut_and_damaged_files_give_the_samples_so_far)
{
  const gsize sample_size = 64, data_size_at = 48;

  for (int is_pipe = 0; is_pipe < 2; is_pipe++)
    {
      g_auto (StalTestRecording) recording = { .is_pipe = is_pipe };

      start (&recording, (StalTestEvent){ CLOCK });
      SAMPLE (&recording, 10, MAIN);
      SAMPLE (&recording, 20, MAIN);
      g_autoptr (GString) bytes = stal_test_recording_to_bytes (&recording);
      char *size = bytes->str + bytes->len - sample_size + 6;
      *size = 3;
      expect_bytes (bytes, "main 1\n", "damaged at byte");
      *size = (char) sample_size;
      expect_bytes (g_string_truncate (bytes, bytes->len - 1), "main 1\n", "is cut off");
      if (is_pipe)
        continue;
      memset (bytes->str + data_size_at, 0, 8);
      expect_bytes (bytes, "main 1\n", "perf was killed");
    }
}

STAL_TEST (a_file_cut_anywhere_is_refused_or_has_a_warning)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  set_arch (&recording, "x86_64");
  SAMPLE (&recording, 10, MAIN);
  g_autoptr (GString) bytes = stal_test_recording_to_bytes (&recording);
  while (bytes->len > 16)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (StalTraceRef) trace = try_load (g_string_truncate (bytes, bytes->len - 5), &error);
      ck_assert (trace ? trace->warnings.len > 0 : *error->message != '\0');
    }
}

STAL_TEST (perfs_messages_after_a_pipe_are_no_damage)
{
  g_auto (StalTestRecording) recording = { .is_pipe = TRUE };

  start (&recording, (StalTestEvent){ CLOCK });
  SAMPLE (&recording, 10, MAIN);
  g_string_append (recording.records, "[ perf record: Woken up 1 times to write data ]\n");
  expect (&recording, "main 1\n", "");
}

STAL_TEST (a_sample_that_is_too_short_is_skipped)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  stal_test_add_record (&recording, PERF_RECORD_SAMPLE, 0, 7, 5, "q1 q2 q3 q4 q5 q-1");
  SAMPLE (&recording, 10, MAIN);
  expect (&recording, "main 1\n", "could not be read");
}

STAL_TEST (counts_and_parts_of_folders_are_refused_with_the_remedy)
{
  for (int is_part = 0; is_part < 2; is_part++)
    {
      g_auto (StalTestRecording) recording = { 0 };
      g_autoptr (GError) error = NULL;

      start (&recording, (StalTestEvent){ CLOCK });
      stal_test_add_feature (&recording, is_part ? STAL_FEATURE_DIR_FORMAT : STAL_FEATURE_STAT,
                             "q1");
      g_autoptr (GString) bytes = stal_test_recording_to_bytes (&recording);
      ck_assert_ptr_null (try_load (bytes, &error));
      stal_assert_contains (error->message, is_part ? "perf script -i FOLDER" : "perf stat");
    }
}

/* Processes */

STAL_TEST (forks_execs_and_new_mappings_count_by_time_and_not_by_order)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  SAMPLE (&recording, 70, MAIN, .pid = 8, .period = 1);
  SAMPLE (&recording, 55, MAIN, .pid = 8, .period = 2);
  SAMPLE (&recording, 40, MAIN, .pid = 8, .period = 4);
  SAMPLE (&recording, 40, MAIN, .period = 8);
  SAMPLE (&recording, 25, MAIN, .period = 16);
  SAMPLE (&recording, 70, MAIN, .pid = 9, .period = 32);
  stal_test_add_mapping (&recording, 8, 60, ELF ("other", 2, EM_X86_64, "after_exec"), 2);
  stal_test_add_record (&recording, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, 8, 50,
                        "i8 i8 sother");
  stal_test_add_record (&recording, PERF_RECORD_FORK, 0, 9, 35, "i9 i8 i9 i8 q35");
  stal_test_add_mapping (&recording, 7, 30, ELF ("plugin", 3, EM_X86_64, "remapped"), 3);
  stal_test_add_record (&recording, PERF_RECORD_FORK, 0, 8, 20, "i8 i7 i8 i7 q20");
  expect (&recording, "[unknown] 2\nafter_exec 1\nmain 52\nremapped 8\n", NULL);
}

STAL_TEST (code_that_takes_turns_at_one_address_keeps_its_names)
{
  g_auto (StalTestRecording) recording = { 0 };
  const char *paths[] = { ELF ("a", 2, EM_X86_64, "a"), "//anon", ELF ("b", 3, EM_X86_64, "b"),
                          "//anon" };

  start (&recording, (StalTestEvent){ CLOCK });
  stal_scratch_write ("symbols/perf-7.map", "401000 100 jitted\n", -1);
  for (int i = 0; i < 400; i++)
    {
      stal_test_add_mapping (&recording, 7, 10 + 2 * i, paths[i % 4], i % 2 ? 0 : 2 + i % 4 / 2);
      SAMPLE (&recording, 11 + 2 * i, MAIN);
    }
  expect (&recording, "a 100\nb 100\njitted 200\n", NULL);
}

STAL_TEST (an_address_under_too_many_ranges_is_unknown_and_not_guessed)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  for (int i = 0; i < 2000; i++)
    stal_test_add_record (&recording, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, 7, 20 + i,
                          "i7 i7 q0x401000 q%d q0 s/none", 0x100 + i);
  SAMPLE (&recording, 10, MAIN);
  SAMPLE (&recording, 11, WORK);
  expect (&recording, "[unknown] 1\nwork 1\n", NULL);
}

/* Stacks */

STAL_TEST (a_return_address_belongs_to_the_call_before_it)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  SAMPLE (&recording, 10, IN_USER " q0x403000 q0x402100" MAIN " q0x12345");
  expect (&recording, "main;work;leaf 1\n", "");
}

static void
add_kernel (StalTestRecording *recording)
{
  stal_test_add_record (recording, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, 0, 0,
                        "i-1 i0 q0xffffffff81000000 q0x100000 q0xffffffff81000000 "
                        "s[kernel.kallsyms]_text");
  stal_test_add_feature (recording, STAL_FEATURE_BUILD_ID,
                         "i0 h1 h60 i-1 q0x1122334455667788 q0x99 q0 s[kernel.kallsyms]");
}

STAL_TEST (kallsyms_of_another_boot_is_moved_and_one_of_zeroes_is_not_used)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  add_kernel (&recording);
  SAMPLE (&recording, 10, IN_KERNEL " q0xffffffff81000210 q0xffffffff81000200" IN_USER MAIN,
          .is_kernel = TRUE);
  stal_scratch_write ("symbols/kallsyms",
                      "ffffffff92000000 T _text\nffffffff92000100 t sys_read.isra.0\n"
                      "ffffffff92000200 T __pi_copy\nffffffff92000200 T copy\n",
                      -1);
  expect (&recording, "main;sys_read;copy 1\n", "");
  stal_scratch_write ("symbols/kallsyms", "0000000000000000 T _text\n0000000000000000 T copy\n",
                      -1);
  expect (&recording, "main;[unknown];[unknown] 1\n", "/proc/kallsyms");
}

STAL_TEST (the_running_kernel_comes_before_a_copy_that_may_have_other_modules)
{
  g_auto (StalTestRecording) recording = { 0 };
  g_autoptr (FILE) running = fopen ("/proc/kallsyms", "re");
  char line[512] = "";

  while (running && fgets (line, sizeof line, running) && !strstr (line, " T schedule\n"))
    ;
  guint64 address = strstr (line, " T schedule\n") ? g_ascii_strtoull (line, NULL, 16) : 0;
  gboolean is_visible = address != 0;
  g_autofree char *word = g_strdup_printf ("q0x%" G_GINT64_MODIFIER "x", is_visible ? address : 16);
  g_autofree char *copy = g_strdup_printf ("%s D schedule\n%s T saved\n", word + 3, word + 3);

  stal_test_add_event (&recording, (StalTestEvent){ CLOCK });
  stal_test_add_record (&recording, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, 0, 0,
                        "i-1 i0 %s q16 %s s[kernel.kallsyms]schedule", word, word);
  stal_test_add_record (&recording, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, 0, 0,
                        "i-1 i0 q1 q1 q0 s[module]");
  stal_scratch_write ("symbols/kallsyms", copy, -1);
  SAMPLE (&recording, 10, word, .is_kernel = TRUE);
  expect (&recording, is_visible ? "schedule 1\n" : "saved 1\n", "");
}

STAL_TEST (a_deferred_chain_completes_the_samples_of_its_thread)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  add_kernel (&recording);
  stal_scratch_write ("symbols/kallsyms", "ffffffff81000000 T _text\nffffffff81000100 t read\n",
                      -1);
  for (int i = 0; i < 3; i++)
    SAMPLE (&recording, 10 + i, IN_KERNEL " q0xffffffff81000110 q-640 q5", .tid = 7 + i / 2,
            .is_kernel = TRUE);
  stal_test_add_record (&recording, STAL_RECORD_CALLCHAIN_DEFERRED, 0, 7, 20, "q5 q2" WORK MAIN);
  expect (&recording, "main;work;read 2\nread 1\n", "");
}

STAL_TEST (the_processors_list_of_calls_is_a_stack)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK, STAL_USUAL_FIELDS | PERF_SAMPLE_BRANCH_STACK,
                                      .branch_type = PERF_SAMPLE_BRANCH_CALL_STACK });
  SAMPLE (&recording, 10, IN_USER LEAF LEAF,
          .branches = "q2" WORK " q0x403000 q0" MAIN " q0x402000 q0");
  expect (&recording, "main;work;leaf 1\n", "");
}

#define COPIED_FIELDS (STAL_USUAL_FIELDS | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/* Samples have the frame pointer, the stack pointer and the program counter. */
static void
start_x86_64 (StalTestRecording *recording, const char *work)
{
  stal_test_add_event (recording, (StalTestEvent){ CLOCK, COPIED_FIELDS, .registers = 7 << 6 });
  set_arch (recording, "x86_64");
  stal_test_add_mapping (recording, 7, 2,
                         ELF ("app", 1, EM_X86_64, "first b7 b16", work, "leaf b0", "bare"), 1);
}

STAL_TEST (x86_64_unwinds_by_tables_and_else_by_the_frame_pointer)
{
  g_auto (StalTestRecording) recording = { 0 };

  start_x86_64 (&recording, "work b0x0e b24");
  SAMPLE (&recording, 10, .registers = "q0x7010 q0x7000" LEAF,
          .stack = "q0x404010" LEAF " q0" WORK LEAF LEAF MAIN);
  expect (&recording, "first;work;bare;leaf 1\n", "");
}

STAL_TEST (a_stack_deeper_than_its_copy_is_reported)
{
  g_auto (StalTestRecording) recording = { 0 };

  start_x86_64 (&recording, "work b0x0e b24");
  SAMPLE (&recording, 10, .registers = "q0 q0x7000" LEAF, .stack = WORK " q0",
          .is_stack_full = TRUE);
  expect (&recording, "work;leaf 1\n", "deeper than the part that perf copied");
}

STAL_TEST (rules_and_frame_pointers_that_lead_in_a_circle_end)
{
  g_auto (StalTestRecording) recording = { 0 };

  /* The frame has no size, and its return address is its own. */
  start_x86_64 (&recording, "work b0x0e b0 b0x90 b0");
  SAMPLE (&recording, 10, .registers = "q0 q0x7000" WORK, .stack = WORK);
  SAMPLE (&recording, 20, .registers = "q0x7000 q0x7000 q0x404010", .stack = "q0x7000 q0x404010");
  expect (&recording, "bare;bare 1\nwork;work 1\n", "break off");
}

static void
map_aarch64 (StalTestRecording *recording)
{
  set_arch (recording, "aarch64");
  /* work signs its return address, and saves it with the frame pointer in a frame of 32 bytes. */
  stal_test_add_mapping (recording, 7, 2,
                         ELF ("app", 1, EM_AARCH64, "first b7 b30",
                              "work b0x2d b0x0e b32 b0x9d b4 b0x9e b3", "leaf b0", "bare"),
                         1);
}

STAL_TEST (aarch64_unwinds_through_the_link_register_and_signed_addresses)
{
  g_auto (StalTestRecording) recording = { 0 };

  stal_test_add_event (&recording,
                       (StalTestEvent){ CLOCK, COPIED_FIELDS, .registers = (guint64) 15 << 29 });
  map_aarch64 (&recording);
  SAMPLE (&recording, 10, .registers = "q0" WORK " q0x7000" LEAF,
          .stack = "q0x7020 q0x002a000000404010 q0 q0 q0" MAIN);
  expect (&recording, "first;bare;work;leaf 1\n", "");
}

STAL_TEST (the_link_register_gives_the_caller_that_a_chain_of_aarch64_skips)
{
  g_auto (StalTestRecording) recording = { 0 };

  stal_test_add_event (
      &recording,
      (StalTestEvent){ CLOCK, STAL_USUAL_FIELDS | PERF_SAMPLE_REGS_USER, .registers = 1 << 30 });
  map_aarch64 (&recording);
  SAMPLE (&recording, 10, IN_USER LEAF MAIN, .registers = WORK);
  SAMPLE (&recording, 20, IN_USER WORK MAIN, .registers = WORK);
  expect (&recording, "first;work 1\nfirst;work;leaf 1\n", NULL);
}

/* Symbols */

STAL_TEST (only_the_build_that_ran_gives_names)
{
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  SAMPLE (&recording, 10, MAIN);
  ELF ("app", 2, EM_X86_64, "rebuilt");
  ELF ("symbols/app", 3, EM_X86_64, "namesake");
  expect (&recording, "[unknown] 1\n", "not the builds that ran");
  ELF ("symbols/deep/renamed", 1, EM_X86_64, "main");
  expect (&recording, "main 1\n", "");
}

STAL_TEST (later_lines_of_a_jit_map_replace_earlier_ones)
{
  g_auto (StalTestRecording) recording = { 0 };

  stal_test_add_event (&recording, (StalTestEvent){ CLOCK });
  stal_test_add_feature (&recording, STAL_FEATURE_HOSTNAME, "i16 s(elsewhere)");
  stal_test_add_mapping (&recording, 7, 2, "//anon", 0);
  SAMPLE (&recording, 10, WORK MAIN);
  expect (&recording, "[unknown];[unknown] 1\n", "perf-PID.map");
  stal_scratch_write ("symbols/perf-7.map",
                      "401000 20 JS:*run a.js:1\n402008 20 old\nnoise\n402000 20 new\r\n", -1);
  expect (&recording, "JS:run a.js:1;new 1\n", NULL);
}

STAL_TEST (only_a_regular_file_is_opened_as_a_binary)
{
  const char *paths[] = { stal_scratch_path ("fifo"), "/dev/null", stal_scratch_path (".") };

  ck_assert_int_eq (mkfifo (paths[0], 0600), 0);
  ck_assert_int_eq (mkfifo (stal_scratch_path ("symbols/fifo"), 0600), 0);
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (paths); i++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      stal_test_add_event (&recording, (StalTestEvent){ CLOCK });
      stal_test_add_mapping (&recording, 7, 2, paths[i / 2], i % 2);
      SAMPLE (&recording, 10, MAIN);
      expect (&recording, "[unknown] 1\n", "not found or cannot be read");
    }
  ck_assert_ptr_null (stal_open_regular_file ("/proc/self/status"));
}

/* Scheduling and tracepoints */

#define FIELD(declaration, offset, size)                                                           \
  "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:1;\n"

static void
add_tracepoint (StalTestRecording *recording, const char *system, const char *format)
{
  stal_test_add_event (
      recording, (StalTestEvent){ PERF_TYPE_TRACEPOINT, 9, STAL_USUAL_FIELDS | PERF_SAMPLE_RAW });
  stal_test_add_feature (recording, STAL_FEATURE_TRACING_DATA,
                         "ztracing0.6 b0 b8 i4096 zheader_page q0 zheader_event q0 i0 i1 z%s i1 "
                         "q%zu z%s",
                         system, strlen (format) + 1, format);
}

STAL_TEST (a_tracepoint_has_a_table_of_its_fields_in_time_order)
{
  for (int i = 0; i < 4; i++)
    {
      g_auto (StalTestRecording) recording = { i & 1, i >> 1 };
      g_autoptr (GString) text = g_string_new (NULL);

      start (&recording, (StalTestEvent){ CLOCK });
      add_tracepoint (&recording, "net",
                      "name:^send\nID:^9\n" FIELD ("int^common_pid", 0, 4) FIELD ("short^n", 4, 2)
                          FIELD ("u8^to[sizeof(struct^peer)]", 6, 2)
                              FIELD ("__data_loc^char[]^path", 8, 4));
      SAMPLE (&recording, 20, MAIN, 1, .raw = "i7 h-2 b1 b255 i0x3000c zab");
      SAMPLE (&recording, 10, MAIN, 1, .raw = "i7 h5 b0 b0 i0x9000c zab");
      g_autoptr (StalTraceRef) trace = load (&recording);
      stal_assert_taken_str (stal_test_fold_samples (trace, "net:send"), "main 2\n");
      const StalRawTable *table = trace->raw_tables->list.data;
      StalRawRows *rows = trace->raw_tables->open (trace->raw_tables, 0, NULL, NULL);
      for (guint column = 3; column < table->columns.len; column++)
        {
          g_string_append_printf (text, " %s", table->columns.data[column].mnemonic);
          for (gsize row = 0; row < table->n_rows; row++)
            rows->get_cell (rows, row, column, g_string_append_c (text, ','));
        }
      rows->free (rows);
      ck_assert_str_eq (text->str, " n,5,-2 to,0000,01ff path,,ab");
    }
}

static void
add_wait (StalTestRecording *recording, gint64 from, gint64 to, gboolean is_preempted)
{
  stal_test_add_record (recording, PERF_RECORD_SWITCH, 0, 7, to, " ");
  stal_test_add_record (recording, PERF_RECORD_SWITCH,
                        PERF_RECORD_MISC_SWITCH_OUT | is_preempted << 14, 7, from, " ");
}

/* simpleperf names its tracepoints, and does not say where their fields are. */
STAL_TEST (a_wait_has_the_stack_of_its_switch)
{
  for (int is_simpleperf = 0; is_simpleperf < 2; is_simpleperf++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      start (&recording, (StalTestEvent){ CLOCK });
      add_tracepoint (&recording, "sched",
                      "name:^sched_switch\nID:^9\n" FIELD ("int^prev_pid", 0, 4)
                          FIELD ("int^prev_state", 4, 4) FIELD ("int^next_pid", 8, 4));
      if (is_simpleperf)
        {
          g_string_free (g_steal_pointer (&recording.features[STAL_FEATURE_TRACING_DATA]), TRUE);
          stal_test_add_feature (&recording, STAL_FEATURE_SIMPLEPERF_META_INFO,
                                 "za zb zevent_type_info zcpu-clock,1,0\nsched:sched_switch,2,9");
        }
      SAMPLE (&recording, 10, WORK MAIN, 1, .raw = "i7 i1 i0");
      add_wait (&recording, 10, 40, FALSE);
      SAMPLE (&recording, 50, LEAF MAIN, 1, .raw = "i7 i256 i0");
      add_wait (&recording, 50, 55, TRUE);
      add_wait (&recording, 60, 62, FALSE);
      SAMPLE (&recording, 70, MAIN);
      g_autoptr (StalTraceRef) trace = load (&recording);
      stal_assert_taken_str (stal_test_fold_samples (trace, "off-cpu"),
                             "[no stack] 2\nmain;work 30\n");
      stal_assert_taken_str (stal_test_fold_samples (trace, "preempted"), "main;leaf 5\n");
    }
}

STAL_TEST (the_flags_of_a_wakeup_tell_an_interrupt)
{
  static const char *const fields[] = { "h9 b1 b0 i7", "h9 b9 b0 i7", "h9 b17 b0 i7" };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      start (&recording, (StalTestEvent){ CLOCK });
      add_tracepoint (&recording, "sched", "name:^sched_waking\nID:^9\n" FIELD ("int^pid", 4, 4));
      SAMPLE (&recording, 5, MAIN);
      SAMPLE (&recording, 20, WORK MAIN, 1, .tid = 8, .raw = fields[i]);
      add_wait (&recording, 10, 40, FALSE);
      SAMPLE (&recording, 50, MAIN);
      g_autoptr (StalTraceRef) trace = load (&recording);
      ck_assert_uint_eq (trace->wakeups.len, 1);
      ck_assert_int_eq (trace->wakeups.data[0].waker == STAL_NONE, i > 0);
    }
}

/* simpleperf */

STAL_TEST (simpleperf_brings_its_symbols_in_either_layout)
{
  for (int layout = 0; layout < 3; layout++)
    {
      g_auto (StalTestRecording) recording = { 0 };

      stal_test_add_event (&recording, (StalTestEvent){ CLOCK });
      add_kernel (&recording);
      stal_test_add_record (&recording, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 7, 1,
                            "i7 i7 q0x401000 q0x1000 q0x20 q0 q0 q0 i5 i2 s/none/a");
      stal_test_add_record (&recording, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, 7, 1,
                            "i7 i7 q0x50 q0x20 q0x999 q0 q0 q0 i0x4005 i2 sjit");
      stal_test_add_feature (&recording, STAL_FEATURE_SIMPLEPERF_FILE,
                             "i51 z[kernel.kallsyms] i0 q0 i1 q0xffffffff81000000 i32 zread "
                             "i38 zjit i2 q0 i1 q0x60 i16 zA.run");
      /* The code starts at address 0x40 and offset 0x20. The oldest layout lacks the offset. */
      if (layout < 2)
        stal_test_add_feature (&recording, STAL_FEATURE_SIMPLEPERF_FILE,
                               "i%d z/none/a i2 q0x40 i1 q0x4f i2 zmain %s", 41 + 8 * layout,
                               layout ? "q0x20" : "");
      else
        stal_test_add_feature (&recording, STAL_FEATURE_SIMPLEPERF_FILE2,
                               "i31 b0x0a b8 z/none/a b0x10 b2 b0x18 b0x40 "
                               "b0x22 b11 b8 b0x4f b0x10 b2 b0x1a b5 zmain b0x32 b2 b8 b0x20");
      SAMPLE (&recording, 10, IN_KERNEL " q0xffffffff81000010" IN_USER " q0x64 q0x60" MAIN,
              .is_kernel = TRUE);
      expect (&recording, "main;A.run;A.run;read 1\n", "");
    }
}

STAL_TEST (simpleperfs_split_records_are_skipped_and_its_late_ids_count)
{
  const guint32 split = 32772, split_end = 32773;
  g_auto (StalTestRecording) recording = { 0 };

  start (&recording, (StalTestEvent){ CLOCK });
  stal_test_add_event (&recording, (StalTestEvent){ PERF_TYPE_HARDWARE });
  stal_test_add_record (&recording, split, 0, 0, 0, "i32769 h1 h9 zodd^length");
  stal_test_add_record (&recording, split, 0, 0, 0, "i9 h2 h64");
  stal_test_add_record (&recording, split_end, 0, 0, 0, " ");
  stal_test_add_record (&recording, STAL_RECORD_SIMPLEPERF_EVENT_ID, 0, 0, 0, "q1 q0 q101");
  SAMPLE (&recording, 10, MAIN, .period = 1);
  SAMPLE (&recording, 20, MAIN, .event = 1, .period = 2);
  expect (&recording, "main 3\n", "");
}

/* Hardware traces */

#define PRINT_SAMPLE "printf 'app 1/2 3.000000004: 5 cpu-clock:\\n\\t10 decoded (/app)\\n\\n'\n"

/* Puts a perf that runs @body first on the path, and starts a recording that needs it. */
static void
mock_perf (StalTestRecording *recording, const char *body)
{
  g_autofree char *script = g_strconcat ("#!/bin/sh\n", body, NULL);
  g_autofree char *path = g_strconcat (stal_scratch_path ("bin"), ":/usr/bin:/bin", NULL);

  g_chmod (stal_scratch_write ("bin/perf", script, -1), 0700);
  g_setenv ("PATH", path, TRUE);
  if (recording->records)
    return;
  start (recording, (StalTestEvent){ CLOCK });
  stal_test_add_record (recording, STAL_RECORD_AUXTRACE, 0, 0, 0, "q8 q0 q0 q0 q0");
  g_string_append (recording->records, "12345678");
  SAMPLE (recording, 10, MAIN);
}

STAL_TEST (perf_decodes_a_hardware_trace_without_the_users_settings)
{
  g_auto (StalTestRecording) recording = { 0 };

  g_setenv ("DEBUGINFOD_URLS", "unwanted", TRUE);
  g_setenv ("PERF_CONFIG", "unwanted", TRUE);
  mock_perf (&recording, "echo \"$LC_ALL $PERF_CONFIG$DEBUGINFOD_URLS $(head -c 8 \"$3\")\" "
                         ">&2\n" PRINT_SAMPLE);
  expect (&recording, "decoded 5\n", "said “C /dev/null PERFILE2”");
  mock_perf (&recording,
             "flood() { yes noise | head -n 50000 >&2; }\nflood\n" PRINT_SAMPLE "exec >&-; flood");
  expect (&recording, "decoded 5\n", "said “noise”");
  mock_perf (&recording, PRINT_SAMPLE "exit 3");
  expect (&recording, "decoded 5\n", "failed with status 3");
}

STAL_TEST (without_a_working_perf_the_samples_beside_a_hardware_trace_are_read)
{
  g_auto (StalTestRecording) recording = { 0 };

  mock_perf (&recording, "echo 'bad header' >&2; exit 1");
  expect (&recording, "main 1\n", "bad header");
  g_setenv ("PATH", stal_scratch_path ("nothing"), TRUE);
  expect (&recording, "main 1\n", "linux-perf");
}

static gpointer
cancel_once_started (gpointer progress)
{
  char *pid = NULL;

  while (!g_file_get_contents (g_getenv ("PID_FILE"), &pid, NULL, NULL))
    g_thread_yield ();
  g_cancellable_cancel (stal_progress_get_cancellable (progress));
  return pid;
}

STAL_TEST (cancelling_ends_and_reaps_perf)
{
  g_auto (StalTestRecording) recording = { 0 };
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;

  mock_perf (&recording,
             "echo $$ > \"$PID_FILE~\"; mv \"$PID_FILE~\" \"$PID_FILE\"; exec sleep 1000");
  g_autoptr (GString) bytes = stal_test_recording_to_bytes (&recording);
  const char *paths[] = { stal_scratch_write ("perf.data", bytes->str, (gssize) bytes->len), NULL };
  g_setenv ("PID_FILE", stal_scratch_path ("pid"), TRUE);
  GThread *thread = g_thread_new (NULL, cancel_once_started, progress);
  ck_assert_ptr_null (stal_import_load (paths, (StalLoadOptions){ 0 }, progress, &error));
  g_autofree char *pid = g_thread_join (thread);
  ck_assert (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  ck_assert_int_eq (kill ((pid_t) g_ascii_strtoll (pid, NULL, 10), 0), -1);
  ck_assert (stal_progress_get_fraction (progress) < 0);
}
