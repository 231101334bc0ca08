# cmake -DCC= -DNM= -DAR= -DOBJCOPY= -DOUT= -DOURS=<objects> -DOTHERS=<archives> -DPRUNE= -DKEEP= -P seal-dll.cmake
# cmake -DOUT= -DMAP=<the linker's map> -P seal-dll.cmake
#
# The first form writes to OUT the arguments with which lld links the bridge and LLVM for Windows. The
# second checks a link that used them.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/seal-steps.cmake")

if(MAP)
  file(STRINGS "${MAP}" missing REGEX " _Z.*\\.rsp\\.obj$")
  if(missing)
    list(TRANSFORM missing REPLACE ".* (_Z[^ ]+) .*" "\n  \\1")
    message(FATAL_ERROR "No library defines these. Take their files off superbuild/llvm-unlinked.txt, "
      "or add their library to superbuild/llvm-libraries.cmake:" ${missing})
  endif()
  file(STRINGS "${MAP}" linked REGEX "\\.sealed\\.obj$")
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

find_pruned(pruned skipped)
set(assembly ".text\n")
set(lists pruned skipped)
set(replacements __wrap_abort __skipped_function)
foreach(symbols replacement IN ZIP_LISTS lists replacements)
  foreach(symbol IN LISTS ${symbols})
    list(APPEND arguments "--wrap=${symbol}")
    string(APPEND assembly ".globl __wrap_${symbol}\n__wrap_${symbol}:\n")
  endforeach()
  string(APPEND assembly "jmp ${replacement}\n")
endforeach()

# For COFF, lld wants a definition even for the symbols that only discarded code refers to. Each gets
# a section of its own, so that the map shows those that are not discarded.
function(list_symbols out)
  run(names "${NM}" -P --extern-only ${ARGN})
  string(REGEX MATCHALL "\n(_ZN?K?|_ZT[VI]N)[0-9]+(llvm|clang)[A-Za-z0-9_]+" names "${names}")
  list(TRANSFORM names STRIP)
  list(REMOVE_DUPLICATES names)
  set(${out} "${names}" PARENT_SCOPE)
endfunction()
list_symbols(wanted --undefined-only ${OURS} ${OTHERS})
list_symbols(present --defined-only ${OURS} ${OTHERS})
list(REMOVE_ITEM wanted ${present})
foreach(symbol IN LISTS wanted)
  string(APPEND assembly ".section .text,\"xr\",one_only,${symbol}\n.globl ${symbol}\n${symbol}: jmp __wrap_abort\n")
endforeach()
file(WRITE "${OUT}.s" "${assembly}")
run(ignored ${CC} -c "${OUT}.s" -o "${OUT}.obj")

set(files ${OURS} "${OUT}.obj" ${copies} ${OTHERS})
list(TRANSFORM files REPLACE "^(.+)$" "\"\\1\"")
list(JOIN arguments "\n" arguments)
list(JOIN files "\n" files)
file(WRITE "${OUT}" "${files}\n${arguments}\n")
