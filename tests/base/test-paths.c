#include "base/paths.h"
#include "support/scratch.h"
#include "support/test.h"

#include <unistd.h>

STAL_TEST (a_path_is_within_itself_and_its_folders_under_any_name)
{
  const char *file = stal_scratch_write ("run.trace/core/store", "", 0);
  const char *bundle = stal_scratch_path ("run.trace");

  ck_assert_int_eq (symlink (bundle, stal_scratch_path ("alias")), 0);
  ck_assert (stal_path_is_within (file, file));
  ck_assert (stal_path_is_within (stal_scratch_path ("alias/core/store"), file));
  ck_assert (stal_path_is_within (stal_scratch_path ("alias/core/new.svg"), bundle));
  ck_assert (!stal_path_is_within (stal_scratch_path ("run.trace.svg"), bundle));
  ck_assert (!stal_path_is_within (stal_scratch_path ("run.trace/core/new.svg"), file));
}
