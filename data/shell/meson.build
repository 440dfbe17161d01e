completions_dir = get_option('datadir') / 'bash-completion/completions'

install_man('stalactite-cli.1')
install_data('stalactite-cli.bash', rename: 'stalactite-cli', install_dir: completions_dir)
if get_option('window')
  install_man('stalactite.1')
  install_data('stalactite.bash', rename: 'stalactite', install_dir: completions_dir)
endif
