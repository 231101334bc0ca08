// A top is precompiled under a name of ours, and may be used for a source that has the same pieces
// on other lines. Line notes, as #line would make them, give diagnostics, line information and
// __FILE__ the source's own name and lines.
#include "bridge/clang/internal.h"

#include <clang/Basic/SourceManagerInternals.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Serialization/ASTReader.h>

using namespace clang;

namespace cj {

void placeTop(CompilerInstance &compiler, const cj_bridge_top &top, bool isBeingMade) {
  SourceManager &sources = compiler.getSourceManager();
  FileID file =
      isBeingMade
          ? sources.getMainFileID()
          : compiler.getASTReader()->getModuleManager().getPrimaryModule().OriginalSourceFileID;
  if (!isBeingMade) sources.setPreambleFileID(file);
  // A note gives the number of the line after its own.
  auto name = static_cast<int>(sources.getLineTableFilenameID(top.name));
  std::vector<LineEntry> notes;
  if (!top.anchor_count || top.anchors[0].offset)
    notes.push_back(LineEntry::get(0, 2, name, SrcMgr::C_User, 0));
  for (auto [offset, line] : ArrayRef(top.anchors, top.anchor_count))
    notes.push_back(LineEntry::get(offset, line + 1, name, SrcMgr::C_User, 0));
  sources.getLineTable().AddEntry(file, notes);
  const_cast<SrcMgr::FileInfo &>(sources.getSLocEntry(file).getFile()).setHasLineDirectives();
}

} // namespace cj
