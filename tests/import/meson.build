subdir('instruments')
subdir('perf')

suites += {'import': {'sources': files('test-load.c')}}
