model_tests = []
model_tests += files('test-builder.c')
model_tests += files('test-pyramid.c')
model_tests += files('test-rates.c')
model_tests += files('test-slices.c')
model_tests += files('test-stacks.c')
suites += {'model': {'sources': model_tests, 'dependencies': [profiles_dep]}}
suites += {'model': {
  'sources': files(
    'test-builder.c',
    'test-pyramid.c',
    'test-rates.c',
    'test-slices.c',
    'test-stacks.c',
    'test-task-parents.c',
  ),
  'dependencies': [profiles_dep],
}}
suites += {'model': {'sources': files('test-builder.c', 'test-rates.c', 'test-stacks.c'), 'dependencies': [profiles_dep]}}
suites += {'model': {'sources': files('test-builder.c', 'test-pyramid.c', 'test-stacks.c')}}
suites += {'model': {'sources': files('test-builder.c', 'test-slices.c', 'test-rates.c', 'test-stacks.c', 'test-task-tracks.c'), 'dependencies': [profiles_dep]}}
