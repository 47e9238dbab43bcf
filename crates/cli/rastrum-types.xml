<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that shared-mime-info lacks, so that a desktop can hand them to the thumbnailer. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada model</comment>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-urdf">
    <comment>URDF robot</comment>
    <glob pattern="*.urdf"/>
  </mime-type>
</mime-info>
