suites += {'bundle-store': {'sources': files('test-keyed-archive.c', 'test-store.c'), 'dependencies': [bundles_dep]}}
