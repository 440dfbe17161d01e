import_sources += files(
  'code.c',
  'importer.c',
  'labels.c',
  'measures.c',
  'message.c',
)
