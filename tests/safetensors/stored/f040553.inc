// The type of a safetensors checkpoint, written by `foreshape header`. Do not edit.
#pragma once

#include <foreshape/foreshape.hpp>

namespace stored {

namespace decoder_layers {

using layer_0 = foreshape::dict<
    foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>;

using layer_1 = foreshape::dict<
    foreshape::field<"input_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>,
    foreshape::field<"mlp", foreshape::tuple<
        decoder_layers::layer_0,
        foreshape::none_type,
        decoder_layers::layer_0>>,
    foreshape::field<"post_attention_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>,
    foreshape::field<"self_attn", foreshape::dict<
        foreshape::field<"k_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>,
        foreshape::field<"o_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>,
        foreshape::field<"q_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>,
        foreshape::field<"v_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 1, 2>>>>>>>;

using layer_2 = foreshape::dict<
    foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>;

using layer_3 = foreshape::dict<
    foreshape::field<"input_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>,
    foreshape::field<"mlp", foreshape::tuple<
        decoder_layers::layer_2,
        foreshape::none_type,
        decoder_layers::layer_2>>,
    foreshape::field<"post_attention_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>,
    foreshape::field<"self_attn", foreshape::dict<
        foreshape::field<"k_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>,
        foreshape::field<"o_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>,
        foreshape::field<"q_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>,
        foreshape::field<"v_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 2, 2>>>>>>>;

using layer_4 = foreshape::dict<
    foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>;

using layer_5 = foreshape::dict<
    foreshape::field<"input_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>,
    foreshape::field<"mlp", foreshape::tuple<
        decoder_layers::layer_4,
        foreshape::none_type,
        decoder_layers::layer_4>>,
    foreshape::field<"post_attention_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>,
    foreshape::field<"self_attn", foreshape::dict<
        foreshape::field<"k_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>,
        foreshape::field<"o_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>,
        foreshape::field<"q_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>,
        foreshape::field<"v_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 3, 2>>>>>>>;

using layer_6 = foreshape::dict<
    foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>;

using layer_7 = foreshape::dict<
    foreshape::field<"input_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>,
    foreshape::field<"mlp", foreshape::tuple<
        decoder_layers::layer_6,
        foreshape::none_type,
        decoder_layers::layer_6>>,
    foreshape::field<"post_attention_layernorm", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>,
    foreshape::field<"self_attn", foreshape::dict<
        foreshape::field<"k_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>,
        foreshape::field<"o_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>,
        foreshape::field<"q_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>,
        foreshape::field<"v_proj", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 4, 2>>>>>>>;

}  // namespace decoder_layers

using decoder = foreshape::dict<
    foreshape::field<"frozen", foreshape::tensor<foreshape::f32, 1, 1>>,
    foreshape::field<"lm_head", foreshape::dict<
        foreshape::field<"weight", foreshape::tensor<foreshape::f32, 5, 2>>>>,
    foreshape::field<"model", foreshape::dict<
        foreshape::field<"embed_tokens", foreshape::dict<
            foreshape::field<"weight", foreshape::tensor<foreshape::f32, 5, 2>>>>,
        foreshape::field<"layers", foreshape::tuple<
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7,
            decoder_layers::layer_1,
            decoder_layers::layer_3,
            decoder_layers::layer_5,
            decoder_layers::layer_7>>>>,
    foreshape::field<"scale", foreshape::tensor<foreshape::f32, 1, 1>>,
    foreshape::field<"scale.absmax", foreshape::tensor<foreshape::f32, 1, 1>>>;

}  // namespace stored
