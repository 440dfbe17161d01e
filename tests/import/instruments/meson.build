suites += {'instruments': {'sources': files('test-export.c')}}
