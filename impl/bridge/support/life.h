// How the guard repairs LLVM's variables after it has left a compile in the middle.
#ifndef CJ_LIFE_H
#define CJ_LIFE_H

#include <cstdint>

namespace cj {

// ---- life.cpp, in this system's folder

// Runs the static constructors that the loader was kept from running.
void runConstructors();

enum class Damage : uint8_t {
  none,
  // A variable may be half changed. Running compiles go on.
  possible,
  // An initialiser will never end. Compiles fail until the reset.
  certain
};
// On Linux, the variables are reset when the next compile finds that no other is running.
void noteDamage(Damage damage);
Damage knownDamage();

// ---- once.cpp

// Whether this thread is inside an initialiser that runs only once.
bool isInitializing();
// Takes the place of pthread_once. `flag` begins as zeros.
void initializeOnce(void *flag, void (*initialize)());

} // namespace cj

#endif
