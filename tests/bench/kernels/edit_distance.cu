constexpr int longest = 32;

// Levenshtein's distance from each word to the pattern.
__global__ void edit_distance(const char *words, const char *pattern, int length, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  const char *word = words + id * longest;
  int row[longest + 1];
  for (int j = 0; j <= longest; j++) row[j] = j;
  for (int i = 0; i < length; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= longest; j++) {
      int best = min(min(row[j], row[j - 1]) + 1, diagonal + (word[j - 1] != pattern[i]));
      diagonal = row[j];
      row[j] = best;
    }
  }
  out[id] = row[longest];
}
