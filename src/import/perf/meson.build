import_sources += files('call-chain.c', 'events.c', 'frame.c', 'header.c', 'importer.c', 'sniff.c', 'threads.c')
