// The shortcut for plain tensors gives what the general call gives, for every op. Both run here at run time, which is
// far cheaper than a type for each case.

#include <cstddef>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "foreshape/foreshape.hpp"
#include "support/declared_ops.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor, fs::detail::plain_answer, fs::detail::plain_operand;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;
constexpr fs::window pair{.kernel = 2};

/// One operand in both forms.
struct sample {
  const plain_operand* plain;
  fs::abstract general;
};

template <class... Tensors>
std::vector<sample> samples_of() {
  return {{&fs::detail::plain_operand_of<Tensors>, fs::abstract(Tensors{})}...};
}

using operand_choice = std::vector<const sample*>;

struct compared_op {
  std::string name;
  support::run_time_op general = nullptr;
  /// Null for a rule that never takes the shortcut.
  plain_answer (*shortcut)(const operand_choice&, bool) = nullptr;
};

constexpr std::size_t most_operands = 5;

template <class Tag, auto... Attributes>
plain_answer take_shortcut(const operand_choice& chosen, bool strict) {
  const auto with = [&](auto... positions) {
    return fs::detail::call_plainly<sizeof...(positions), Tag::rule, Attributes...>(
        fs::detail::operands_of<sizeof...(Attributes), fs::detail::signature_t<Tag>>{}, Tag::name.view(), strict,
        {chosen[positions]->plain...});
  };
  if (chosen.size() == 1) return with(0U);
  if (chosen.size() == 2) return with(0U, 1U);
  if (chosen.size() == 3) return with(0U, 1U, 2U);
  if (chosen.size() == 4) return with(0U, 1U, 2U, 3U);
  return with(0U, 1U, 2U, 3U, 4U);
}

template <class Tag, auto... Attributes>
compared_op row_of(fs::detail::builtin_op<Tag, Attributes...> op) {
  compared_op row{fs::text(Tag::name.view())};
  if constexpr (fs::detail::has_plain_signature<fs::detail::signature_t<Tag>>) {
    row.general = op.answer;
    row.shortcut = &take_shortcut<Tag, Attributes...>;
  }
  return row;
}

std::vector<compared_op> rows_of(auto... ops) {
  return {row_of(ops)...};
}

std::vector<compared_op> every_op() {
  return rows_of(
      fs::gelu, fs::gelu_tanh, fs::silu, fs::mish, fs::elu, fs::leaky_relu, fs::prelu, fs::hardswish, fs::hardsigmoid,
      fs::softplus, fs::sigmoid, fs::tanh, fs::exp, fs::log, fs::log1p, fs::sqrt, fs::rsqrt, fs::reciprocal, fs::erf,
      fs::sin, fs::cos, fs::dropout, fs::relu, fs::relu6, fs::neg, fs::abs, fs::sign, fs::square, fs::floor, fs::ceil,
      fs::round, fs::add, fs::sub, fs::mul, fs::div, fs::floor_divide, fs::remainder, fs::pow, fs::minimum, fs::maximum,
      fs::eq, fs::ne, fs::lt, fs::le, fs::gt, fs::ge, fs::logical_and, fs::logical_or, fs::logical_xor, fs::logical_not,
      fs::isnan, fs::isinf, fs::isfinite, fs::bitwise_and, fs::bitwise_or, fs::bitwise_xor, fs::bitwise_not,
      fs::bitwise_left_shift, fs::bitwise_right_shift, fs::where, fs::masked_fill, fs::clamp, fs::cast<fs::f16>,
      fs::reshape<-1, 2>, fs::flatten<>, fs::unflatten<-1, 2, -1>, fs::squeeze<0>, fs::unsqueeze<1>, fs::permute<1, 0>,
      fs::transpose<0, -1>, fs::flip<0>, fs::roll<0, 1>, fs::expand<3, -1, -1>, fs::repeat<2, 1, 3>,
      fs::repeat_interleave<0, 2>, fs::meshgrid, fs::pad<1, 2>, fs::reflection_pad<1, 1>, fs::replication_pad<1, 1>,
      fs::circular_pad<1, 1>, fs::pixel_shuffle<2>, fs::pixel_unshuffle<2>, fs::concat<0>, fs::stack<0>,
      fs::split<0, 2>, fs::chunk<0, 2>, fs::unbind<0>, fs::slice<-1, 1>, fs::narrow<-1, 1, 2>, fs::select<0, 1>,
      fs::gather<0>, fs::index_select<0>, fs::scatter<0>, fs::index_add<0>, fs::masked_select, fs::embedding,
      fs::arange<4>, fs::one_hot<4>, fs::nonzero, fs::sum<-1>, fs::prod<-1>, fs::mean<-1>, fs::var<-1>, fs::stddev<-1>,
      fs::logsumexp<-1>, fs::vector_norm<-1>, fs::amax<-1>, fs::amin<-1>, fs::reduce_any<-1>, fs::reduce_all<-1>,
      fs::argmax<-1>, fs::argmin<-1>, fs::softmax<0>, fs::log_softmax<0>, fs::normalize<0>, fs::cosine_similarity<0>,
      fs::cumsum<0>, fs::cumprod<0>, fs::glu<0>, fs::sort<0>, fs::argsort<0>, fs::topk<2>, fs::multinomial<2>, fs::tril,
      fs::triu, fs::matmul, fs::bmm, fs::outer, fs::linear, fs::einsum<"ij,jk->ik">, fs::conv<>, fs::conv_transpose<>,
      fs::max_pool<pair>, fs::avg_pool<pair>, fs::adaptive_avg_pool<2, 2>, fs::adaptive_max_pool<2, 2>,
      fs::interpolate<3, 3>, fs::interpolate_by<2>, fs::unfold<pair>, fs::fold<pair, 3, 3>, fs::grid_sample, fs::nms,
      fs::stft<4, 2>, fs::batch_norm, fs::instance_norm, fs::group_norm<2>, fs::layer_norm<4>, fs::rms_norm<4>,
      fs::scaled_dot_product_attention, fs::rotary_embedding, fs::lstm<4, 4>, fs::gru<4, 4>, fs::cross_entropy,
      fs::nll_loss, fs::mse_loss, fs::l1_loss, fs::smooth_l1_loss, fs::huber_loss, fs::kl_div, fs::binary_cross_entropy,
      fs::binary_cross_entropy_with_logits, fs::new_zeros<B, 2>, fs::new_ones<B, 2>, fs::new_full<B, 2>,
      fs::new_arange<4>, fs::zeros_like, fs::ones_like, fs::full_like, fs::rand_like, fs::randn_like,
      fs::name_dim<0, B>);
}

