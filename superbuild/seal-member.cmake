# cmake -DLINKER= -DNM= -DOBJCOPY= -DOUT= -DOURS=<objects> -DOTHERS=<archives> [-DFLAGS=] [-DROOTS=]
#       -P seal-member.cmake
#
# Makes one member of libcudajit.a: links OURS with what they need of OTHERS, and makes every symbol
# local but ours. Our cj_ symbols become cudajit_private_ ones, and stay hidden.
cmake_minimum_required(VERSION 3.21)

function(run out)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "\n${text}" PARENT_SCOPE)
endfunction()

run(defined "${NM}" -P --extern-only --defined-only ${OURS})
string(REGEX MATCHALL "\n(cj|cudajit)_[A-Za-z0-9_]+ " exports "${defined}")
list(TRANSFORM exports STRIP)
list(APPEND ROOTS ${exports})
list(TRANSFORM ROOTS PREPEND --undefined=)
run(ignored "${LINKER}" -r --force-group-allocation --gc-sections ${FLAGS} ${ROOTS} -o "${OUT}.linked"
  ${OURS} --start-group ${OTHERS} --end-group)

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
run(ignored "${OBJCOPY}" ${private} "${OUT}.linked")
run(ignored "${OBJCOPY}" --wildcard "--keep-global-symbol=cudajit_*" --remove-section=.llvm_addrsig
  "${OUT}.linked")
file(RENAME "${OUT}.linked" "${OUT}")
