// Whisper tiny for any batch, any audio and any text that its two position tables cover.

#include "whisper.hpp"

#include "layer_table.hpp"

namespace fs = foreshape;
using fs::f32, fs::i64, fs::tensor;

constexpr auto B = fs::dim<"B">;
constexpr auto F = fs::dim<"F">;  // frames of audio
constexpr auto T = fs::dim<"T">;
constexpr auto P = fs::dim<"P", 0>;  // tokens in the cache: none on the first step

constexpr auto transcribe = [](auto spectrogram, auto tokens, auto cache, auto weights) {
  auto memory = whisper::remember(whisper::encode(spectrogram, weights), weights);
  return whisper::decode(tokens, fs::expect(memory, whisper::cache<B, (F + 1) / 2>{}), cache, weights);
};

constexpr auto speech = tensor<f32, B, 80, F>{};
constexpr auto prompt = tensor<i64, B, T>{};
constexpr auto past = whisper::cache<B, P>{};
constexpr auto output = transcribe(speech, prompt, past, whisper::weights<>{});
static_assert(output == fs::tuple<tensor<f32, B, T, 51865>, whisper::cache<B, P + T>>{});
static_assert(fs::conditions(output).size() == 2);
static_assert(to_string(fs::conditions(output)[0]) == "F <= 3000");
static_assert(to_string(fs::conditions(output)[1]) == "P{0..}+T <= 448");

int main() {
  layer_table::print("Whisper tiny", transcribe, speech, prompt, past, whisper::weights<>{});
}
