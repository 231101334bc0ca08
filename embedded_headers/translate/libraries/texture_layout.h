// In a translated program, the handle of a texture or a surface is the address of this struct in
// the device's memory. Translations are built with later releases too, so its layout must not
// change.
#pragma once

struct cuda_texture {
  unsigned long long texels, pitch;
  int size[3]; // at least 1; the last one counts the layers, if there are any
  int channels;
  int format;  // a cudajit_format
  int edge[3]; // a cudajit_edge for each axis
  int interpolate, normalized_coordinates, normalized_values;
  float border[4];
};
