import_sources += files(
  'arguments.c',
  'async.c',
  'event.c',
  'frames.c',
  'importer.c',
  'node-tasks.c',
  'owners.c',
  'samples.c',
  'tasks.c',
)
