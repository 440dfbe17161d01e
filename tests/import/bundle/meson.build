suites += {'bundle-store': {'sources': files('test-keyed-archive.c', 'test-store.c'), 'dependencies': [bundles_dep]}}
suites += {
  'bundle-symbols': {
    'sources': files('symbol-files.c', 'test-apple-spelling.c', 'test-symbol-archive.c',
                     'test-images.c'),
  },
}
suites += {'bundle-form': {'sources': files('test-form.c'), 'dependencies': [bundles_dep]}}
suites += {'bundle-importer': {'sources': files('test-importer.c', 'test-allocations.c'), 'dependencies': [bundles_dep]}}
