// Kernels that call GLM. A macro chooses one.
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#if defined(INVERSE)
__global__ void run(const glm::mat4 *in, glm::mat4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = glm::inverse(in[i]);
}

#elif defined(SKINNING)
// Each vertex follows four bones, and each bone turns between two poses.
__global__ void run(const glm::vec3 *vertices, const glm::u8vec4 *bones, const glm::vec4 *weights,
                    const glm::quat (*poses)[2], float time, glm::vec3 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  glm::mat3 blend(0);
  for (int k = 0; k < 4; k++) {
    const glm::quat *pose = poses[bones[i][k]];
    blend += weights[i][k] * glm::mat3_cast(glm::slerp(pose[0], pose[1], time));
  }
  out[i] = blend * vertices[i];
}
#endif
