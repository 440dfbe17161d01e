symbols_sources = files(
  'classify.c',
  'demangle.c',
  'module.c',
  'short-name.c',
  'swift/entities.c',
  'swift/function-types.c',
  'swift/generics.c',
  'swift/identifiers.c',
  'swift/node.c',
  'swift/operands.c',
  'swift/parser.c',
  'swift/punycode.c',
  'swift/rules.c',
  'swift/specializations.c',
  'swift/substitutions.c',
  'swift/swift.c',
  'swift/types.c',
)
symbols_dep = declare_dependency(
  link_with: static_library('stal-symbols', symbols_sources, dependencies: [base_dep, iberty_dep]),
  dependencies: base_dep,
)
