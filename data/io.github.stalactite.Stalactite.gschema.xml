<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="io.github.stalactite.Stalactite" path="/io/github/stalactite/Stalactite/">
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Colour scheme</summary>
      <description>Whether windows are light, dark, or as the desktop prefers.</description>
    </key>
    <key name="window-width" type="i">
      <range min="1" max="16384"/>
      <default>1360</default>
      <summary>Window width</summary>
      <description>The width in logical pixels of a new window that is not maximized.</description>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="16384"/>
      <default>860</default>
      <summary>Window height</summary>
      <description>The height in logical pixels of a new window that is not maximized.</description>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Window maximized</summary>
      <description>Whether a new window is maximized.</description>
    </key>
    <key name="timeline-share" type="d">
      <range min="0" max="1"/>
      <default>0</default>
      <summary>Timeline share</summary>
      <description>The fraction of the height that the timeline takes when a trace opens. With 0, it fits the trace’s tracks.</description>
    </key>
    <key name="inspector-width" type="i">
      <range min="0" max="16384"/>
      <default>0</default>
      <summary>Inspector width</summary>
      <description>The width of the inspector in logical pixels. With 0, it is as narrow as its contents allow.</description>
    </key>
    <key name="symbol-folders" type="as">
      <default>[]</default>
      <summary>Symbol folders</summary>
      <description>The folders that are searched for binaries and debug files when a trace opens.</description>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Source folders</summary>
      <description>Where to look for a source file that is not at its recorded path.</description>
    </key>
    <key name="recent-commands" type="a(sss)">
      <default>[]</default>
      <summary>Recent commands</summary>
      <description>The template, command and folder of the last recordings, the newest first.</description>
    </key>
  </schema>
</schemalist>
