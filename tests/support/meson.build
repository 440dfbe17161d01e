support_deps = [check_dep, import_dep]
support_includes = include_directories('..')
support_dep = declare_dependency(
  link_with: static_library('test-support', 'frames.c', 'lanes.c', 'runner.c', 'scratch.c', 'seeds.c', 'tasks.c', 'traces.c',
    include_directories: support_includes, dependencies: support_deps),
  include_directories: support_includes,
  dependencies: support_deps,
)

profiles_dep = declare_dependency(
  link_with: static_library('test-profiles', 'profiles.c', dependencies: [support_dep, analysis_dep]),
  dependencies: analysis_dep,
)

# For a suite that draws text.
fonts_env = {'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp')}

# For a suite that runs the command line: suites += {'NAME': cli_suite + {'sources': ...}}
cli_suite = {
  'dependencies': [declare_dependency(
    link_with: static_library('test-cli-runner', 'cli.c', dependencies: [support_dep, json_dep]),
    dependencies: json_dep,
  )],
  'depends': [cli_program],
  'env': fonts_env + {'STALACTITE_CLI': cli_program.full_path()},
}

bundles_dep = declare_dependency(
  link_with: static_library('test-bundles', 'bundle-files.c', 'bundles.c', 'keyed-archives.c', dependencies: support_dep),
)
