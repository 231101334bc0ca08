struct Random {
  unsigned long long state;
  // Returns a number strictly between 0 and 1.
  __device__ float uniform() {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return ((unsigned)(state >> 41) + 0.5f) * (1.0f / (1 << 23));
  }
  __device__ float normal() {
    float length = sqrtf(-2 * logf(uniform()));
    return length * cosf(6.2831853f * uniform());
  }
};

// The payoff of an Asian call along one path for each thread.
__global__ void monte_carlo(const unsigned long long *seeds, float *payoffs, int steps, float drift,
                            float volatility, float strike) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Random random = {seeds[i]};
  float price = 1, total = 0;
  for (int step = 0; step < steps; step++) {
    price *= expf(drift + volatility * random.normal());
    total += price;
  }
  payoffs[i] = fmaxf(total / steps - strike, 0);
}
