import_sources += files(
  'backtraces.c',
  'export-rows.c',
  'export-toc.c',
  'export.c',
  'headers.c',
  'owners.c',
  'recording.c',
  'samples.c',
  'table.c',
  'toc.c',
  'values.c',
)
