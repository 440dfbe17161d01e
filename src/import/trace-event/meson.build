import_sources += files('arguments.c', 'async.c', 'event.c', 'flows.c', 'document.c', 'node-tasks.c', 'owners.c', 'phases.c', 'profiles.c', 'samples.c')
import_sources += files('frames.c', 'vsyncs.c')
import_sources += files('array.c')
