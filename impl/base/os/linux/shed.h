#ifndef CJ_OS_SHED_H
#define CJ_OS_SHED_H

// In a forked process, lets go of the host's signal handlers, shared memory and large blocks, and
// of all its files but one.
void cj_shed_host(int keep);

#endif
