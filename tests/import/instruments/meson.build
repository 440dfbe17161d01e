suites += {'instruments': {'sources': files('test-export.c', 'test-swift.c', 'test-tracks.c')}}
