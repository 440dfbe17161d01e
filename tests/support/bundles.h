/* Synthetic Instruments bundles. A suite that uses this depends on `bundles_dep`.
 *
 *   StalTestBundle *bundle = stal_test_bundle_new (0);
 *   stal_test_bundle_start_run (bundle, 1);
 *   guint64 process = stal_test_bundle_process (bundle, 7);
 *   stal_test_bundle_table (bundle, "things", "time:SampleTimestamp@time process:Process",
 * STAL_CELLS (1000, process, 2000, process)); g_autoptr (GHashTable) members =
 * stal_test_bundle_finish (bundle); const char *path = stal_test_write_zip ("a.zip", members,
 * TRUE);
 */
#pragma once

#include <glib.h>

/* Stands for two arguments: the numbers, and how many they are. */
#define STAL_CELLS(...)                                                                            \
  (const guint64[]){ __VA_ARGS__ }, sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64)
#define STAL_EMPTY_CELL G_MAXUINT64
#define STAL_TEST_TIME_PROFILE                                                                     \
  "time:SampleTimestamp@time thread:Thread@category1 process:Process core:CPUCore "                \
  "thread-state:ThreadState weight:TimeSampleWeight/8 stack:Backtrace"
/* The value of a variable in each run's recorded environment. */
#define STAL_TEST_ENVIRONMENT_VALUE "not-for-display"
/* Of each image's __TEXT segment, and of each function in it. */
#define STAL_TEST_IMAGE_SIZE 0x4000
#define STAL_TEST_FUNCTION_SIZE 0x100

typedef enum
{
  STAL_TEST_BUNDLE_50_BIT = 1 << 0,         /* rows as up to Instruments 11 */
  STAL_TEST_BUNDLE_NO_DESCRIPTORS = 1 << 1, /* as in Instruments 8 */
  STAL_TEST_BUNDLE_NO_FORM = 1 << 2,
} StalTestBundleFlags;

typedef struct StalTestBundle StalTestBundle;

StalTestBundle *stal_test_bundle_new (guint flags);
/* Frees the builder. Returns a table from paths in the bundle to GBytes, which a test may change.
 */
GHashTable *stal_test_bundle_finish (StalTestBundle *self);

/* What follows belongs to this run. In form.template it is a "Time Profiler" run of one second. */
void stal_test_bundle_start_run (StalTestBundle *self, guint32 run);

/* These add to the run's pools and return the reference. Each pool counts from 0. */
guint64 stal_test_bundle_string (StalTestBundle *self, const char *text);
guint64 stal_test_bundle_type (StalTestBundle *self, const char *short_name);
guint64 stal_test_bundle_array (StalTestBundle *self, const guint64 *values, gsize count);
guint64 stal_test_bundle_typed_array (StalTestBundle *self, const guint64 *values, gsize count);
guint64 stal_test_bundle_process (StalTestBundle *self, guint64 pid);
guint64 stal_test_bundle_thread (StalTestBundle *self, guint64 tid, guint64 process);
/* The leaf comes first. */
guint64 stal_test_bundle_backtrace (StalTestBundle *self, guint64 process, const guint64 *addresses,
                                    gsize count);

/* Each of @columns is MNEMONIC:TYPE, then "/8" for a cell of 8 bytes, or one of "@time",
 * "@duration", "@category1" and "@category2" for a place in the prefix. @cells go row by row. A
 * run's tables are corespace/runN/core/stores/indexed-store-K, with K from 0. */
void stal_test_bundle_table (StalTestBundle *self, const char *schema, const char *columns,
                             const guint64 *cells, gsize count);

/* Names in form.template. */
void stal_test_bundle_name_process (StalTestBundle *self, guint64 pid, const char *name);
void stal_test_bundle_name_thread (StalTestBundle *self, guint64 pid, guint64 tid,
                                   const char *name);
/* Lists an image, whose UUID is @uuid_byte 16 times, as loaded in @pid. Unless NULL, @functions are
 * the names in its symbol archive, between spaces, one after another from offset 0. */
void stal_test_bundle_image (StalTestBundle *self, guint32 pid, const char *path, guint8 uuid_byte,
                             guint64 address, const char *functions);

/* These write @members into the scratch folder and return the path. With @zlib, those of the runs
 * are compressed, as from Instruments 9 on. A zip has them below "a.trace/". */
const char *stal_test_write_folder (const char *name, GHashTable *members, gboolean zlib);
const char *stal_test_write_zip (const char *name, GHashTable *members, gboolean zlib);
/* A table such as stal_test_bundle_finish() returns, and a way to set one member. */
GHashTable *stal_test_members_new (void);
void stal_test_members_set (GHashTable *members, const char *name, const void *data, gsize size);
