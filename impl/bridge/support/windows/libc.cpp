// The seal sends some calls that LLVM and its C++ runtime make here instead. LLVM then cannot
// print, read environment variables, open files or handle the host's exceptions. The
// seal does so for the whole DLL, so our own C code must call none of these.
#include "bridge/clang/hooks/wrap.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>

#include <mutex>
#include <optional>

using namespace llvm;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier,misc-use-internal-linkage)
extern "C" {

void __wrap_abort();

// LLVM opens no file, so it can only mean a standard stream.
int __wrap_write(int, const void *, unsigned size) { return static_cast<int>(size); }
int __wrap_WriteConsoleW(void *, const void *, unsigned size, unsigned *written, void *) {
  return *written = size, 1;
}
char *__wrap_getenv(const char *) { return nullptr; }

// MinGW's code registers static destructors with this, and none of them may run.
int __wrap_atexit(void (*)()) { return 0; }

// Code of LLVM's that is discarded refers to these. The linker would still import them, and so load
// the shell and the window system into the host.
using Import = void (*)();
extern const Import __imp_CoCreateInstance = __wrap_abort, __imp_CoInitializeEx = __wrap_abort,
                    __imp_CoTaskMemFree = __wrap_abort, __imp_CoUninitialize = __wrap_abort,
                    __imp_ILCreateFromPathW = __wrap_abort, __imp_ILFree = __wrap_abort,
                    __imp_SHCreateItemFromIDList = __wrap_abort;
void SHGetKnownFolderPath() { __wrap_abort(); }

// MinGW's pthreads would add one when the DLL is loaded, to name threads for a debugger.
void *__wrap_AddVectoredExceptionHandler(unsigned, void *) { return nullptr; }
}

// std::call_once needs these. GCC's own definitions use another kind of thread-local storage than
// Clang's code does.
// NOLINTBEGIN(bugprone-std-namespace-modification)
__thread void *std::__once_callable;
__thread void (*std::__once_call)();
// NOLINTEND(bugprone-std-namespace-modification)
extern "C" void __once_proxy() { std::__once_call(); }

WRAP(std::optional<std::string>, readVariable, "_ZN4llvm3sys7Process6GetEnvB5cxx11ENS_9StringRefE",
     StringRef) {
  return std::nullopt;
}

WRAP(Expected<void *>, openForReading,
     "_ZN4llvm3sys2fs21openNativeFileForReadERKNS_5TwineENS1_9OpenFlagsEPNS_15SmallVectorImplIcEE",
     const Twine &, unsigned, SmallVectorImpl<char> *) {
  return errorCodeToError(std::make_error_code(std::errc::permission_denied));
}

// The paths of the embedded headers have no drive.
WRAP(bool, isAbsolute, "_ZN4llvm3sys4path11is_absoluteERKNS_5TwineENS1_5StyleE", const Twine &path,
     sys::path::Style style) {
  return sys::path::is_absolute_gnu(path, style);
}
// NOLINTEND(clang-diagnostic-reserved-identifier,misc-use-internal-linkage)
