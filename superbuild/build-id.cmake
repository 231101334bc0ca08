# cmake -DOUT=<file.c> -DFILES=<every file that affects a compile's result> -P build-id.cmake
set(sums "")
foreach(path IN LISTS FILES)
  file(SHA256 "${path}" sum)
  string(APPEND sums "${sum}")
endforeach()
string(SHA256 id "${sums}")
file(WRITE "${OUT}" "const char cj_build_id[] = \"${id}\";\n")
