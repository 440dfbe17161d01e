suites += {'json-formats': {'sources': files('test-formats.c')}}
