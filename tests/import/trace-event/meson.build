suites += {'trace-event': {'sources': files('test-importer.c')}}
