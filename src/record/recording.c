#include "record/recording.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/shared.h"
#include "base/units.h"
#include "import/load.h"
#include "record/child.h"
#include "record/perf.h"
#include "symbols/native/elf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define TICK_MS 20
#define EXIT_TICKS 25
#define BLOCK_BYTES (1 << 20)
#define MAX_OUTPUT_BYTES (64 << 10)
/* How long a stopped program gets after SIGINT, then after SIGTERM; and a stopped recorder. */
#define INTERRUPT_US (3 * G_TIME_SPAN_SECOND)
#define TERMINATE_US (5 * G_TIME_SPAN_SECOND)
#define RECORDER_US (10 * G_TIME_SPAN_SECOND)
#define BRIEF_RUN_NS 30000000
#define ACKNOWLEDGED "ack\n"

struct StalRecording
{
  StalRecipe *recipe;
  char *path;
  StalRecordFlags flags;
  atomic_bool is_stopped;
  GPtrArray *notes;

  GMutex lock; /* for these two */
  StalRecordingStatus status;
  GString *output;
};

/* The state of a run. A closed descriptor is -1. */
typedef struct
{
  StalRecording *recording;
  StalPlan *plan;
  StalChild program;
  StalChild recorder; /* perf, a companion or a converter */
  int control;        /* to perf */
  int data;           /* what goes into the file */
  int output;         /* of the program */
  int messages;       /* of the recorder */
  GString *said;      /* the last of those */

  char *draft; /* the file being written */
  int file;
  guint64 n_written;
  int write_error;
  char *block;
  gboolean was_stopped;
} Run;

static void
close_fd (int *fd)
{
  if (*fd >= 0)
    close (*fd);
  *fd = -1;
}

G_GNUC_PRINTF (2, 3) static void add_note (Run *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->recording->notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static void
set_phase (Run *self, StalRecordingPhase phase)
{
  g_mutex_lock (&self->recording->lock);
  self->recording->status.phase = phase;
  g_mutex_unlock (&self->recording->lock);
}

static gboolean
is_stopped (const Run *self)
{
  return self->recording->is_stopped || self->write_error;
}

/* The file */

static gboolean
fail_to_write (const Run *self, int cause, GError **error)
{
  g_autofree char *shown = g_filename_display_name (self->recording->path);

  if (cause == EEXIST)
    return stal_fail (error, STAL_ERROR_UNREADABLE,
                      _ ("“%s” exists already, and is left as it is."), shown);
  return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("“%s” cannot be written: %s."), shown,
                    g_strerror (cause));
}

static gboolean
open_file (Run *self, GError **error)
{
  const char *path = self->recording->path;
  GStatBuf old;

  if (self->recording->flags & STAL_RECORD_REPLACES && g_lstat (path, &old) == 0 &&
      S_ISREG (old.st_mode))
    {
      self->draft = g_strconcat (path, ".XXXXXX", NULL);
      self->file = g_mkstemp_full (self->draft, O_WRONLY | O_CLOEXEC, 0600);
    }
  else
    {
      self->draft = g_strdup (path);
      self->file = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
  if (self->file >= 0)
    return TRUE;
  int cause = errno;
  g_clear_pointer (&self->draft, g_free);
  return fail_to_write (self, cause, error);
}

/* Closing the pipe ends a recorder that has nowhere left to write. */
static void
write_block (Run *self, gsize length)
{
  for (gsize done = 0; done < length && !self->write_error;)
    {
      gssize written = TEMP_FAILURE_RETRY (write (self->file, self->block + done, length - done));
      self->write_error = written < 0 ? errno : 0;
      done += MAX (written, 0);
      self->n_written += MAX (written, 0);
    }
  if (self->write_error)
    close_fd (&self->data);
}

/* Streams */

static void
append_to_tail (GString *tail, const char *bytes, gsize length)
{
  g_string_append_len (tail, bytes, (gssize) length);
  if (tail->len > MAX_OUTPUT_BYTES)
    g_string_erase (tail, 0, (gssize) (tail->len - MAX_OUTPUT_BYTES));
}

/* Waits a tick at most, and moves a block from each stream that has one. FALSE if none had. */
static gboolean
pump (Run *self)
{
  StalRecording *recording = self->recording;
  int *fds[] = { &self->data, &self->output, &self->messages };
  struct pollfd polls[] = { { self->data, POLLIN },
                            { self->output, POLLIN },
                            { self->messages, POLLIN } };

  if (poll (polls, G_N_ELEMENTS (polls), TICK_MS) <= 0)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (polls); i++)
    {
      if (!polls[i].revents)
        continue;
      gssize length = TEMP_FAILURE_RETRY (read (*fds[i], self->block, BLOCK_BYTES));
      if (length <= 0)
        close_fd (fds[i]);
      else if (fds[i] == &self->data)
        write_block (self, length);
      else if (fds[i] == &self->messages)
        append_to_tail (self->said, self->block, length);
      else
        {
          g_mutex_lock (&recording->lock);
          append_to_tail (recording->output, self->block, length);
          g_mutex_unlock (&recording->lock);
        }
    }
  return TRUE;
}