std::string spelled(const plain_answer& answer) {
  std::string written = to_string(answer.type) + fs::text("[");
  for (std::size_t axis = 0; axis < answer.rank; ++axis) {
    if (axis > 0) written += ',';
    written += to_string(fs::detail::extent_from(answer.dims[axis], answer.characters)).c_str();
  }
  written += ']';
  for (std::size_t i = 0; i < answer.asked.count; ++i) {
    const auto& bound = answer.asked.entries[i];
    written += (i == 0 ? " if " : " and ") + std::string(bound.name) + (bound.is_upper ? " <= " : " >= ");
    written += std::to_string(bound.limit);
  }
  return written;
}

/// Whether the shortcut answers. If so, the general call must give that tensor, with no contents or range, and
/// with just the bounds that were asked for.
bool compare(const compared_op& op, const operand_choice& chosen, bool strict) {
  const plain_answer answer = op.shortcut(chosen, strict);
  if (answer.rank == fs::detail::no_plain_answer) return false;
  fs::dynamic_array<fs::abstract> operands;
  for (const sample* next : chosen) operands.push_back(next->general);
  const auto general = op.general(operands, strict);
  if (support::summary(general) != spelled(answer) || !general.value().info().range.values.empty()) {
    FAIL_CHECK(op.name << to_string(fs::abstract::tuple_of(operands)).c_str() << " gives " << support::summary(general)
                       << ", but by the shortcut " << spelled(answer));
  }
  return true;
}

/// Tries every operand and every pair, and some longer lists. Gives how often the shortcut answered.
std::size_t compare_on(const compared_op& op, const std::vector<sample>& samples, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::size_t answered = 0;
  for (const sample& first : samples) {
    answered += compare(op, {&first}, true) ? 1U : 0U;
    for (const sample& second : samples) {
      const bool strict = random() % 2 == 0;
      operand_choice chosen{&first, &second};
      answered += compare(op, chosen, strict) ? 1U : 0U;
      while (chosen.size() < most_operands) {
        // Few ops accept three operands that have nothing in common.
        const std::size_t pick = chosen.size() == 2 ? 1 : random() % 3;
        chosen.push_back(pick == 2 ? &samples[random() % samples.size()] : chosen[pick]);
        answered += compare(op, chosen, strict) ? 1U : 0U;
      }
      answered += compare(op, {&first, &second, &first}, strict) ? 1U : 0U;
    }
  }
  return answered;
}

TEST_CASE("the shortcut for plain tensors agrees with the general call, for every op") {
  const std::vector<sample> samples =
      samples_of<tensor<f32>, tensor<f32, 0>, tensor<f32, 4>, tensor<f32, 4, 4>, tensor<f32, B, 4>, tensor<f32, P, T>,
                 tensor<f32, fs::unknown, 4>, tensor<f32, 4, 2>, tensor<f32, 4, 4, 4>, tensor<f32, B, 4, 4, 4>,
                 tensor<f32, 4, 4, 2, 2>, tensor<f32, 1, 1, 2, 1, T, 4>, tensor<fs::f16, 4>, tensor<i64, 4>,
                 tensor<i64, B, 4>, tensor<bool, B, 1>>();
  std::set<std::string> untried = support::declared_tensor_ops();
  std::string never_answered;
  for (const compared_op& op : every_op()) {
    CHECK(untried.erase(op.name) == 1);
    if (op.shortcut != nullptr && compare_on(op, samples, static_cast<std::uint32_t>(untried.size())) == 0)
      never_answered += op.name + ' ';
  }
  for (const std::string& name : untried) FAIL_CHECK("every_op lacks " << name);
  // These give a range or a `?`, or take a tensor of rank 0, all of which the shortcut leaves to the general call.
  CHECK(never_answered == "arange nms new_full new_arange full_like ");
}

template <class Op, class... Operands>
constexpr bool gives_one_type(Op, Operands...) {
  static_assert(fs::detail::plain_answer_of<Op, Operands...>.rank != fs::detail::no_plain_answer);
  return std::is_same_v<fs::detail::answer_t<Op, Operands...>,
                        typename fs::detail::lifted<fs::detail::typed_call<Op, Operands...>>::type>;
}

static_assert(gives_one_type(fs::sum<>, tensor<bool, 3>{}));
static_assert(gives_one_type(fs::concat<1>, tensor<f32, B, P, 8>{}, tensor<f32, B, (T + 1) / 2, 8>{}));

}  // namespace
