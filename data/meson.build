install_data('samples/concordance.perf.txt.gz',
  install_dir: get_option('datadir') / meson.project_name() / 'samples')
