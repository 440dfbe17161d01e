suites += {'perf': {'sources': files('test-importer.c', 'test-replay.c')}}
suites += {'perf-data': {'sources': files('test-data.c')}}
suites += {'perf-switches': {'sources': files('test-switches.c')}}
