#ifndef CJ_OS_SHED_H
#define CJ_OS_SHED_H

// In a forked process, drops the host's signal handlers, shared memory and large memory blocks, and
// closes every file except `keep`.
void cj_shed_host(int keep);

#endif
