// Windows is always little-endian.
#ifndef CJ_ENDIAN_H
#define CJ_ENDIAN_H

#define htole64(number) ((uint64_t)(number))
#define le64toh(number) ((uint64_t)(number))

#endif
