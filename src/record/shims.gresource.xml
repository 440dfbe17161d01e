<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>shims/node-tasks.cjs</file>
    <file>shims/sitecustomize.py</file>
  </gresource>
</gresources>