/* Returns the end for the child, and puts the other into @ours. */
static int
open_pipe (int *ours)
{
  int ends[2] = { -1, -1 };

  close_fd (ours);
  if (pipe2 (ends, O_CLOEXEC) == 0)
    fcntl (ends[0], F_SETPIPE_SZ, BLOCK_BYTES);
  *ours = ends[0];
  return ends[1];
}

static int
open_nothing (void)
{
  return open ("/dev/null", O_RDWR | O_CLOEXEC);
}

static void
close_streams (StalLaunch *launch)
{
  for (gsize i = 0; i < G_N_ELEMENTS (launch->streams); i++)
    close_fd (&launch->streams[i]);
}

/* The recorder's first words, on one line. */
static char *
dup_complaint (const Run *self)
{
  g_autofree char *text = stal_text_to_utf8 (self->said->str, MIN (self->said->len, 300));

  return g_strstrip (stal_text_dup_printable (text));
}

/* Starting */

/* A program that has the terminal stays in its group, so that it can read from it. */
static gboolean
hold_program (Run *self, GError **error)
{
  gboolean captures = self->recording->flags & STAL_RECORD_CAPTURES;
  StalLaunch launch = {
    self->plan->command, self->plan->environment, self->recording->recipe->folder, { -1, -1, -1 }
  };

  if (!launch.argv)
    return TRUE;
  launch.leads_group = captures || !(isatty (STDIN_FILENO) || isatty (STDERR_FILENO));
  if (captures)
    {
      launch.streams[0] = open_nothing ();
      launch.streams[2] = open_pipe (&self->output);
    }
  if (self->plan->yield == STAL_YIELD_OUTPUT)
    launch.streams[1] = open_pipe (&self->data);
  else if (captures)
    launch.streams[1] = fcntl (launch.streams[2], F_DUPFD_CLOEXEC, 0);
  gboolean is_held = stal_child_hold (&self->program, &launch, error);
  close_streams (&launch);
  return is_held;
}

/* A tool that has an @input yields the recording. */
static gboolean
start_tool (Run *self, GStrv argv, const char *input, GError **error)
{
  StalLaunch launch = { argv,
                        .streams = { input ? open (input, O_RDONLY | O_CLOEXEC) : open_nothing (),
                                     input ? open_pipe (&self->data) : open_nothing (),
                                     open_pipe (&self->messages) },
                        TRUE };
  gboolean has_started = stal_child_start (&self->recorder, &launch, error);

  close_streams (&launch);
  return has_started;
}

/* pkexec stays with the terminal, where it may have to ask for a password. */
static gboolean
try_perf (Run *self, const StalPerfCall *call)
{
  int control[2] = { -1, -1 };

  socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control);
  self->control = control[0];
  g_string_truncate (self->said, 0);
  set_phase (self, call->is_elevated ? STAL_RECORDING_ASKING : STAL_RECORDING_STARTING);
  StalLaunch launch = {
    call->argv, .streams = { control[1], open_pipe (&self->data), open_pipe (&self->messages) },
    !call->is_elevated
  };
  stal_child_start (&self->recorder, &launch, NULL);
  close_streams (&launch);
  send (self->control, "ping\n", strlen ("ping\n"), MSG_NOSIGNAL);
  while (self->messages >= 0 && !is_stopped (self))
    {
      pump (self);
      if (memmem (self->said->str, self->said->len, ACKNOWLEDGED, strlen (ACKNOWLEDGED)))
        {
          g_string_truncate (self->said, 0);
          return TRUE;
        }
    }
  close_fd (&self->control);
  close_fd (&self->data);
  stal_child_finish (&self->recorder);
  self->n_written = 0;
  if (ftruncate (self->file, 0) != 0 || lseek (self->file, 0, SEEK_SET) != 0)
    self->write_error = errno;
  return FALSE;
}

