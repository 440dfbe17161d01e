import_sources += files(
  'backtraces.c',
  'calls.c',
  'export-cells.c',
  'export-rows.c',
  'export-stacks.c',
  'export-toc.c',
  'export.c',
  'generic-tracks.c',
  'headers.c',
  'names.c',
  'owners.c',
  'raw-tables.c',
  'recording.c',
  'row-arguments.c',
  'rows.c',
  'samples.c',
  'signposts.c',
  'swift-cells.c',
  'swift-replay.c',
  'swift-signposts.c',
  'swift.c',
  'table.c',
  'thread-events.c',
  'toc.c',
  'values-text.c',
  'values.c',
)
import_sources += files('run-facts.c')
import_sources += files('metal.c')
import_sources += files('metal-app.c')
import_sources += files('metal-buffers.c')
import_sources += files('metal-cells.c')
import_sources += files('metal-display.c')
import_sources += files('metal-driver.c')
import_sources += files('metal-gpu.c')
import_sources += files('metal-hitches.c')
import_sources += files('metal-log.c')
import_sources += files('metal-panels.c')
import_sources += files('allocations.c', 'attribute-rows.c')
import_sources += files('waits.c')
import_sources += files('parts.c')
