/* NSArchiver's "streamtyped" files, in which an object is a class name and a list of values. */
#pragma once

#include "base/progress.h"

typedef struct StalTypedStream StalTypedStream;

typedef enum
{
  STAL_TYPED_NOTHING,
  STAL_TYPED_NUMBER,
  STAL_TYPED_BYTES,
  STAL_TYPED_OBJECT,
} StalTypedKind;

/* The members of structs and arrays are values of the object that holds them. */
typedef struct
{
  StalTypedKind kind;
  guint64 number; /* or the length of the bytes, or the object's position in the stream */
  const guint8 *bytes;
} StalTypedValue;

/* @data must outlive the stream. NULL if it is no such file, is damaged, or @progress stops. */
StalTypedStream *stal_typed_stream_new (const guint8 *data, gsize size, StalProgress *progress);
void stal_typed_stream_free (StalTypedStream *self);

/* An object that holds the values at the top of the stream. */
#define STAL_TYPED_TOP ((StalTypedValue){ STAL_TYPED_OBJECT })

/* These take any value, and give nothing, 0 or FALSE for one of another kind. */
gboolean stal_typed_is (const StalTypedStream *self, StalTypedValue object, const char *class_name);
gsize stal_typed_count (const StalTypedStream *self, StalTypedValue object);
StalTypedValue stal_typed_get (const StalTypedStream *self, StalTypedValue object, gsize index);
/* The bytes of an NSString or NSData, or the number of an NSNumber. */
StalTypedValue stal_typed_unwrap (const StalTypedStream *self, StalTypedValue object);
gboolean stal_typed_is_text (const StalTypedStream *self, StalTypedValue string, const char *text);
StalTypedValue stal_typed_look_up (const StalTypedStream *self, StalTypedValue dictionary,
                                   const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTypedStream, stal_typed_stream_free)
