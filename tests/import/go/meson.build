suites += {'go': {
  'sources': files('assemble.c', 'test-damage.c', 'test-importer.c'),
  'env': {'STAL_GO_SAMPLE': meson.project_source_root() / 'data/samples/thumbnails.trace.gz'},
}}
