#pragma once

// Ops on strings and n-grams. The contents of strings are never known.

#include <algorithm>
#include <cstdint>

#include "foreshape/onnx/op_call.hpp"

namespace foreshape::detail::onnx {

/// Whether the input has rank 1 or 2. If not, the call is refused, unless the rank is unknown.
inline bool has_rows_of_words(op_call& call) {
  const tensor_info& x = call.input(0);
  if (x.rank() == 1 || x.rank() == 2) return true;
  return x.has_rank() && call.check.fail(error_kind::value, "the input must have rank 1 or 2, not {}", {x.rank()});
}

inline void infer_regex_full_match(op_call& call) {
  call.set_output({dtype::boolean, call.input(0).dims});
}

inline void infer_string_normalizer(op_call& call) {
  shape dims = call.input(0).dims;
  if (has_rows_of_words(call)) {
    if (dims.rank() == 2) dims[0] = call.check.merge(dims[0], 1, "the input must have one row", {0, 0});
    // Where no word is left, one empty string stands for them.
    dims.back() = max(dims.back(), 1);
    if (!call.strings_attribute("stopwords").empty())
      dims.back() = call.check.data_dependent(1, bounds(dims.back()).upper);
  }
  call.set_output({dtype::str, dims});
}

inline void infer_string_split(op_call& call) {
  const tensor_info& x = call.input(0);
  shape pieces = x.dims;
  if (x.has_rank()) {
    const std::int64_t splits = call.int_attribute("maxsplit", -1);
    const std::int64_t most = splits > 0 ? saturated_sum(splits, 1) : int64_max;
    pieces.push_back(call.check.data_dependent(0, x.dims.element_count() == 0 ? 0 : most));
  }
  call.set_outputs({{dtype::str, pieces}, {dtype::i64, x.dims}});
}

inline void infer_tf_idf_vectorizer(op_call& call) {
  const array_view<std::int64_t> positions = call.ints_attribute("ngram_indexes");
  shape dims = call.input(0).dims;
  if (positions.empty() || *std::min_element(positions.begin(), positions.end()) < 0) {
    call.check.fail(error_kind::value, "the attribute ngram_indexes must list positions from 0 on");
  } else if (has_rows_of_words(call)) {
    dims.back() = dimension(*std::max_element(positions.begin(), positions.end())) + 1;
  }
  call.set_output({dtype::f32, dims});
}

inline constexpr adapter text_adapters[] = {
    {"RegexFullMatch", infer_regex_full_match},
    {"StringNormalizer", infer_string_normalizer},
    {"StringSplit", infer_string_split},
    {"TfIdfVectorizer", infer_tf_idf_vectorizer},
};

}  // namespace foreshape::detail::onnx
