// Aligns two sequences of amino acids. The table of scores is filled tile by tile, along its
// antidiagonals, and so is each tile.
#include "common.h"

#include <vector>

#define TILE 16
const int letters = 24, gap = 10;

__constant__ int similarity[letters][letters];

__host__ __device__ int best_of(int matched, int above, int left) {
  return max(matched, max(above, left) - gap);
}

// One thread for each column of a tile. The table has n + 1 rows and columns.
__global__ void fill_diagonal(int *scores, const unsigned char *down, const unsigned char *across,
                              int n, int diagonal, int first_column) {
  __shared__ int tile[TILE + 1][TILE + 1];
  int t = threadIdx.x, column = first_column + blockIdx.x;
  int top = (diagonal - column) * TILE, left = column * TILE;
  int *corner = scores + top * (n + 1) + left;

  if (t == 0) tile[0][0] = corner[0];
  tile[0][t + 1] = corner[t + 1];
  tile[t + 1][0] = corner[(t + 1) * (n + 1)];
  int letter = across[left + t];
  __syncthreads();
  for (int wave = 0; wave < 2 * TILE - 1; wave++) {
    int row = wave - t;
    if (row >= 0 && row < TILE)
      tile[row + 1][t + 1] = best_of(tile[row][t] + similarity[down[top + row]][letter],
                                     tile[row][t + 1], tile[row + 1][t]);
    __syncthreads();
  }
  for (int row = 1; row <= TILE; row++) corner[row * (n + 1) + t + 1] = tile[row][t + 1];
}

int main(int argc, char **argv) {
  const int n = argument(argc, argv, 1, 256) / TILE * TILE, tiles = n / TILE;
  int table[letters][letters];
  for (auto &row : table)
    for (int &score : row) score = lrand48() % 16 - 4;
  std::vector<unsigned char> sequences(2 * n);
  for (unsigned char &letter : sequences) letter = lrand48() % letters;
  std::vector<int> expected((n + 1) * (n + 1)), scores(expected.size());
  for (int i = 0; i <= n; i++) expected[i] = expected[i * (n + 1)] = -i * gap;

  const size_t bytes = scores.size() * sizeof(int);
  int *device_scores;
  unsigned char *down, *across;
  CHECK(cudaMalloc((void **)&device_scores, bytes));
  CHECK(cudaMalloc((void **)&down, n));
  CHECK(cudaMalloc((void **)&across, n));
  CHECK(cudaMemcpyToSymbol(similarity, table, sizeof table));
  CHECK(cudaMemcpy(down, &sequences[0], n, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(across, &sequences[n], n, cudaMemcpyHostToDevice));
  double time = best_milliseconds(argument(argc, argv, 2, 1), [&] {
    CHECK(cudaMemcpy(device_scores, expected.data(), bytes, cudaMemcpyHostToDevice));
    for (int diagonal = 0; diagonal < 2 * tiles - 1; diagonal++) {
      int first = max(diagonal - tiles + 1, 0), last = min(diagonal, tiles - 1);
      fill_diagonal<<<last - first + 1, TILE>>>(device_scores, down, across, n, diagonal, first);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(scores.data(), device_scores, bytes, cudaMemcpyDeviceToHost));
  });
  CHECK(cudaDeviceReset());

  size_t wrong = 0;
  for (int y = 1; y <= n; y++)
    for (int x = 1; x <= n; x++) {
      int *at = &expected[y * (n + 1) + x];
      *at = at[-n - 2] + table[sequences[y - 1]][sequences[n + x - 1]];
      for (int neighbour : {at[-1], at[-n - 1]})
        if (neighbour - gap > *at) *at = neighbour - gap;
      wrong += *at != scores[y * (n + 1) + x];
    }
  return report(wrong, time);
}
