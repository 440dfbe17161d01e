import_sources += files(
  'events.c',
  'generation.c',
  'goroutines.c',
  'importer.c',
  'replay.c',
  'tracks.c',
  'waits.c',
)
