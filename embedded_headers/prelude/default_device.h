// For --device-as-default-execution-space. The compile ends the source with the matching pop.
#pragma clang system_header
#pragma clang attribute __cudajit.push(__attribute__((device)), apply_to = variable(is_global))
