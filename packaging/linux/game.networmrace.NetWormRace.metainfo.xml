<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>game.networmrace.NetWormRace</id>
  <name>Net Worm Race</name>
  <summary>Worms leave trails, and the last one alive wins</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      A party game for 1 to 64 players. Steer a worm for as long as you can, race laps, or shoot it out in an arena.
      Play against bots, with up to eight people at one keyboard, or host from inside the game and let friends join.
    </p>
  </description>
  <launchable type="desktop-id">networmrace.desktop</launchable>
  <provides>
    <binary>networmrace</binary>
    <mediatype>application/x-wormreplay</mediatype>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>gamepad</control>
  </supports>
  <content_rating type="oars-1.1">
    <content_attribute id="violence-cartoon">mild</content_attribute>
    <content_attribute id="social-chat">intense</content_attribute>
  </content_rating>
</component>
