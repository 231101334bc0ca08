// The types and constants of CUDA's run-time API, all of which NVRTC declares with no #include.
#pragma once

#include "runtime/errors.h"
#include "runtime/numbers.h"

#include "runtime/devices.h"
#include "runtime/images.h"

#include "runtime/memory.h"

#include "runtime/interop.h"
#include "runtime/launches.h"

#include "runtime/graphs.h"
