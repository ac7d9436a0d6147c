<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wormreplay">
    <comment>Net Worm Race replay</comment>
    <icon name="networmrace"/>
    <glob pattern="*.wormreplay"/>
    <magic><match type="string" offset="0" value="wormreplay\x1a"/></magic>
  </mime-type>
</mime-info>
