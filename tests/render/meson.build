render_tests = files(
  'test-canvas.c',
  'test-flame-classes.c',
  'test-flame-graph.c',
  'test-frames.c',
  'test-histogram.c',
  'test-painters.c',
  'test-picture.c',
  'test-task-forest.c',
  'test-task-strip.c',
)
suites += {'render': {
  'sources': render_tests + files('image.c'),
  'dependencies': [profiles_dep, render_dep],
  'env': fonts_env,
}}
