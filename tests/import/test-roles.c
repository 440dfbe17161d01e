#include "support/profiles.h"
#include "support/test.h"
#include "support/traces.h"

static void
check (const StalTrace *trace, const char *name, StalRole role, StalCategory category)
{
  const StalFunction *function =
      stal_trace_get_function (trace, stal_test_find_function (trace, name));

  ck_assert_msg (function->role == role && function->category == category,
                 "%s has role %d and category %d", name, function->role, function->category);
}

STAL_TEST (stacks_without_binaries_go_by_their_calls)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "main;write;do_syscall_64;ext4_write;memcpy 3\nmain;memcpy 1\nmain;read;parse 1.5\n");

  check (trace, "write", STAL_ROLE_IO, STAL_CATEGORY_SYSTEM);
  check (trace, "do_syscall_64", STAL_ROLE_SYSCALL, STAL_CATEGORY_SYSTEM);
  check (trace, "ext4_write", STAL_ROLE_KERNEL, STAL_CATEGORY_SYSTEM);
  check (trace, "memcpy", STAL_ROLE_NONE, STAL_CATEGORY_USER);
  check (trace, "read", STAL_ROLE_NONE, STAL_CATEGORY_USER);
  ck_assert_int_eq (trace->measures.data[0].meaning, STAL_MEANS_PRESENCE);
  ck_assert_int_eq (trace->measures.data[0].sample_weight, STAL_FRACTION_SCALE);
}

STAL_TEST (binaries_tell_namesakes_apart)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_load_text ("app 1 1.0: 1 cpu-clock:\n\tf1 nf_hook ([nf_tables])\n\tf2 "
                           "do_syscall_64 ([kernel.kallsyms])\n\t11 write (/opt/app)\n\t12 "
                           "new_do_write (inlined)\n\t13 poll (/opt/app)\n\n"
                           "app 1 1.1: 1 cpu-clock:\n\t21 vread_tsc ([vdso])\n\t22 malloc "
                           "(/opt/app)\n\t13 poll (/opt/app)\n\n");

  check (trace, "nf_hook", STAL_ROLE_KERNEL, STAL_CATEGORY_SYSTEM);
  check (trace, "write", STAL_ROLE_IO, STAL_CATEGORY_USER);
  check (trace, "new_do_write", STAL_ROLE_NONE, STAL_CATEGORY_SYSTEM);
  check (trace, "poll", STAL_ROLE_NONE, STAL_CATEGORY_USER);
  check (trace, "malloc", STAL_ROLE_ALLOCATOR, STAL_CATEGORY_USER);
  check (trace, "vread_tsc", STAL_ROLE_NONE, STAL_CATEGORY_SYSTEM);
}

STAL_TEST (built_ins_are_not_the_users_and_scripts_have_no_roles)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"free\",\"url\":\"file:///"
      "a.js\"},\"children\":[2]},"
      "{\"id\":2,\"callFrame\":{\"functionName\":\"push\",\"url\":\"\",\"lineNumber\":-1}}],"
      "\"startTime\":0,\"endTime\":9,\"samples\":[2],\"timeDeltas\":[1]}");

  check (trace, "free", STAL_ROLE_NONE, STAL_CATEGORY_USER);
  check (trace, "push", STAL_ROLE_NONE, STAL_CATEGORY_RUNTIME);
  ck_assert_int_eq (trace->measures.data[0].meaning, STAL_MEANS_PRESENCE);
}
