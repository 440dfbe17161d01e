<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/stalactite/Stalactite">
    <file>allocations-page.ui</file>
    <file>baseline-bar.ui</file>
    <file>calls-page.ui</file>
    <file>compare-page.ui</file>
    <file>event-pane.ui</file>
    <file>frames-page.ui</file>
    <file>function-pane.ui</file>
    <file>source-page.ui</file>
    <file>figures-bar.ui</file>
    <file>filter-bar.ui</file>
    <file>hotspot-card.ui</file>
    <file>hotspots-page.ui</file>
    <file>inspector.ui</file>
    <file>intervals-page.ui</file>
    <file>libraries-page.ui</file>
    <file>narrative-pane.ui</file>
    <file>narrative-row.ui</file>
    <file>path-view.ui</file>
    <file>record-dialog.ui</file>
    <file>record-page.ui</file>
    <file>search-bar.ui</file>
    <file>shortcuts-window.ui</file>
    <file>start-page.ui</file>
    <file>style.css</file>
    <file>summary-view.ui</file>
    <file>table-view.ui</file>
    <file>tables-page.ui</file>
    <file>tasks-page.ui</file>
    <file>timeline.ui</file>
    <file>top-functions-page.ui</file>
    <file>trace-info.ui</file>
    <file>trace-view.ui</file>
    <file>window.ui</file>
  </gresource>
  <gresource prefix="/io/github/stalactite/Stalactite/icons/scalable/apps">
    <file alias="io.github.stalactite.Stalactite.svg">../data/desktop/io.github.stalactite.Stalactite.svg</file>
    <file alias="io.github.stalactite.Stalactite-symbolic.svg">../data/desktop/io.github.stalactite.Stalactite-symbolic.svg</file>
  </gresource>
</gresources>
