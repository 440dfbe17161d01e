import_sources += files(
  'ftrace.c',
  'importer.c',
  'interned.c',
  'reader.c',
  'track-events.c',
)
