import_sources += files(
  'android-frames.c',
  'ftrace.c',
  'importer.c',
  'interned.c',
  'reader.c',
  'track-events.c',
)
