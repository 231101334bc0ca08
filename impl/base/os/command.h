// What the cudajit command asks of the system. The library uses none of it.
#ifndef CJ_OS_COMMAND_H
#define CJ_OS_COMMAND_H

#include <stdbool.h>

// Makes a failed write an error, and makes the standard streams pass bytes unchanged. Returns
// main's arguments in UTF-8, or NULL if memory ran out.
char **cj_command_start(char **words);

// Must end the process. Unless it `crashed`, another process ended it.
typedef void cj_ending(bool crashed, const char *how);
// From now on, `ending` is called if the command ends without exiting. Returns 0 or an errno value.
int cj_command_watch(cj_ending *ending);

// Whether both paths lead to one regular file.
bool cj_command_is_same_file(const char *first, const char *second);
// Whether the path names a folder, a device, a pipe or a symbolic link.
bool cj_command_is_special_file(const char *path);

#endif
