/* libFuzzer's entry. FUZZ_SYMBOLS chooses the demanglers in place of the readers. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  if (g_getenv ("FUZZ_SYMBOLS"))
    stal_fuzz_symbol (data, size);
  else if (!stal_fuzz_trace (data, size))
    g_error ("The input was refused without a message.");
  return 0;
}