static gboolean
fail_for_permission (const Run *self, GError **error)
{
  if (self->recording->recipe->pid && stal_perf_rights_find (0).samples)
    return stal_fail (error, STAL_ERROR_UNREADABLE,
                      _ ("Recording another user’s process takes an administrator’s permission, "
                         "which is asked for through polkit’s pkexec."));
  (void) stal_fail (
      error, STAL_ERROR_UNREADABLE,
      geteuid () == 0 ? _ ("The kernel does not allow recording. A container must be allowed the "
                           "system call perf_event_open.")
                      : _ ("The kernel does not let you record, and polkit gave no permission. An "
                           "administrator can let everyone record their own programs until the "
                           "next restart:"));
  if (geteuid () != 0)
    stal_error_take_commands (error, g_strdup ("sudo sysctl kernel.perf_event_paranoid=2"));
  return FALSE;
}

static gboolean
attach_perf (Run *self, GError **error)
{
  const StalRecipe *recipe = self->recording->recipe;
  int pid = self->program.pid ? self->program.pid : recipe->pid;
  g_autofree char *perf = stal_find_recorder ("perf", "linux-perf", error);
  g_autofree char *pkexec = self->recording->flags & STAL_RECORD_ELEVATES && geteuid () != 0
                                ? g_find_program_in_path ("pkexec")
                                : NULL;

  if (!perf)
    return FALSE;
  StalPerfRights rights = stal_perf_rights_find (pid);
  g_auto (StalPerfCalls) calls =
      stal_perf_calls_new (perf, pkexec, recipe->template, self->plan->runtime, rights, pid);
  STAL_ARRAY_FOREACH (call, &calls)
    if (!is_stopped (self) && try_perf (self, call))
      {
        if (call->note)
          add_note (self, "%s", call->note);
        return TRUE;
      }
  if (self->write_error)
    return fail_to_write (self, self->write_error, error);
  if (is_stopped (self))
    return stal_fail (error, STAL_ERROR_EMPTY, _ ("The recording was stopped before it began."));
  if (!rights.samples)
    return fail_for_permission (self, error);
  g_autofree char *complaint = dup_complaint (self);
  return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("perf cannot record: %s"), complaint);
}

static gboolean
start (Run *self, GError **error)
{
  const StalPlan *plan = self->plan;

  return open_file (self, error) && hold_program (self, error) &&
         (plan->yield != STAL_YIELD_PERF || attach_perf (self, error)) &&
         (!plan->companion || start_tool (self, plan->companion, NULL, error)) &&
         (!plan->command || stal_child_release (&self->program, plan->command[0], error));
}

/* Running */

static void
publish (Run *self, gint64 elapsed_us)
{
  guint64 n_bytes =
      self->n_written ? self->n_written : stal_plan_measure_work (self->plan, NULL, NULL);

  g_mutex_lock (&self->recording->lock);
  self->recording->status =
      (StalRecordingStatus){ STAL_RECORDING_RUNNING, elapsed_us * 1000, n_bytes };
  g_mutex_unlock (&self->recording->lock);
}

static void
watch (Run *self)
{
  const StalRecipe *recipe = self->recording->recipe;
  gint64 limit =
      recipe->seconds && !recipe->address ? recipe->seconds * G_TIME_SPAN_SECOND : G_MAXINT64;
  gint64 began = g_get_monotonic_time ();

  publish (self, 0);
  while (stal_child_is_alive (self->program.pid ? &self->program : &self->recorder) &&
         !self->was_stopped)
    {
      pump (self);
      publish (self, g_get_monotonic_time () - began);
      self->was_stopped = is_stopped (self) || g_get_monotonic_time () - began >= limit;
    }
  self->was_stopped |= is_stopped (self);
  set_phase (self, STAL_RECORDING_FINISHING);
}

