struct Market {
  float rate, volatility;
};

// Gives the prices of a call and a put.
__global__ void black_scholes(const float *spot, const float *strike, const float *years,
                              Market market, float2 *prices, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float spread = market.volatility * sqrtf(years[i]);
  float d1 = (logf(spot[i] / strike[i]) + market.rate * years[i]) / spread + 0.5f * spread;
  float d2 = d1 - spread;
  float discounted = strike[i] * expf(-market.rate * years[i]);
  prices[i] = make_float2(spot[i] * normcdff(d1) - discounted * normcdff(d2),
                          discounted * normcdff(-d2) - spot[i] * normcdff(-d1));
}
