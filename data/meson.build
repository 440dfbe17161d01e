install_data('samples/concordance.perf.txt.gz',
  install_dir: get_option('datadir') / meson.project_name() / 'samples')

# Built only on request, but listed so that clang-tidy knows how to compile it.
executable('concordance', 'samples/concordance.c', 'samples/textkit.c',
  dependencies: [dependency('threads'), math_dep], build_by_default: false)
