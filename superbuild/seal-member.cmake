# cmake -DLINKER= -DNM= -DOBJCOPY= -DOUT= -DOURS=<objects> -DOTHERS=<archives> [-DFLAGS=]
#       [-DPRUNE=<llvm-pruned.txt> [-DKEEP=<which of its lines to ignore>]] [-DKEEP_NAMES=ON]
#       [-DAR=<to keep hooks from calls within a file>] [-DRENAME=<regular expression> -DPREFIX=] -P seal-member.cmake
#
# Seals one member of libcudajit.a. It links OURS, and what they need of OTHERS, into one object with
# `ld -r`, and then hides every symbol except cudajit_*. Our own cj_* symbols are renamed to
# cudajit_private_*, so that the members can call each other. With RENAME, the member exports only the
# functions that match it, each with PREFIX before its name.
cmake_minimum_required(VERSION 3.21)

include("${CMAKE_CURRENT_LIST_DIR}/seal-steps.cmake")

list(FILTER OURS EXCLUDE REGEX "\\.[pg]ch$")
run(defined "${NM}" -P --extern-only --defined-only ${OURS})
set(exported "(cj|cudajit)_[A-Za-z0-9_]+")
if(RENAME)
  set(exported "(${RENAME})")
endif()
string(REGEX MATCHALL "\n${exported} " exports "${defined}")
list(TRANSFORM exports STRIP)
set(roots ${exports})

# A function of ours named __wrap_X receives the calls that the other objects make to X.
string(REGEX MATCHALL "\n__wrap_[A-Za-z0-9_]+" wrapped "${defined}")
list(TRANSFORM wrapped REPLACE "\n__wrap_" "")
list(TRANSFORM wrapped PREPEND --wrap= OUTPUT_VARIABLE wrappers)
list(APPEND FLAGS ${wrappers})

# A hook must not get the calls from its function's own file. The compiler may or may not have inlined
# those, and some hooks would recurse without end. lld would redirect them, so we link a copy of each
# such file, in which they use another name for the function.
set(hooked ${wrapped})
list(FILTER hooked INCLUDE REGEX "^_Z")
set(copies)
if(AR AND hooked)
  copy_defining_files("${hooked}" copies symbols)
  foreach(copy symbol IN ZIP_LISTS copies symbols)
    run(ignored "${OBJCOPY}" "--redefine-sym=${symbol}=${symbol}.own" "${copy}" "${OUT}.renamed")
    run(ignored "${LINKER}" -r "--defsym=${symbol}=${symbol}.own" -o "${copy}" "${OUT}.renamed")
  endforeach()
  list(REMOVE_DUPLICATES copies)
endif()

if(PRUNE)
  find_pruned(pruned skipped)
  list(TRANSFORM pruned APPEND " = __wrap_abort")
  list(TRANSFORM skipped APPEND " = __skipped_function")
  string(JOIN ";\n" script ${pruned} ${skipped})
  file(WRITE "${OUT}.ld" "${script};\n")
  list(APPEND FLAGS "${OUT}.ld")
endif()

list(TRANSFORM roots PREPEND --undefined=)
run(ignored "${LINKER}" -r --force-group-allocation --gc-sections ${FLAGS} ${roots} -o "${OUT}.linked"
  ${OURS} ${copies} --start-group ${OTHERS} --end-group)
file(REMOVE ${copies} "${OUT}.renamed")

# The linker drops a wrapper that nothing calls, and its hook would then silently do nothing.
list(FILTER wrapped INCLUDE REGEX "^_Z")
if(wrapped)
  run(kept "${NM}" -P --extern-only --defined-only --no-sort "${OUT}.linked")
  string(REGEX MATCHALL "\n__wrap_[A-Za-z0-9_]+" kept "${kept}")
  list(TRANSFORM kept REPLACE "\n__wrap_" "")
  list(REMOVE_ITEM wrapped ${kept} "")
endif()
if(wrapped)
  list(JOIN wrapped "\n  " wrapped)
  message(FATAL_ERROR "Clang no longer calls these functions from another of its files, so their hooks "
    "would have no effect:\n  ${wrapped}\nSee docs/upgrading-llvm.md.")
endif()

# GNU ld keeps undefined symbols that only discarded code referred to, so we strip them.
if(NOT KEEP_NAMES)
  run(ignored "${OBJCOPY}" --strip-unneeded "${OUT}.linked")
endif()

run(undefined "${NM}" -P --undefined-only "${OUT}.linked")
string(REGEX MATCHALL "\n_Z[A-Za-z0-9_]+ U" missing "${undefined}")
if(missing)
  message(FATAL_ERROR "No library defines these. Take their files off superbuild/llvm-unlinked.txt, "
    "or add their library to superbuild/llvm-libraries.cmake:" ${missing})
endif()

string(REGEX MATCHALL "\ncj_[A-Za-z0-9_]+" imports "${undefined}")
list(TRANSFORM imports STRIP)
set(private ${exports} ${imports})
list(FILTER private INCLUDE REGEX "^cj_")
list(TRANSFORM private REPLACE "^cj_(.*)" "--redefine-sym=cj_\\1=cudajit_private_\\1")
if(RENAME)
  list(TRANSFORM exports REPLACE "^(.+)$" "--redefine-sym=\\1=${PREFIX}\\1" OUTPUT_VARIABLE renamed)
  list(APPEND private ${renamed})
endif()
# These are glibc's other names for standard functions. musl has only the standard ones.
string(REGEX MATCHALL "\n(__isoc23_[a-z_]+|__strftime_l|__strdup|[a-z_]+64(_r)?) " aliases "${undefined}")
list(FILTER aliases EXCLUDE REGEX "^\n(cj|cudajit)_")
foreach(alias IN LISTS aliases)
  string(STRIP "${alias}" alias)
  string(REGEX REPLACE "^__isoc23_|64" "" standard "${alias}")
  string(REGEX REPLACE "^__(strftime_l|strdup)$" "\\1" standard "${standard}")
  list(APPEND private "--redefine-sym=${alias}=${standard}")
endforeach()

# GNU objcopy can make a unique symbol local only if it is made weak first. Only a build that records
# a profile has __llvm_profile_raw_version, which the profiler's library reads.
run(ignored "${OBJCOPY}" ${private} --wildcard "--weaken-symbol=_Z*" "${OUT}.linked")
run(ignored "${OBJCOPY}" --wildcard "--keep-global-symbol=cudajit_*" --keep-global-symbol=__llvm_profile_raw_version
  --remove-section=.llvm_addrsig "${OUT}.linked")
file(RENAME "${OUT}.linked" "${OUT}")
