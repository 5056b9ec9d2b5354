#include <classifier.hpp>
#include <fixed/classifier.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

static_assert(classifier(tensor<f32, 0, 784>{}) == tensor<f32, 0, 10>{});
static_assert(fs::get<"scores">(fixed::classifier.outputs()) == tensor<f32, 1, 10>{});

int main() {
  return classifier.try_call(tensor<f32, 65, 784>{}) ? 1 : 0;
}
