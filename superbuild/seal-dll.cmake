# cmake -DNM= -DAR= -DOBJCOPY= -DOUT= -DOURS=<objects> -DOTHERS=<archives> -DPRUNE= -DKEEP= -P seal-dll.cmake
# cmake -DOUT= -DMAP=<the linker's map> -P seal-dll.cmake
#
# The first form writes to OUT the arguments with which lld links the bridge and LLVM for Windows. The
# second checks a link that used them.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/seal-steps.cmake")

if(MAP)
  file(STRINGS "${MAP}" linked REGEX "cj_never_linked|\\.sealed\\.obj$")
  if(linked MATCHES cj_never_linked)
    message(FATAL_ERROR "The DLL calls a function that no library defines. To see which, link it without the "
      "lines of ${OUT} that name cj_never_linked. Then take its file off superbuild/llvm-unlinked.txt.")
  endif()
  file(STRINGS "${OUT}.hooks" hooks)
  list(TRANSFORM hooks REPLACE ".* " "")
  foreach(hook IN LISTS hooks)
    if(NOT linked MATCHES " ${hook} ")
      message(FATAL_ERROR "Clang no longer calls this function from another of its files, so its hook would "
        "have no effect:\n  ${hook}\nSee docs/upgrading-llvm.md.")
    endif()
  endforeach()
  return()
endif()

list(FILTER OURS EXCLUDE REGEX "\\.[pg]ch$")
run(defined "${NM}" -P --extern-only --defined-only ${OURS})
string(REGEX MATCHALL "\n__wrap_[A-Za-z0-9_]+" wrapped "${defined}")
list(TRANSFORM wrapped REPLACE "\n__wrap_" "")
set(hooked ${wrapped})
list(FILTER hooked INCLUDE REGEX "^_Z")
list(FILTER wrapped EXCLUDE REGEX "^_Z")
list(TRANSFORM wrapped PREPEND --wrap= OUTPUT_VARIABLE arguments)

# A hook must not get the calls from its function's own file, as it would with --wrap. So that file
# is linked in a copy, in which the function has the name by which the hook calls it. The hook takes
# the old name, in a copy of our file.
copy_defining_files("${hooked}" copies symbols)
foreach(copy symbol IN ZIP_LISTS copies symbols)
  run(ignored "${OBJCOPY}" "--redefine-sym=${symbol}=__real_${symbol}" "${copy}")
endforeach()
list(REMOVE_DUPLICATES copies)
list(TRANSFORM hooked REPLACE "^(.+)$" "__wrap_\\1 \\1\n" OUTPUT_VARIABLE renames)
list(JOIN renames "" renames)
file(WRITE "${OUT}.hooks" "${renames}")
foreach(object IN LISTS OURS)
  run(ignored "${OBJCOPY}" "--redefine-syms=${OUT}.hooks" "${object}" "${object}.sealed.obj")
endforeach()
list(TRANSFORM OURS APPEND .sealed.obj)

find_pruned(pruned)
foreach(symbol IN LISTS pruned)
  list(APPEND arguments "--wrap=${symbol}" "-Xlink=/alternatename:__wrap_${symbol}=cj_pruned")
endforeach()

# For COFF, lld wants a definition even for the symbols that only discarded code refers to.
run(wanted "${NM}" -P --undefined-only ${OTHERS})
string(REGEX MATCHALL "\n(_ZN?K?|_ZT[VI]N)[0-9]+(llvm|clang)[A-Za-z0-9_]+" wanted "${wanted}")
list(TRANSFORM wanted STRIP)
list(REMOVE_DUPLICATES wanted)
list(REMOVE_ITEM wanted ${hooked})
list(TRANSFORM wanted REPLACE "^(.+)$" "-Xlink=/alternatename:\\1=cj_never_linked")

set(files ${OURS} ${copies} ${OTHERS})
list(TRANSFORM files REPLACE "^(.+)$" "\"\\1\"")
list(JOIN arguments "\n" arguments)
list(JOIN wanted "\n" wanted)
list(JOIN files "\n" files)
file(WRITE "${OUT}" "${files}\n${arguments}\n${wanted}\n")
