subdir('bundle')
subdir('go')
subdir('instruments')
subdir('json')
subdir('perf')
subdir('pprof')
subdir('trace-event')

suites += {'import': {'sources': files('test-load.c')}}
suites += {'modules': {'sources': files('test-modules.c')}}
suites += {'folded': cli_suite + {'sources': files('test-folded.c'), 'dependencies': cli_suite['dependencies'] + [profiles_dep]}}
suites += {'script-lines': cli_suite + {'sources': files('test-script-lines.c')}}
suites += {'deep-copy': {'sources': files('test-deep-copy.c'), 'dependencies': [profiles_dep]}}
suites += {'variants': {'sources': files('test-variants.c'), 'dependencies': [exercise_dep]}}
suites += {'heaptrack': {'sources': files('test-heaptrack.c'), 'dependencies': [profiles_dep]}}
suites += {'firefox': {'sources': files('test-firefox.c')}}
suites += {'android-methods': {'sources': files('test-android-methods.c')}}
suites += {'jfr': {'sources': files('test-jfr.c')}}
suites += {'perfetto': {'sources': files('test-perfetto.c'), 'dependencies': [zlib_dep, zstd_dep]}}
suites += {'frame-logs': {'sources': files('test-frame-logs.c'), 'dependencies': [view_dep]}}
suites += {'ftrace': cli_suite + {'sources': files('test-ftrace.c')}}
suites += {'roles': {'sources': files('test-roles.c'), 'dependencies': [profiles_dep]}}
suites += {'groups': {'sources': files('test-groups.c')}}
suites += {'stopping': {'sources': files('test-stopping.c')}}
suites += {'large': {'sources': files('test-large.c')}}
suites += {'functions': {'sources': files('test-functions.c'), 'dependencies': [profiles_dep]}}
suites += {'descriptors': {'sources': files('test-descriptors.c'), 'env': {'STAL_SOURCES': meson.project_source_root()}}}
