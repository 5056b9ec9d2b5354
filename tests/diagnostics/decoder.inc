// A decoder in the style of Qwen3, for check_decoder.py to plant mistakes in. It is included after the checkpoint's type.

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;

using tokens = fs::tensor<fs::i64, B, T>;
using heads = fs::tensor<fs::bf16, B, 8, P, 128>;
using cache = fs::repeated<28, fs::tuple<heads, heads>>;

constexpr auto mlp(const auto& x, const auto& p) {
  auto gate = fs::silu(nn::linear(x, get<"gate_proj">(p)));
  auto up = nn::linear(x, get<"up_proj">(p));
  return nn::linear(gate * up, get<"down_proj">(p));
}

constexpr auto by_head(const auto& x) {
  return fs::transpose<1, 2>(fs::unflatten<-1, -1, 128>(x));
}

constexpr auto attention(const auto& x, const auto& past, const auto& p) {
  auto [past_keys, past_values] = past;
  auto queries = nn::rms_norm(by_head(nn::linear(x, get<"q_proj">(p))), get<"q_norm">(p));
  auto new_keys = nn::rms_norm(by_head(nn::linear(x, get<"k_proj">(p))), get<"k_norm">(p));
  auto keys = fs::concat<2>(past_keys, new_keys);
  auto values = fs::concat<2>(past_values, by_head(nn::linear(x, get<"v_proj">(p))));
  auto mask = fs::new_arange<P + T>(keys) <= fs::unsqueeze<1>(fs::new_arange<P, P + T>(keys));
  auto mixed = fs::scaled_dot_product_attention(queries, keys, values, mask);
  auto output = nn::linear(fs::flatten<2>(fs::transpose<1, 2>(mixed)), get<"o_proj">(p));
  return fs::make_tuple(output, fs::make_tuple(keys, values));
}

constexpr auto layer(const auto& input, const auto& past, const auto& p) {
  auto [attended, present] = attention(nn::rms_norm(input, get<"input_layernorm">(p)), past, get<"self_attn">(p));
  auto x = input + attended;
  return fs::make_tuple(x + mlp(nn::rms_norm(x, get<"post_attention_layernorm">(p)), get<"mlp">(p)), present);
}

constexpr auto forward(const auto& ids, const auto& past, const auto& p) {
  auto embedded = nn::embedding(ids, get<"model.embed_tokens">(p));
  auto step = [](const auto& x, const auto& weights, const auto& entry) { return layer(x, entry, weights); };
  auto [x, present] = fs::scan(step, embedded, get<"model.layers">(p), past);
  return fs::make_tuple(nn::linear(nn::rms_norm(x, get<"model.norm">(p)), get<"lm_head">(p)), present);
}

/// The stack alone, with `iterate` in place of `scan`.
constexpr auto iterated(const auto& ids, const auto& past, const auto& p) {
  auto step = [&](const auto& state, auto number) {
    auto [x, entries] = state;
    auto [next, entry] = layer(x, fs::getitem(past, number), fs::getitem(get<"model.layers">(p), number));
    return fs::make_tuple(next, fs::append(entries, entry));
  };
  return fs::iterate<28>(step, fs::make_tuple(nn::embedding(ids, get<"model.embed_tokens">(p)), fs::list<>{}));
}