/* A program gets time to end by itself, since runtimes write their names and profiles then. A
 * terminal has sent its own SIGINT to a program in its group. */
static void
end_program (Run *self)
{
  gint64 began = g_get_monotonic_time ();
  gboolean is_terminated = FALSE;

  if (self->program.leads_group || !self->recording->is_stopped)
    stal_child_signal (&self->program, SIGINT);
  while (stal_child_is_alive (&self->program) && g_get_monotonic_time () - began < TERMINATE_US)
    {
      pump (self);
      if (!is_terminated && g_get_monotonic_time () - began >= INTERRUPT_US)
        {
          is_terminated = TRUE;
          stal_child_signal (&self->program, SIGTERM);
        }
    }
  if (stal_child_finish (&self->program) && !self->was_stopped)
    add_note (self, _ ("The program left other processes running, which were ended with it."));
}

/* Until the data ends, or has paused for too long. A converter may pause to read symbols. */
static void
drain (Run *self)
{
  guint64 n_seen = self->n_written;

  for (gint64 last = g_get_monotonic_time ();
       self->data >= 0 && (self->plan->converter || g_get_monotonic_time () - last < RECORDER_US);)
    if (pump (self) && self->n_written != n_seen)
      {
        n_seen = self->n_written;
        last = g_get_monotonic_time ();
      }
  close_fd (&self->data);
}

static void
note_ending (Run *self)
{
  gint64 elapsed_ns = stal_recording_get_status (self->recording).elapsed_ns;
  int status = self->program.status;

  if (!self->plan->command || self->was_stopped || self->recording->recipe->address)
    return;
  if (WIFSIGNALED (status))
    add_note (self, _ ("The program was ended by a signal: %s."), g_strsignal (WTERMSIG (status)));
  else if (WEXITSTATUS (status) != 0)
    add_note (self, _ ("The program failed with exit status %d."), WEXITSTATUS (status));
  else if (self->plan->yield == STAL_YIELD_PERF && elapsed_ns < BRIEF_RUN_NS)
    add_note (self, _ ("The program ended after %s, which is too soon for a profile."),
              stal_format_value ((double) elapsed_ns, STAL_UNIT_NANOSECONDS).text);
}

/* The result */

static gboolean
collect (Run *self, GError **error)
{
  g_autofree char *largest = NULL;
  guint n_files = 0;

  stal_plan_measure_work (self->plan, &largest, &n_files);
  if (self->plan->yield == STAL_YIELD_FILE && largest)
    {
      self->data = open (largest, O_RDONLY | O_CLOEXEC);
      if (n_files > 1)
        add_note (self, _ ("Several processes were recorded, and the busiest is kept."));
    }
  else if (self->plan->yield == STAL_YIELD_CONVERTER && largest &&
           !start_tool (self, self->plan->converter, largest, error))
    return FALSE;
  drain (self);
  return TRUE;
}

/* Reads the recording, and keeps a copy of each binary that has samples, since the next build will
 * replace it. FALSE if there is nothing to read. */
static gboolean
inspect (const Run *self)
{
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;
  const guint64 most_to_read_twice = 1 << 20;

  if (self->plan->yield != STAL_YIELD_PERF && self->n_written > most_to_read_twice)
    return TRUE;
  g_autoptr (StalTraceRef) trace =
      stal_import_load ((const char *const[]){ self->draft, NULL },
                        (StalLoadOptions){ .defers_lines = TRUE }, progress, &error);
  if (!trace)
    return error->code == STAL_ERROR_LIMIT;
  STAL_ARRAY_FOREACH (mapping, &trace->mappings)
    stal_keep_binary (trace->libraries.data[mapping->binary].path, mapping->build_id);
  return TRUE;
}

