suites += {'instruments': {'sources': files('test-export.c', 'test-facts.c', 'test-swift.c', 'test-tracks.c')}}
suites += {'swift-sample': {'sources': files('test-swift-sample.c'), 'depends': [swift_tasks_sample],
  'env': {'STAL_SWIFT_SAMPLE': swift_tasks_sample.full_path()}}}
suites += {'metal': {'sources': files('test-metal.c')}}
suites += {'particles-samples': {'sources': files('test-particles-samples.c'), 'dependencies': [view_dep],
  'depends': [particles_samples['slow'], particles_samples['fast']],
  'env': {'STAL_SLOW_SAMPLE': particles_samples['slow'].full_path(),
    'STAL_FAST_SAMPLE': particles_samples['fast'].full_path()}}}
suites += {'allocations': {'sources': files('test-allocations.c')}}
