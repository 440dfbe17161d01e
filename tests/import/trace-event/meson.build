suites += {'trace-event': {'sources': files('test-importer.c', 'test-node-tasks.c')}}
