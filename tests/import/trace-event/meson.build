suites += {'trace-event': {'sources': files('test-frames.c', 'test-importer.c', 'test-node-tasks.c', 'test-tasks.c')}}
