// This file replaces libc++'s, whose std::forward would be ambiguous with the prelude's.
#pragma once

#include <__config>
#include <__type_traits/is_reference.h>
#include <__type_traits/remove_reference.h>

namespace std {
using __cudajit_std::forward;
}
