suites += {'perf': {'sources': files('test-importer.c', 'test-replay.c')}}
