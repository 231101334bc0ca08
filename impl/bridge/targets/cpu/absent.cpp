// Replaces this folder in a build without CUDAJIT_CPU. Such a build refuses the target earlier.
#include "bridge/targets/targets.h"

namespace cj {

const Target cpuTarget{};

} // namespace cj
