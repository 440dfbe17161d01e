#include "import/perf/call-chain.h"

#include "base/i18n.h"
#include "import/functions.h"

#define UNKNOWN "[unknown]"

/* What one spelling of a symbol and its binary stands for. */
typedef struct
{
  StalStringId name;
  StalLibraryId binary;
  StalFunctionFlags flags;
  StalFunctionId function; /* STAL_NONE until it is used as a real frame */
  gboolean lacks_binary;
} Symbol;

typedef struct
{
  guint64 address;
  guint32 symbol;
  StalStringId source_path;
  guint32 source_number;
  gboolean inlined;
} Frame;

struct StalPerfCallChain
{
  StalImport *import;
  STAL_ARRAY (Frame) frames;
  StalStringPool *keys;
  StalPerfKeyText key;
  STAL_ARRAY (Symbol) symbols; /* by key */
  StalTexts defined_keys;
  StalIds defined_symbols; /* 0 until the key is used */
  gboolean has_binaries;
  guint64 line_without_binary; /* of the last frame, until it turns out to be inlined; else 0 */
};

StalPerfCallChain *
stal_perf_call_chain_new (StalImport *import)
{
  StalPerfCallChain *self = g_new0 (StalPerfCallChain, 1);

  self->import = import;
  self->keys = stal_string_pool_new ();
  /* No frame has the empty key, so its place goes to the gap. */
  stal_array_push (&self->symbols,
                   (Symbol){ stal_string_pool_add (import->strings, "[unreadable frame]", -1),
                             STAL_NONE, STAL_FUNCTION_PLACEHOLDER, STAL_NONE });
  return self;
}

void
stal_perf_call_chain_free (StalPerfCallChain *self)
{
  stal_array_clear (&self->frames);
  stal_array_clear (&self->key);
  stal_array_clear (&self->symbols);
  stal_array_clear (&self->defined_keys);
  stal_array_clear (&self->defined_symbols);
  stal_string_pool_free (self->keys);
  g_free (self);
}

gboolean
stal_perf_call_chain_is_empty (const StalPerfCallChain *self)
{
  return self->frames.len == 0;
}

void
stal_perf_call_chain_discard (StalPerfCallChain *self)
{
  self->frames.len = 0;
  self->line_without_binary = 0;
}

static StalStringId
intern_span (StalPerfCallChain *self, StalTextSpan text)
{
  return stal_string_pool_add (self->import->strings, text.start, (gssize) stal_span_length (text));
}

static Symbol
describe (StalPerfCallChain *self, const char *key)
{
  StalTextSpan name = { key, strchr (key, '\n') };
  StalTextSpan path = { name.end + 1, name.end + strlen (name.end) };
  Symbol symbol = { .binary = STAL_NONE,
                    .function = STAL_NONE,
                    .lacks_binary = stal_span_is_empty (path) };

  if (stal_span_is_empty (name) || stal_span_equals (name, UNKNOWN))
    {
      symbol.name = stal_string_pool_add (self->import->strings, UNKNOWN, -1);
      symbol.flags = STAL_FUNCTION_UNNAMED;
    }
  else
    symbol.name = intern_span (self, stal_perf_strip_version (name));

  self->has_binaries |= !symbol.lacks_binary;
  stal_span_strip_suffix (&path, " (deleted)");
  if (!stal_span_is_empty (path) && !stal_span_equals (path, UNKNOWN))
    symbol.binary = stal_import_binary (self->import, intern_span (self, path));
  return symbol;
}

static guint32
intern_key (StalPerfCallChain *self, const char *key, gssize length)
{
  StalStringId id = stal_string_pool_add (self->keys, key, length);

  if (id == self->symbols.len)
    stal_array_push (&self->symbols, describe (self, stal_string_pool_get (self->keys, id)));
  return id;
}

static guint32
intern_symbol (StalPerfCallChain *self, const StalPerfFrame *frame)
{
  self->key.len = 0;
  stal_perf_frame_append_key (frame, &self->key);
  return intern_key (self, self->key.data, (gssize) self->key.len);
}

static void
report_missing_binary (StalPerfCallChain *self)
{
  if (self->line_without_binary && self->has_binaries)
    stal_diagnostics_count (self->import->diagnostics,
                            _ ("Frames that lack their binary may have been cut short"),
                            STAL_PLACE_LINE, self->line_without_binary);
  self->line_without_binary = 0;
}

