# cmake -DLINKER= -DNM= -DOBJCOPY= -DOUT= -DOURS=<objects> -DOTHERS=<archives> [-DFLAGS=]
#       [-DPRUNE=<llvm-pruned.txt>] [-DKEEP_NAMES=ON] -P seal-member.cmake
#
# Makes one member of libcudajit.a: links OURS with what they need of OTHERS, and makes every symbol
# local but ours. Our cj_ symbols become cudajit_private_ ones, and stay hidden.
cmake_minimum_required(VERSION 3.21)

function(run out)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "\n${text}" PARENT_SCOPE)
endfunction()

list(FILTER OURS EXCLUDE REGEX "\\.[pg]ch$")
run(defined "${NM}" -P --extern-only --defined-only ${OURS})
string(REGEX MATCHALL "\n(cj|cudajit)_[A-Za-z0-9_]+ " exports "${defined}")
list(TRANSFORM exports STRIP)
set(roots ${exports})

# A function of ours named __wrap_X receives the others' calls of X.
string(REGEX MATCHALL "\n__wrap_[A-Za-z0-9_]+" wrappers "${defined}")
list(TRANSFORM wrappers REPLACE "\n__wrap_" "--wrap=")
list(APPEND FLAGS ${wrappers})

if(PRUNE)
  file(STRINGS "${PRUNE}" patterns REGEX "^[^#]")
  set(clang_archives ${OTHERS})
  list(FILTER clang_archives INCLUDE REGEX "/libclang[A-Za-z]*\\.a$")
  run(symbols "${NM}" -P --extern-only --defined-only ${clang_archives})
  string(REGEX MATCHALL "\n_Z(TV)?NK?5clang[A-Za-z0-9_]+" symbols "${symbols}")
  list(TRANSFORM symbols STRIP)
  list(REMOVE_DUPLICATES symbols)
  set(script "")
  foreach(pattern IN LISTS patterns)
    set(matches ${symbols})
    list(FILTER matches INCLUDE REGEX "${pattern}")
    foreach(symbol IN LISTS matches)
      string(APPEND script "${symbol} = __wrap_abort;\n")
    endforeach()
  endforeach()
  file(WRITE "${OUT}.ld" "${script}")
  list(APPEND FLAGS "${OUT}.ld")
endif()

list(TRANSFORM roots PREPEND --undefined=)
run(ignored "${LINKER}" -r --force-group-allocation --gc-sections ${FLAGS} ${roots} -o "${OUT}.linked"
  ${OURS} --start-group ${OTHERS} --end-group)

# GNU ld keeps the names that only discarded code referred to.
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
# GNU objcopy makes a unique symbol local only by way of a weak one.
run(ignored "${OBJCOPY}" ${private} --wildcard "--weaken-symbol=_Z*" "${OUT}.linked")
run(ignored "${OBJCOPY}" --wildcard "--keep-global-symbol=cudajit_*" --remove-section=.llvm_addrsig
  "${OUT}.linked")
file(RENAME "${OUT}.linked" "${OUT}")
