import_sources += files('branch.c', 'call-chain.c', 'call-stack.c', 'events.c', 'frame.c', 'header.c', 'importer.c', 'replay.c', 'sniff.c', 'threads.c')
import_sources += files('data.c')
import_sources += files('switches.c')
import_sources += files('counters.c')
