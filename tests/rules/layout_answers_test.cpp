// Compares the ops that are no layers with what PyTorch 2.10 answered, as layout_answers.py recorded it.
// FORESHAPE_LAYOUT_ANSWERS names a longer record.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <utility>

#include "foreshape/typed/ops/elementwise.hpp"
#include "foreshape/typed/ops/layout.hpp"
#include "foreshape/typed/ops/reduction.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;

/// The attributes of the line that is being checked, in both forms that rules take.
struct line_attributes {
  fs::dynamic_array<std::int64_t> integers;
  fs::dynamic_array<fs::dimension> dims;
};

line_attributes& current_line() {
  static line_attributes attributes;
  return attributes;
}

/// The line's attribute at `Position` or, for a list, all from there on.
template <std::size_t Position>
struct from_line {
  operator std::int64_t() const { return current_line().integers[Position]; }
  operator const fs::dimension&() const { return current_line().dims[Position]; }
  operator fs::array_view<std::int64_t>() const {
    return fs::array_view<std::int64_t>(current_line().integers).from(Position);
  }
  operator fs::array_view<fs::dimension>() const {
    return fs::array_view<fs::dimension>(current_line().dims).from(Position);
  }
  operator fs::detail::rules::reduction() const {
    return {fs::array_view<std::int64_t>(current_line().integers).from(1), current_line().integers[0] != 0};
  }
};

using recorded_call = std::string (*)(fs::array_view<fs::abstract>);

template <auto Rule, std::size_t... Positions>
std::string answer_of_rule(fs::array_view<fs::abstract> operands) {
  fs::rule_context check("recorded");
  fs::abstract result =
      fs::detail::operands_of<sizeof...(Positions), decltype(Rule)>::template call<Rule, from_line<Positions>{}...>(
          check, operands);
  return fs::detail::conclude(check, result, operands) ? support::summary(result) : "refused";
}

/// The op's name, and its rule with the line's attributes in place of its own.
template <class Tag, auto... Attributes>
std::pair<std::string, recorded_call> row_of(fs::detail::builtin_op<Tag, Attributes...>) {
  return []<std::size_t... Positions>(std::index_sequence<Positions...>) {
    return std::pair<std::string, recorded_call>(fs::text(Tag::name.view()),
                                                 &answer_of_rule<fs::detail::rule_of<Tag>, Positions...>);
  }(std::make_index_sequence<sizeof...(Attributes)>{});
}

std::map<std::string, recorded_call> rows_of(auto... ops) {
  return {row_of(ops)...};
}

std::string next_field(std::istream& fields, char separator) {
  std::string field;
  std::getline(fields, field, separator);
  return field;
}

TEST_CASE("The layout, indexing, elementwise and reducing ops accept and give what PyTorch does") {
  const auto ops = rows_of(
      fs::gelu, fs::silu, fs::mish, fs::elu, fs::leaky_relu, fs::hardswish, fs::hardsigmoid, fs::softplus, fs::sigmoid,
      fs::tanh, fs::exp, fs::log, fs::log1p, fs::sqrt, fs::rsqrt, fs::reciprocal, fs::erf, fs::sin, fs::cos, fs::relu,
      fs::relu6, fs::neg, fs::abs, fs::sign, fs::square, fs::floor, fs::ceil, fs::round, fs::bitwise_not,
      fs::logical_not, fs::isnan, fs::isinf, fs::isfinite, fs::add, fs::sub, fs::mul, fs::div, fs::floor_divide,
      fs::remainder, fs::pow, fs::minimum, fs::maximum, fs::eq, fs::ne, fs::lt, fs::le, fs::gt, fs::ge, fs::logical_and,
      fs::logical_or, fs::logical_xor, fs::bitwise_and, fs::bitwise_or, fs::bitwise_xor, fs::where, fs::masked_fill,
      fs::clamp, fs::reshape<>, fs::flatten<>, fs::unflatten<0>, fs::squeeze<>, fs::unsqueeze<>, fs::permute<>,
      fs::transpose<0, 1>, fs::flip<>, fs::roll<0, 1>, fs::expand<>, fs::repeat<>, fs::repeat_interleave<0, 1>,
      fs::pixel_shuffle<1>, fs::pixel_unshuffle<1>, fs::meshgrid, fs::pad<>, fs::reflection_pad<>,
      fs::replication_pad<>, fs::circular_pad<>, fs::concat<0>, fs::stack<0>, fs::split<0, 1>, fs::chunk<0, 1>,
      fs::unbind<0>, fs::slice<0, 0>, fs::narrow<0, 0, 0>, fs::select<0, 0>, fs::gather<0>, fs::scatter<0>,
      fs::index_select<0>, fs::index_add<0>, fs::embedding, fs::one_hot<1>, fs::arange<>, fs::sum<>, fs::prod<>,
      fs::mean<>, fs::var<>, fs::stddev<>, fs::logsumexp<>, fs::vector_norm<>, fs::amax<>, fs::amin<>, fs::reduce_any<>,
      fs::reduce_all<>, fs::argmax<>, fs::argmin<>, fs::softmax<0>, fs::log_softmax<0>, fs::cumsum<0>, fs::cumprod<0>,
      fs::sort<>, fs::argsort<>, fs::glu<>, fs::topk<1>, fs::tril);
  const char* const longer = std::getenv("FORESHAPE_LAYOUT_ANSWERS");  // NOLINT(concurrency-mt-unsafe): one thread
  std::ifstream record(longer != nullptr ? longer : "tests/rules/layout_answers.txt");
  int accepted = 0;
  for (std::string line; std::getline(record, line);) {
    std::istringstream fields(line);
    const recorded_call call = ops.at(next_field(fields, '\t'));
    current_line() = {};
    std::istringstream attributes(next_field(fields, '\t'));
    for (std::int64_t number = 0; attributes >> number;) {
      current_line().integers.push_back(number);
      current_line().dims.push_back(number);
    }
    std::istringstream written(next_field(fields, '\t'));
    fs::dynamic_array<fs::abstract> operands;
    for (std::string operand; std::getline(written, operand, ';');) operands.push_back(fs::parse(operand));
    const std::string answer = call(operands);
    INFO(line);
    CHECK(answer == next_field(fields, '\t'));
    accepted += answer == "refused" ? 0 : 1;
  }
  CHECK(accepted > 300);
}

}  // namespace
