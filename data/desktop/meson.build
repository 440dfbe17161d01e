datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

desktop_file = i18n.merge_file(type: 'desktop', po_dir: po_dir,
  input: app_id + '.desktop.in', output: app_id + '.desktop',
  install: true, install_dir: datadir / 'applications')
metainfo_file = i18n.merge_file(type: 'xml', po_dir: po_dir,
  input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml',
  install: true, install_dir: datadir / 'metainfo')

install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

gnome.post_install(glib_compile_schemas: true, gtk_update_icon_cache: true,
  update_desktop_database: true, update_mime_database: true)
