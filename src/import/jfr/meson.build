import_sources += files('chunk.c', 'importer.c')
