// Converts images from planes (image, channel, y, x) to pixels (image, y, x, channel).
__global__ void permute(const float *in, float *out, size_t channels, size_t height, size_t width) {
#ifdef BOUND
  channels = 3, height = 224, width = 224;
#endif
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t channel = i % channels, x = i / channels % width, y = i / channels / width % height;
  size_t image = i / channels / width / height;
  out[i] = in[((image * channels + channel) * height + y) * width + x];
}
