suites += {'perf': {'sources': files('test-importer.c')}}
