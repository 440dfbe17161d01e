samples = [
  'concordance.perf.txt.gz',
  'lisp.json.gz',
]

# Copied into the build folder too, where the start page of an uninstalled program finds them.
foreach sample : samples
  configure_file(input: 'samples' / sample, output: sample, copy: true,
    install_dir: get_option('datadir') / meson.project_name() / 'samples')
endforeach

# Built only on request, but listed so that clang-tidy knows how to compile it.
executable('concordance', 'samples/concordance.c', 'samples/textkit.c',
  dependencies: [dependency('threads'), math_dep], build_by_default: false)
executable('lisp', 'samples/lisp.c', dependencies: dependency('threads'), build_by_default: false)
