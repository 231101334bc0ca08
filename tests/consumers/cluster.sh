#!/usr/bin/env bash
# The examples for clusters, against Redis and Open MPI on this machine.
. "$(dirname "$0")/../support/suite.sh"

example() { "$1" -Wall -Wextra -Werror -I "$PACKAGE/include" "$root/examples/$2.c" "$PACKAGE/lib/libcudajit.a" "${@:3}" -lm -o "$2"; }

test_the_cache_in_redis() {
  example gcc redis_cache -lhiredis
  port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')
  redis-server --bind 127.0.0.1 --port "$port" --save '' >server.log &
  server=$!
  trap 'kill $server 2>/dev/null || true' EXIT
  until grep -q 'Ready to accept' server.log; do kill -0 $server && sleep 0.05; done
  same "$(./redis_cache 127.0.0.1 "$port")" "twice was compiled and stored"
  same "$(./redis_cache 127.0.0.1 "$port")" "twice came from Redis"
  redis-cli -p "$port" setrange "$(redis-cli -p "$port" --raw keys 'cudajit:*')" 200 damage
  same "$(./redis_cache 127.0.0.1 "$port")" "twice was compiled and stored"
  kill -STOP $server
  shown=$(timeout 60 ./redis_cache 127.0.0.1 "$port") || shown="it waits for a stalled server"
  kill -CONT $server
  same "$shown" "twice was compiled"
  kill $server && wait $server
  same "$(./redis_cache 127.0.0.1 "$port")" "twice was compiled"
}

test_one_rank_compiles_and_all_run() {
  example mpicc mpi_broadcast
  shown=$(mpirun --allow-run-as-root --oversubscribe --mca plm_rsh_agent '' --mca pml ob1 --mca btl self,tcp \
    --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo -n 4 ./mpi_broadcast)
  same "$(grep -c compiled <<<"$shown")" 1
  contains "$shown" "the squares add up to 30"
}

run_tests "$@"
