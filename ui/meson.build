ui_resources = gnome.compile_resources('ui-resources', 'stalactite.gresource.xml', c_name: 'stal_ui')
