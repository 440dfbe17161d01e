suites += {'model': {'sources': files('test-builder.c', 'test-rates.c', 'test-stacks.c'), 'dependencies': [profiles_dep]}}
