import_sources += files(
  'document.c',
  'profile.c',
)
