suites += {'model': {'sources': files('test-builder.c', 'test-rates.c', 'test-stacks.c'), 'dependencies': [profiles_dep]}}
suites += {'model': {'sources': files('test-builder.c', 'test-pyramid.c', 'test-stacks.c')}}
suites += {'model': {'sources': files('test-builder.c', 'test-slices.c', 'test-rates.c', 'test-stacks.c'), 'dependencies': [profiles_dep]}}
