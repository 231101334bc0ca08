// Ending a program with a message, for the tools that the build runs.
#ifndef CJ_ERR_H
#define CJ_ERR_H

// The seal takes `exit` and `_Exit` away from a program that links LLVM.
__declspec(dllimport) _Noreturn void ExitProcess(unsigned status);
#define _Exit(status) (fflush(NULL), ExitProcess(status)) // NOLINT(bugprone-reserved-identifier)

#define errx(status, ...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(status))
#define err(status, ...) (perror(NULL), errx(status, __VA_ARGS__))

#endif
