import_sources += files(
  'ftrace.c', 'importer.c',
  'reader.c',
)
