// usage: redis_cache HOST PORT
// Keeps compiled kernels in Redis, where every machine of a cluster finds them. Anyone who can
// write to the store controls the code that those machines run.
#include "cudajit.h"

#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Only one thread compiles here. With several, each would need its own connection, or a lock.
static void *get(void *redis, const char *key, size_t *size) {
  redisReply *reply = redisCommand(redis, "GET cudajit:%s", key);
  void *bytes = reply && reply->type == REDIS_REPLY_STRING ? malloc(*size = reply->len) : NULL;
  if (bytes) memcpy(bytes, reply->str, reply->len);
  freeReplyObject(reply);
  return bytes;
}

static int put(void *redis, const char *key, const void *bytes, size_t size) {
  redisReply *reply = redisCommand(redis, "SET cudajit:%s %b EX 604800", key, bytes, size);
  int kept = reply && reply->type == REDIS_REPLY_STATUS;
  freeReplyObject(reply);
  return kept;
}

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), exit(1);
}

int main(int argc, char **argv) {
  if (argc != 3) return fputs("usage: redis_cache HOST PORT\n", stderr), 2;
  // If the server is down or stalls, compiles still succeed: each lookup is then a cache miss.
  // After one timeout, hiredis fails every later command on the connection at once.
  const struct timeval patience = {.tv_sec = 1};
  redisContext *redis = redisConnectWithTimeout(argv[1], (int)strtol(argv[2], NULL, 10), patience);
  if (!redis) return fputs("out of memory\n", stderr), 1;
  redisSetTimeout(redis, patience);
  // A server that closes the connection would otherwise end this process.
  signal(SIGPIPE, SIG_IGN);
  cudajit_cache_desc store = {
      .struct_size = sizeof store, .get = get, .put = put, .context = redis};
  cudajit_compile_desc desc = {.struct_size = sizeof desc,
                               .source =
                                   "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }"};
  cudajit_cache_stats stats = {.struct_size = sizeof stats};
  cudajit_program *program;
  check(cudajit_cache_open(&store, &desc.cache));
  check(cudajit_compile(&desc, &program));
  check(cudajit_cache_statistics(desc.cache, &stats));
  printf("%s %s\n", cudajit_program_kernel(program, 0)->name,
         stats.hits     ? "came from Redis"
         : stats.stores ? "was compiled and stored"
                        : "was compiled");
  cudajit_program_release(program);
  cudajit_cache_release(desc.cache);
  redisFree(redis);
  return 0;
}
