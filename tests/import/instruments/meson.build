suites += {'instruments': {'sources': files('test-export.c', 'test-facts.c', 'test-swift.c', 'test-tracks.c')}}
suites += {'swift-sample': {'sources': files('test-swift-sample.c'), 'depends': [swift_tasks_sample],
  'env': {'STAL_SWIFT_SAMPLE': swift_tasks_sample.full_path()}}}
suites += {'metal': {'sources': files('test-metal.c')}}
