// Cost
//
// Multiply-accumulates and memory, as formulas of the named dims.

#include <foreshape/cost.hpp>

#include "support/catch.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::tensor;

constexpr auto B = fs::dim<"B", 1, 8>;
constexpr auto weight = tensor<f32, 10, 64>{};
constexpr auto model = [](auto x, auto w) { return fs::relu(fs::linear(x, w)); };

// The typed form refuses what the model does. A total that is not known is `?`.
TEST_CASE("The cost of a model: cost_of, typed_cost, cost_dim") {
  constexpr fs::typed_cost cost = fs::cost_of(model, tensor<f32, B, 64>{}, weight);
  constexpr fs::cost_dim macs = cost.macs;
  static_assert(macs == 640 * B && cost.peak_bytes == 80 * B);
}

TEST_CASE("The calls of a model: steps_of, model_step") {
  constexpr auto dense = [](auto x, auto w) { return fs::relu(fs::linear(x, w)); };
  constexpr fs::array_view<fs::model_step> steps = fs::steps_of(dense, tensor<f32, B, 8>{}, tensor<f32, 4, 8>{});
  static_assert(steps.size() == 2 && steps[0].op == "linear" && steps[1].op == "relu");
  static_assert(steps[0].dims[1] == 4 && *steps[0].macs == 32 * B);
}

// Refuses a total that is not known, and a name without an upper bound.
TEST_CASE("Budgets: largest, try_largest, require_at_most") {
  constexpr auto cost = fs::cost_of(model, tensor<f32, B, 64>{}, weight);
  static_assert(fs::largest(cost.macs) == 5120);
  static_assert(fs::require_at_most<1024>(cost.peak_bytes));
  CHECK_FALSE(fs::try_largest(fs::dim<"T">));
}

TEST_CASE("Weights: parameter_count, weight_bytes") {
  constexpr auto weights = fs::make_tuple(weight, tensor<f32, 10>{});
  static_assert(fs::parameter_count(weights) == 650 && fs::weight_bytes(weights) == 2600);
}

}  // namespace
