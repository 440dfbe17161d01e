suites += {'base': {'sources': files('test-containers.c', 'test-text.c')}}
