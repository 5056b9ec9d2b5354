#pragma once

// The weights of PyTorch's modules, as their state dicts have them. Each is a struct, so that errors print its name.

#include <boost/mp11/algorithm.hpp>

#include "foreshape/foreshape.hpp"

namespace foreshape {
namespace detail {

template <class Entry>
struct is_bias : std::false_type {};

template <fixed_text Key, class Value>
struct is_bias<field<Key, Value>> : std::bool_constant<Key.view().starts_with("bias") || Key.view() == "in_proj_bias"> {
};

template <class Member>
struct unbiased {
  using type = Member;
};

template <class Member>
using unbiased_t = typename unbiased<Member>::type;

template <class Key, class Value>
struct unbiased<entry<Key, Value>> {
  using type = entry<Key, unbiased_t<Value>>;
};

template <class Module>
  requires is_dict<unnamed_t<Module>>
struct unbiased<Module> {
  using type = boost::mp11::mp_transform<unbiased_t, boost::mp11::mp_remove_if<unnamed_t<Module>, is_bias>>;
};

}  // namespace detail

namespace nn {

/// Of `Linear(In, Out)`.
template <class Dtype, extent In, extent Out>
struct linear_weights : dict<field<"weight", tensor<Dtype, Out, In>>, field<"bias", tensor<Dtype, Out>>> {};

/// Of `Conv1d`, `Conv2d` or `Conv3d`, with a size of the kernel for each spatial dim. `In` counts one group's channels.
template <class Dtype, extent In, extent Out, extent... Kernel>
struct conv_weights : dict<field<"weight", tensor<Dtype, Out, In, Kernel...>>, field<"bias", tensor<Dtype, Out>>> {};

/// Of `ConvTranspose1d`, `ConvTranspose2d` or `ConvTranspose3d` with one group.
template <class Dtype, extent In, extent Out, extent... Kernel>
struct conv_transpose_weights
    : dict<field<"weight", tensor<Dtype, In, Out, Kernel...>>, field<"bias", tensor<Dtype, Out>>> {};

/// Of `Embedding(Entries, Width)`.
template <class Dtype, extent Entries, extent Width>
struct embedding_weights : dict<field<"weight", tensor<Dtype, Entries, Width>>> {};

/// Of `LayerNorm`, `GroupNorm`, or an `InstanceNorm` that is affine.
template <class Dtype, extent... Dims>
struct norm_weights : dict<field<"weight", tensor<Dtype, Dims...>>, field<"bias", tensor<Dtype, Dims...>>> {};

/// Of `RMSNorm`.
template <class Dtype, extent... Dims>
struct rms_norm_weights : dict<field<"weight", tensor<Dtype, Dims...>>> {};

/// Of `BatchNorm1d`, `BatchNorm2d` or `BatchNorm3d`.
template <class Dtype, extent Channels>
struct batch_norm_weights
    : dict<field<"weight", tensor<Dtype, Channels>>, field<"bias", tensor<Dtype, Channels>>,
           field<"running_mean", tensor<Dtype, Channels>>, field<"running_var", tensor<Dtype, Channels>>,
           field<"num_batches_tracked", tensor<i64>>> {};

/// Of `MultiheadAttention(Width, heads)`.
template <class Dtype, extent Width>
struct multi_head_attention_weights
    : dict<field<"in_proj_weight", tensor<Dtype, 3 * Width, Width>>, field<"in_proj_bias", tensor<Dtype, 3 * Width>>,
           field<"out_proj", linear_weights<Dtype, Width, Width>>> {};

/// The weights of the same module with `bias=False`.
template <class Module>
struct without_bias : detail::unbiased_t<Module> {};

}  // namespace nn
}  // namespace foreshape
