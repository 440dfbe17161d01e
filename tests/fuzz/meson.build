exercise_dep = declare_dependency(
  link_with: static_library('test-exercise', 'bundle.c', 'exercise.c', include_directories: support_includes,
    dependencies: [import_dep, analysis_dep]),
  include_directories: support_includes,
  dependencies: [import_dep, analysis_dep],
)

# Only build-aux/fuzz builds this, with Clang.
executable('fuzz', 'target.c', dependencies: exercise_dep, link_args: '-fsanitize=fuzzer',
  build_by_default: false)