static inline void
add_frame (StalPerfCallChain *self, guint32 symbol, guint64 address, gboolean inlined,
           guint64 line_number)
{
  stal_array_push (&self->frames,
                   (Frame){ .address = address, .symbol = symbol, .inlined = inlined });
  report_missing_binary (self);
  if (self->symbols.data[symbol].lacks_binary && !inlined)
    self->line_without_binary = line_number;
}

void
stal_perf_call_chain_add (StalPerfCallChain *self, const StalPerfFrame *frame, guint64 line_number)
{
  add_frame (self, intern_symbol (self, frame), frame->address, frame->inlined, line_number);
}

void
stal_perf_call_chain_define_key (StalPerfCallChain *self, const char *text)
{
  stal_array_push (&self->defined_keys, text);
  stal_array_push (&self->defined_symbols, 0);
}

void
stal_perf_call_chain_add_keyed (StalPerfCallChain *self, const StalPerfKeyedFrame *frame,
                                guint64 line_number)
{
  guint32 *symbol = &self->defined_symbols.data[frame->key];

  if (*symbol == 0)
    *symbol = intern_key (self, self->defined_keys.data[frame->key], -1);
  add_frame (self, *symbol, frame->address, frame->inlined, line_number);
}

void
stal_perf_call_chain_add_gap (StalPerfCallChain *self)
{
  stal_array_push (&self->frames, (Frame){ .symbol = STAL_STRING_EMPTY });
}

void
stal_perf_call_chain_set_source (StalPerfCallChain *self, const StalPerfSourceLine *source)
{
  Frame *frame = &stal_array_last (&self->frames);

  if (source->inlined)
    {
      frame->inlined = TRUE;
      self->line_without_binary = 0;
    }
  if (source->number > 0)
    {
      frame->source_path = intern_span (self, source->path);
      frame->source_number = source->number;
    }
}

/* Inlined frames share the address of their real frame, which perf prints either after or before
 * them. This makes it always after. */
static void
put_real_frames_last (Frame *frames, gsize depth)
{
  for (gsize start = 0, end = 0; start < depth; start = end)
    {
      while (end < depth && frames[end].address == frames[start].address)
        end++;
      if (frames[start].inlined || !frames[end - 1].inlined)
        continue;
      Frame real = frames[start];
      for (gsize i = start + 1; i < end; i++)
        {
          if (frames[i].inlined)
            frames[i - 1] = frames[i];
          else
            {
              frames[i - 1] = real;
              real = frames[i];
            }
        }
      frames[end - 1] = real;
    }
}

/* @real is the nearest caller that is not inlined, or NULL. */
static StalFunctionId
resolve (StalPerfCallChain *self, const Frame *frame, const Frame *real)
{
  Symbol *symbol = &self->symbols.data[frame->symbol];

  if (frame->inlined && real && real->address == frame->address)
    return stal_import_function (self->import, symbol->name,
                                 self->symbols.data[real->symbol].binary, symbol->flags);
  if (symbol->function == STAL_NONE)
    symbol->function =
        stal_import_function (self->import, symbol->name, symbol->binary, symbol->flags);
  return symbol->function;
}

void
stal_perf_call_chain_finish (StalPerfCallChain *self, StalSample *sample)
{
  StalBuilder *builder = self->import->builder;
  StalStacks *stacks = stal_builder_get_stacks (builder);
  const Frame *real = NULL;

  report_missing_binary (self);
  put_real_frames_last (self->frames.data, self->frames.len);
  sample->stack = STAL_STACK_ROOT;
  sample->address = 0;
  sample->line = STAL_NONE;
  for (gsize i = self->frames.len; i-- > 0;)
    {
      const Frame *frame = &self->frames.data[i];
      StalFunctionId function = resolve (self, frame, real);

      sample->stack = stal_stacks_intern (stacks, sample->stack, function);
      sample->address = frame->address;
      if (!frame->inlined)
        real = frame;
      if (frame->source_number == 0)
        continue;
      stal_builder_set_function_source (builder, function, frame->source_path);
      if (i == 0)
        sample->line = stal_builder_intern_line (builder, frame->source_path, frame->source_number);
    }
  self->frames.len = 0;
}

StalFunctionId
stal_perf_call_chain_intern_function (StalPerfCallChain *self, const StalPerfFrame *frame)
{
  return resolve (self, &(Frame){ .symbol = intern_symbol (self, frame) }, NULL);
}
