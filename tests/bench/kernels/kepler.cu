// Solves Kepler's equation by Newton's method, and gives the true anomaly and a magnitude.
__global__ void kepler(const double *means, const double *eccentricities, double2 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double mean = means[i], e = eccentricities[i], anomaly = mean;
  for (int step = 0; step < 6; step++)
    anomaly -= (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
  double distance = 1 - e * cos(anomaly);
  out[i].x = atan2(sqrt(1 - e * e) * sin(anomaly), cos(anomaly) - e);
  out[i].y = log(pow(distance, 2.5 + e) + exp(-distance));
}
