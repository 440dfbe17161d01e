analysis_tests = files(
  'test-call-tree.c',
  'test-calls.c',
  'test-comparison.c',
  'test-critical-path.c',
  'test-flame-layout.c',
  'test-groups.c',
  'test-intervals.c',
  'test-near-names.c',
  'test-neighbours.c',
  'test-operations.c',
  'test-profile.c',
  'test-random-profiles.c',
  'test-search.c',
  'test-stalls.c',
  'test-task-focus.c',
  'test-transform.c',
  'test-tree-search.c',
  'test-usage.c',
  'test-waits.c',
)
suites += {'hotspot-waits': {
  'sources': files('test-hotspot-waits.c'),
  'dependencies': [profiles_dep],
  'env': {'STAL_BOTTLENECKS': meson.project_source_root() / 'data/samples/bottlenecks.perf.txt.gz'},
}}
suites += {'analysis': {'sources': analysis_tests, 'dependencies': [profiles_dep]}}
suites += {'hotspots': {'sources': files('test-hotspots.c'), 'dependencies': [view_dep]}}
suites += {'hotspot-blame': {'sources': files('test-hotspot-blame.c'), 'dependencies': [profiles_dep]}}
