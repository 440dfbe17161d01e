suites += {'model': {'sources': files('test-builder.c', 'test-stacks.c')}}