static gboolean
fail_empty (Run *self, GError **error)
{
  GPtrArray *notes = self->recording->notes;
  g_autoptr (GString) text = g_string_new (_ ("Nothing was recorded."));

  for (guint i = 0; i < notes->len; i++)
    g_string_append_printf (text, " %s", (char *) notes->pdata[i]);
  g_ptr_array_set_size (notes, 0);
  if (self->plan->nothing)
    g_string_append_printf (text, " %s", self->plan->nothing);
  else if (self->was_stopped)
    g_string_append_printf (text, " %s", _ ("The program did not use the CPU meanwhile."));
  return stal_fail (error, STAL_ERROR_EMPTY, "%s", text->str);
}

static gboolean
finish (Run *self, GError **error)
{
  gboolean has_lost_perf = self->plan->yield == STAL_YIELD_PERF && !self->was_stopped &&
                           !stal_child_is_alive (&self->recorder) && self->recorder.status != 0;
  g_autofree char *complaint = dup_complaint (self);

  if (self->control >= 0)
    send (self->control, "stop\n", strlen ("stop\n"), MSG_NOSIGNAL);
  end_program (self);
  note_ending (self);
  if (has_lost_perf)
    add_note (self, _ ("perf ended early: %s"), complaint);
  if (!collect (self, error))
    return FALSE;
  if (!inspect (self))
    return self->write_error ? fail_to_write (self, self->write_error, error)
                             : fail_empty (self, error);
  if (self->write_error)
    add_note (self, _ ("The recording was cut short, because it could not be written: %s."),
              g_strerror (self->write_error));
  if (g_rename (self->draft, self->recording->path) != 0)
    return fail_to_write (self, errno, error);
  g_clear_pointer (&self->draft, g_free);
  return TRUE;
}

static void
clean_up (Run *self)
{
  stal_child_finish (&self->program);
  close_fd (&self->control);
  close_fd (&self->data);
  /* A process that left the program's group may write for ever. */
  for (int i = 0; i < 4 && (self->output >= 0 || self->messages >= 0) && pump (self); i++)
    continue;
  close_fd (&self->output);
  close_fd (&self->messages);
  for (int i = 0; i < EXIT_TICKS && stal_child_is_alive (&self->recorder); i++)
    pump (self);
  stal_child_finish (&self->recorder);
  close_fd (&self->file);
  if (self->draft)
    g_unlink (self->draft);
  g_free (self->draft);
  g_free (self->block);
  g_string_free (self->said, TRUE);
}

gboolean
stal_recording_run (StalRecording *self, GError **error)
{
  g_autoptr (StalPlan) plan = stal_plan_new (self->recipe, error);

  if (!plan)
    return FALSE;
  Run run = { self,
              plan,
              .control = -1,
              .data = -1,
              .output = -1,
              .messages = -1,
              .file = -1,
              .said = g_string_new (NULL),
              .block = g_malloc (BLOCK_BYTES) };
  gboolean is_done = start (&run, error);
  if (is_done)
    {
      watch (&run);
      is_done = finish (&run, error);
    }
  clean_up (&run);
  return is_done;
}

/* The object */

StalRecording *
stal_recording_new (const StalRecipe *recipe, const char *path, StalRecordFlags flags)
{
  StalRecording *self = g_atomic_rc_box_new0 (StalRecording);

  self->recipe = stal_recipe_copy (recipe);
  self->path = g_canonicalize_filename (path, NULL);
  self->flags = flags;
  self->notes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->output = g_string_new (NULL);
  g_mutex_init (&self->lock);
  return self;
}

static void
clear (gpointer data)
{
  StalRecording *self = data;

  stal_recipe_free (self->recipe);
  g_free (self->path);
  g_ptr_array_unref (self->notes);
  g_string_free (self->output, TRUE);
  g_mutex_clear (&self->lock);
}

STAL_DEFINE_SHARED (StalRecording, stal_recording, clear)

void
stal_recording_stop (StalRecording *self)
{
  self->is_stopped = TRUE;
}

StalRecordingStatus
stal_recording_get_status (StalRecording *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->status;
}

char *
stal_recording_take_output (StalRecording *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  char *text =
      self->output->len ? g_utf8_make_valid (self->output->str, (gssize) self->output->len) : NULL;

  g_string_truncate (self->output, 0);
  return text;
}

const char *const *
stal_recording_get_notes (StalRecording *self)
{
  return (const char *const *) self->notes->pdata;
}
