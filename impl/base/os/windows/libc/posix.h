// Every C file for Windows begins with this header. It adds the few functions of POSIX and glibc
// that our portable code calls and MinGW-w64 lacks, and makes those that take a path read it as
// UTF-8. The other headers of this folder stand in for the ones of the same name.
#ifndef CJ_POSIX_H
#define CJ_POSIX_H

#include <direct.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ESTALE 70
#define pthread_tryjoin_np _pthread_tryjoin

// ---- text.c

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strsep(char **rest, const char *separators);
// The value is in UTF-8, and stays valid.
char *secure_getenv(const char *name);
int setenv(const char *name, const char *value, int overwrite);

// ---- files.c

// Files are always opened as binary.
FILE *cj_fopen(const char *path, const char *mode);
int cj_rename(const char *from, const char *to);
int cj_remove(const char *path);
int cj_mkdir(const char *path);
int cj_rmdir(const char *path);
int cj_access_path(const char *path, int mode);
#define fopen(path, mode) cj_fopen(path, mode)
#define rename(from, to) cj_rename(from, to)
#define remove(path) cj_remove(path)
#define mkdir(path, mode) cj_mkdir(path)
#define rmdir(path) cj_rmdir(path)
#define access(path, mode) cj_access_path(path, mode)

// ---- memory_stream.c

// Only the functions below take the stream that this returns.
FILE *open_memstream(char **bytes, size_t *size);
size_t cj_fwrite(const void *bytes, size_t size, size_t count, FILE *stream);
__attribute__((format(printf, 2, 0))) int cj_vfprintf(FILE *stream, const char *format,
                                                      va_list args);
__attribute__((format(printf, 2, 3))) int cj_fprintf(FILE *stream, const char *format, ...);
int cj_fputs(const char *text, FILE *stream);
int cj_fputc(int character, FILE *stream);
int cj_fflush(FILE *stream);
int cj_ferror(FILE *stream);
int cj_fclose(FILE *stream);
#define fwrite(...) cj_fwrite(__VA_ARGS__)
#define vfprintf(...) cj_vfprintf(__VA_ARGS__)
#define fprintf(...) cj_fprintf(__VA_ARGS__)
#define fputs(...) cj_fputs(__VA_ARGS__)
#define fputc(...) cj_fputc(__VA_ARGS__)
#define putc(...) cj_fputc(__VA_ARGS__)
#define fflush(stream) cj_fflush(stream)
#define ferror(stream) cj_ferror(stream)
#define fclose(stream) cj_fclose(stream)

#endif
