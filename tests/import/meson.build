subdir('bundle')
subdir('go')
subdir('instruments')
subdir('json')
subdir('perf')
subdir('trace-event')

suites += {'import': {'sources': files('test-load.c')}}
suites += {'modules': {'sources': files('test-modules.c')}}
