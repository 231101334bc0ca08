// Clang's file system: every file comes from cj_bridge_host.open.
#include "bridge/clang/internal.h"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/FileSystemStatCache.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace cj {
namespace {

vfs::Status makeStatus(StringRef name, sys::fs::file_type type, uint64_t id, size_t size) {
  sys::fs::UniqueID identity(static_cast<uint64_t>(type), id);
  return {name, identity, sys::TimePoint<>(), 0, 0, size, type, sys::fs::all_read};
}

class HostFile : public vfs::File {
public:
  HostFile(const cj_bridge_file &file, bool renamed) : file(file), renamed(renamed) {}

  ErrorOr<vfs::Status> status() override {
    vfs::Status status =
        makeStatus(file.name, sys::fs::file_type::regular_file, file.id, file.size);
    status.ExposesExternalVFSPath = renamed;
    return status;
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(StringRef(file.text, file.size), file.name);
  }
  std::error_code close() override { return {}; }

private:
  cj_bridge_file file;
  bool renamed;
};

class HostFileSystem : public vfs::FileSystem {
public:
  explicit HostFileSystem(const cj_bridge_host &host) : host(host) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    std::string text = path.str();
    cj_bridge_file file = renamed.lookup(text);
    if (int failure = file.name ? 0 : host.open(host.context, text.c_str(), &file))
      return std::error_code(failure, std::generic_category());
    if (text != file.name) renamed.try_emplace(file.name, file);
    return std::make_unique<HostFile>(file, text != file.name);
  }
  ErrorOr<vfs::Status> status(const Twine &path) override {
    auto file = openFileForRead(path);
    if (!file) return file.getError();
    return (*file)->status();
  }
  vfs::directory_iterator dir_begin(const Twine &, std::error_code &error) override {
    error = std::make_error_code(std::errc::operation_not_supported);
    return {};
  }
  std::error_code setCurrentWorkingDirectory(const Twine &) override { return {}; }
  // There is no working folder, so that the result of a compile cannot depend on it.
  ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    return std::make_error_code(std::errc::operation_not_supported);
  }

private:
  const cj_bridge_host &host;
  // Clang may find a file by one path, and later open it by its name.
  StringMap<cj_bridge_file> renamed;
};

// Clang looks up a file's folder before the file. The host knows only files, so we pretend that
// every folder exists. We do that in a stat cache, because only there does Clang say whether it
// wants a file or a folder.
class EveryFolderExists : public clang::FileSystemStatCache {
public:
  // The precompiled header is the exception: Clang asks whether its path is a folder of such
  // headers, and the answer must be no.
  explicit EveryFolderExists(StringRef precompiled, bool spelledFirst)
      : precompiled(precompiled), spelledFirst(spelledFirst) {}

protected:
  std::error_code getStat(StringRef path, vfs::Status &status, bool isFile,
                          std::unique_ptr<vfs::File> *file, vfs::FileSystem &files) override {
    // A precompiled top asks for its headers by their names, without opening them.
    if (isFile && !file && spelledFirst && !path.starts_with("/__"))
      if (auto found = files.status(CJ_SPELLED_START + path + CJ_SPELLED_END)) {
        status = vfs::Status::copyWithNewName(*found, path);
        status.ExposesExternalVFSPath = false;
        return {};
      }
    if (isFile || path == precompiled) return get(path, status, isFile, file, nullptr, files);
    status = makeStatus(path, sys::fs::file_type::directory_file, xxh3_64bits(path), 0);
    return {};
  }

private:
  StringRef precompiled;
  bool spelledFirst;
};

} // namespace

void serveFilesFromHost(clang::CompilerInstance &compiler, const cj_bridge_host &host,
                        bool spelledFirst) {
  compiler.setVirtualFileSystem(makeIntrusiveRefCnt<HostFileSystem>(host));
  compiler.createFileManager();
  compiler.getFileManager().setStatCache(std::make_unique<EveryFolderExists>(
      compiler.getPreprocessorOpts().ImplicitPCHInclude, spelledFirst));
}

} // namespace cj
