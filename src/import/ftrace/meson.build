import_sources += files('events.c', 'importer.c')
