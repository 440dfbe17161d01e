suites += {'instruments': {'sources': files('test-export.c', 'test-tracks.c')}}
