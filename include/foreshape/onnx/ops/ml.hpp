#pragma once

// The ai.onnx.ml domain. Where its specification leaves a shape open, the shape is the one that ONNX Runtime gives.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "foreshape/onnx/op_call.hpp"
#include "foreshape/onnx/ops/unary.hpp"
#include "foreshape/rules/index_check.hpp"
#include "foreshape/rules/operand_shape.hpp"

namespace foreshape::detail::onnx {

/// One of the list attributes that hold the same thing in different dtypes.
struct typed_list {
  dtype type = dtype::unknown;
  dimension length = dimension::unknown();
};

/// The first of the attributes `names` that has items. A node without one is refused.
inline typed_list first_list(op_call& call, std::initializer_list<std::string_view> names) {
  const auto list_of = [](dtype type, std::size_t count) { return typed_list{type, static_cast<std::int64_t>(count)}; };
  text wanted;
  for (const std::string_view name : names) {
    if (const attribute* found = call.find_attribute(name)) {
      if (found->kind == attribute_kind::tensor) return {found->tensor.type, found->tensor.dims.element_count()};
      if (!found->strings.empty()) return list_of(dtype::str, found->strings.size());
      if (!found->integers.empty()) return list_of(dtype::i64, found->integers.size());
      if (!found->reals.empty()) return list_of(dtype::f32, found->reals.size());
    }
    (wanted += wanted.empty() ? "" : " or ") += name;
  }
  call.check.fail(error_kind::value, "the attribute {} must have items", {wanted});
  return {};
}

inline std::int64_t float_count(op_call& call, std::string_view name) {
  return static_cast<std::int64_t>(call.floats_attribute(name).size());
}

/// The input as `[samples, features]`. A vector is one sample.
inline shape samples_and_features(op_call& call) {
  const tensor_info& x = call.input(0);
  if (x.rank() == 1) return {1, x.dims[0]};
  return call.check.dims_of_rank(x.dims, 2, "the input", 0);
}

inline void infer_normalizer(op_call& call) {
  samples_and_features(call);
  call.set_output({dtype::f32, call.input(0).dims});
}

/// An attribute with `count` items gives one to each feature, unless its one item serves all.
inline void check_per_feature(op_call& call, std::size_t count, const char* need) {
  const tensor_info& x = call.input(0);
  if (count > 1 && x.rank() > 0)
    call.check.equal(x.dims[x.rank() == 1 ? 0 : 1], static_cast<std::int64_t>(count), need);
}

inline void infer_scaler(op_call& call) {
  check_per_feature(call, call.floats_attribute("scale").size(), "there must be one scale, or one for each feature");
  check_per_feature(call, call.floats_attribute("offset").size(), "there must be one offset, or one for each feature");
  call.set_output({dtype::f32, call.input(0).dims});
}

inline void infer_imputer(op_call& call) {
  const char* const need = "there must be one imputed value, or one for each feature";
  check_per_feature(call, call.floats_attribute("imputed_value_floats").size(), need);
  check_per_feature(call, call.ints_attribute("imputed_value_int64s").size(), need);
  infer_unary(call);
}

inline void infer_array_feature_extractor(op_call& call) {
  tensor_info result{call.input(0).type, call.input(0).dims};
  if (rules::has_rank_at_least(call.check, result.dims, 1, "the input", 0)) {
    rules::require_indices(call.check, call.input(1), {&result.dims.back(), 1}, result.rank() - 1,
                           rules::negative_indices::refused);
    if (result.rank() == 1) result.dims.insert(0, 1);
    result.dims.back() = call.input(1).dims.element_count();
  }
  call.set_output(moved(result));
}

inline void infer_cast_map(op_call& call) {
  const std::string_view target = call.string_attribute("cast_to", "TO_FLOAT");
  dtype type = dtype::f32;
  if (target == "TO_STRING") {
    type = dtype::str;
  } else if (target == "TO_INT64") {
    type = dtype::i64;
  } else if (target != "TO_FLOAT") {
    call.check.fail(error_kind::value, "the attribute cast_to must be TO_FLOAT, TO_STRING or TO_INT64, not {}",
                    {target});
  }
  const bool is_sparse = call.string_attribute("map_form") == "SPARSE";
  call.set_output({type, {1, is_sparse ? dimension(call.int_attribute("max_map", 1)) : call.check.data_dependent()}});
}

/// The dtype is that of the map's values, which no abstract describes.
inline void infer_dict_vectorizer(op_call& call) {
  call.set_output({dtype::unknown, {1, first_list(call, {"string_vocabulary", "int64_vocabulary"}).length}});
}

/// Strings become integers, and integers strings.
inline void infer_category_mapper(op_call& call) {
  const tensor_info& x = call.input(0);
  tensor_info result{dtype::unknown, x.dims};
  if (x.type != dtype::unknown) result.type = x.type == dtype::str ? dtype::i64 : dtype::str;
  call.set_output(moved(result));
}

inline void infer_label_encoder(op_call& call) {
  if (call.opset() < 2) return infer_category_mapper(call);
  const typed_list keys = first_list(call, {"keys_strings", "keys_int64s", "keys_floats", "keys_tensor"});
  const typed_list values = first_list(call, {"values_strings", "values_int64s", "values_floats", "values_tensor"});
  if (keys.type != dtype::unknown) call.check.dtype_in(call.input(0).type, keys.type, "to match the keys, the input");
  call.check.equal(keys.length, values.length, "there must be one value for each key");
  call.set_output({values.type, call.input(0).dims});
}

inline void infer_feature_vectorizer(op_call& call) {
  dimension samples = dimension::unknown();
  for (const tensor_info* x : call.inputs()) {
    if (!rules::has_rank_at_least(call.check, x->dims, 1, "each input", -1)) continue;
    const dimension own = x->rank() == 1 ? dimension(1) : x->dims[0];
    samples = samples.is_unknown() ? own : call.check.merge(samples, own, "the inputs must have one number of samples");
  }
  dimension features = 0;
  for (const std::int64_t size : call.ints_attribute("inputdimensions")) {
    features = features + size;
  }
  if (!call.has_attribute("inputdimensions")) features = dimension::unknown();
  call.set_output({dtype::f32, {samples, features}});
}

inline void infer_one_hot_encoder(op_call& call) {
  const typed_list categories = first_list(call, {"cats_strings", "cats_int64s"});
  shape dims = call.input(0).dims;
  if (dims.has_rank()) dims.push_back(categories.length);
  call.set_output({dtype::f32, dims});
}

/// A label for each sample, and `scores` numbers.
inline void set_classification(op_call& call, const typed_list& labels, const dimension& scores) {
  const dimension samples = samples_and_features(call)[0];
  call.set_outputs({{labels.type, {samples}}, {dtype::f32, {samples, scores}}});
}

inline void check_coefficients(op_call& call, const dimension& outputs) {
  call.check.equal(samples_and_features(call)[1] * outputs, float_count(call, "coefficients"),
                   "there must be one coefficient for each feature and output");
}

/// Each sample meets all the coefficients of a linear model, and all its support vectors.
inline void count_linear_model(op_call& call) {
  if (!call.check.counts_macs()) return;
  const std::int64_t vectors = float_count(call, "support_vectors");
  call.check.add_macs({samples_and_features(call)[0], vectors + float_count(call, "coefficients")});
}

inline void infer_linear_classifier(op_call& call) {
  count_linear_model(call);
  const typed_list labels = first_list(call, {"classlabels_strings", "classlabels_ints"});
  const std::int64_t intercepts = float_count(call, "intercepts");
  if (intercepts > 0) {
    check_coefficients(call, intercepts);
  } else {
    call.check.divisible(float_count(call, "coefficients"), samples_and_features(call)[1],
                         "there must be one coefficient for each feature and output");
  }
  // One decision function gives a score to each of two classes.
  const bool per_label = intercepts == 0 || (intercepts == 1 && labels.length == 2);
  set_classification(call, labels, per_label ? labels.length : dimension(intercepts));
}

/// Without support `vectors`, an SVM is a linear model with `outputs`.
inline void check_svm_width(op_call& call, const dimension& vectors, const dimension& outputs) {
  if (vectors == 0 && call.has_attribute("coefficients")) return check_coefficients(call, outputs);
  call.check.equal(samples_and_features(call)[1] * vectors, vectors == 0 ? 0 : float_count(call, "support_vectors"),
                   "each support vector must have a value for each feature");
}

/// ONNX Runtime takes a vector for one feature here, and checks the features of leaves too.
inline void check_tree_width(op_call& call) {
  const array_view<std::int64_t> features = call.ints_attribute("nodes_featureids");
  if (features.empty()) return;
  const dimension width = call.input(0).rank() == 1 ? dimension(1) : samples_and_features(call)[1];
  call.check.at_most(dimension(*std::ranges::max_element(features)) + 1, width,
                     "the input must have a column for each feature that the trees read");
}

inline void infer_svm_classifier(op_call& call) {
  count_linear_model(call);
  const typed_list labels = first_list(call, {"classlabels_strings", "classlabels_ints"});
  const dimension& classes = labels.length;
  dimension vectors = 0;
  for (const std::int64_t count : call.ints_attribute("vectors_per_class")) {
    vectors = vectors + count;
  }
  check_svm_width(call, vectors, classes);
  // Without probabilities, support vectors give a score to each pair of classes, and two to a single pair.
  const bool per_pair = float_count(call, "support_vectors") > 0 && float_count(call, "prob_a") == 0;
  set_classification(call, labels, per_pair ? max(classes * (classes - 1) / 2, 2) : dimension(classes));
}

inline void infer_tree_ensemble_classifier(op_call& call) {
  check_tree_width(call);
  const typed_list labels = first_list(call, {"classlabels_strings", "classlabels_int64s"});
  set_classification(call, labels, labels.length);
}

inline void infer_linear_regressor(op_call& call) {
  count_linear_model(call);
  const std::int64_t targets = call.int_attribute("targets", 1);
  if (call.has_attribute("coefficients")) check_coefficients(call, targets);
  call.set_output({dtype::f32, {samples_and_features(call)[0], targets}});
}

inline void infer_svm_regressor(op_call& call) {
  count_linear_model(call);
  check_svm_width(call, call.int_attribute("n_supports", 0), 1);
  call.set_output({dtype::f32, {samples_and_features(call)[0], 1}});
}

inline void infer_tree_regression(op_call& call) {
  check_tree_width(call);
  const dtype type = call.op() == "TreeEnsemble" ? call.input(0).type : dtype::f32;
  dimension targets = dimension::unknown();
  if (call.has_attribute("n_targets")) targets = call.int_attribute("n_targets");
  call.set_output({type, {samples_and_features(call)[0], targets}});
}

/// The result is a sequence of maps, which no abstract describes.
inline void infer_zip_map(op_call& call) {
  const typed_list labels = first_list(call, {"classlabels_strings", "classlabels_int64s"});
  call.check.equal(samples_and_features(call)[1], labels.length, "there must be one column for each label");
}

inline constexpr adapter ml_adapters[] = {
    {"ArrayFeatureExtractor", infer_array_feature_extractor, ml_domain},
    {"Binarizer", infer_unary, ml_domain},
    {"CastMap", infer_cast_map, ml_domain},
    {"CategoryMapper", infer_category_mapper, ml_domain},
    {"DictVectorizer", infer_dict_vectorizer, ml_domain},
    {"FeatureVectorizer", infer_feature_vectorizer, ml_domain},
    {"Imputer", infer_imputer, ml_domain},
    {"LabelEncoder", infer_label_encoder, ml_domain},
    {"LinearClassifier", infer_linear_classifier, ml_domain},
    {"LinearRegressor", infer_linear_regressor, ml_domain},
    {"Normalizer", infer_normalizer, ml_domain},
    {"OneHotEncoder", infer_one_hot_encoder, ml_domain},
    {"SVMClassifier", infer_svm_classifier, ml_domain},
    {"SVMRegressor", infer_svm_regressor, ml_domain},
    {"Scaler", infer_scaler, ml_domain},
    {"TreeEnsemble", infer_tree_regression, ml_domain},
    {"TreeEnsembleClassifier", infer_tree_ensemble_classifier, ml_domain},
    {"TreeEnsembleRegressor", infer_tree_regression, ml_domain},
    {"ZipMap", infer_zip_map, ml_domain},
};

}  // namespace foreshape::detail::onnx
