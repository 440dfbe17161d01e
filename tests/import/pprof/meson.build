suites += {'pprof': {'sources': files('test-importer.c')} + cli_suite}
