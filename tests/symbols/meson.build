suites += {'symbols': {'sources': files('test-classify.c')}}
