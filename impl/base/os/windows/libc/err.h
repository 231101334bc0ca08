// Ending a program with a message, for the tools that the build runs.
#ifndef CJ_ERR_H
#define CJ_ERR_H

#define errx(status, ...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(status))
#define err(status, ...) (perror(NULL), errx(status, __VA_ARGS__))

#endif
