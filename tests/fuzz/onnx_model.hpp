#pragma once

// The ONNX reader and all that is behind it: any bytes are inferred or refused with a reason, and a report can be
// printed, made into a header, and saved in a model that is read again.

#include <cstdint>
#include <string>
#include <string_view>

#include "foreshape/onnx/onnx.hpp"
#include "fuzz/harness.hpp"
#include "support/random_model/graph_generator.hpp"
#include "support/random_model/node_generator.hpp"

namespace fuzz::onnx_model {

/// No model starts with this byte, so what follows it steers the generator instead. A change to such an input keeps
/// the model well formed, and so reaches further than a change to the model's bytes.
inline constexpr char steering_mark = '\0';

inline std::string generated(support::choices source) {
  const bool is_wild = source.one_in(2);
  if (!source.one_in(6)) {
    return support::model_bytes(
        support::random_node(source, source.among(support::ops_with_signatures()), is_wild, 3).text);
  }
  std::string text = support::graph_generator(source, is_wild).make(4).text;
  if (source.one_in(3)) {
    text += R"(
      function my.F<axis=1>(a, b)
        c = Concat<axis=$axis>(a, b)
        output c
      end
      opset my 1
      input maybe: opt<seq<f32[A,_]>>
      weight far: i64[2] in data.bin
      called = my.F<axis=0>(named, named)
      strange = my.Unknown(called, maybe, far)
      declare strange: f32[2*A,D]
      output strange: f32[_,4])";
  }
  return support::model_bytes(text);
}

inline std::string seed(std::uint32_t number) {
  if (number % 4 != 0) return generated(support::choices(number));
  support::choices source(number);
  std::string bytes(1, steering_mark);
  while (bytes.size() < 256) bytes += static_cast<char>(source.below(256));
  return bytes;
}

inline void check_printing(const foreshape::onnx::report& found) {
  for (const foreshape::onnx::node_error& fault : found.errors) {
    expect(!fault.reason.message.empty(), "an error gives no reason");
  }
  for (const foreshape::onnx::output& output : found.outputs) {
    for (const foreshape::dimension& size : output.info.dims) {
      expect(!size.is_number() || size.number() >= 0, "a dim of " + output.name + " is negative");
      expect(!size.is_symbolic() || !found.to_python(size).empty(), "a dim of " + output.name + " prints as nothing");
    }
  }
  for (const foreshape::onnx::node_condition& next : found.conditions) {
    expect(!found.to_python(next.claim).empty(), "a condition prints as nothing");
  }
  const foreshape::outcome<std::string> header = try_generate_header(found, "fuzzed");
  expect(header || !header.error().message.empty(), "a header is refused without a reason");
}

inline void check_saving(const foreshape::onnx::model& source, const foreshape::onnx::report& found) {
  std::string saved;
  try {
    foreshape::detail::onnx::model_writer writer(parts_of(source).graphs, found,
                                                 foreshape::detail::onnx::staleness::shapes, nullptr);
    for (const std::string_view piece : writer.rewrite(parts_of(source).bytes.view())) saved += piece;
  } catch (const foreshape::detail::unusable& problem) {
    return expect(!problem.sentence.empty(), "saving is refused without a reason");
  }
  const auto again = foreshape::onnx::model::try_from_bytes(saved);
  if (!again) throw finding(std::string("the saved model is refused: ") + again.error().message.c_str());
}

/// Whether `bytes` was read and inferred.
inline bool check(std::string_view bytes) {
  if (bytes.starts_with(steering_mark)) return check(generated(support::choices(0, bytes.substr(1))));
  const auto read = foreshape::onnx::model::try_from_bytes(bytes);
  if (!read) return expect(!read.error().message.empty(), "a refusal gives no reason"), false;
  const auto inferred = try_infer(read.value());
  if (!inferred) return expect(!inferred.error().message.empty(), "a refusal gives no reason"), false;
  check_printing(inferred.value());
  check_saving(read.value(), inferred.value());
  return true;
}

}  // namespace fuzz::onnx_model
