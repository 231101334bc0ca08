#include "case.h"
struct Node { Node *next; };

BUG(never_freed, "2048 bytes in 128 allocations") { ((void **)out)[I / 2] = malloc(16); }
BUG(early_return_skips_free, "32 bytes in 1 allocation;") { int *volatile p = (int *)malloc(32); if (I == 5) return; free(p); }
BUG(only_the_head_deleted, "8 bytes in 1 allocation;") { if (I) return; Node *volatile head = new Node{new Node{}}; delete head; }
