// stored/ has headers as releases wrote them. They are never changed.

#include <cstdint>
#include <string>

#include "foreshape/safetensors.hpp"
#include "safetensors/stored/f040553.inc"
#include "support/catch.hpp"
#include "support/checkpoint_files.hpp"
#include "support/scratch_folder.hpp"

namespace {

using foreshape::get;

/// The checkpoint that the stored header was written for: a decoder of 40 layers in four widths, with a tied head, a
/// quantised weight, a gap in a numbered list, and metadata that only looks like a tie.
std::string decoder_bytes() {
  std::string header = R"({"__metadata__":{"lm_head.weight":"model.embed_tokens.weight","frozen":"scale"})";
  std::int64_t floats = 0;
  const auto add = [&](const std::string& name, std::int64_t rows, std::int64_t columns) {
    const std::string sizes = std::to_string(rows) + "," + std::to_string(columns);
    header += "," + support::checkpoint_entry(name, "F32", sizes, 4 * floats, 4 * (floats + rows * columns));
    floats += rows * columns;
  };
  add("model.embed_tokens.weight", 5, 2);
  for (int layer = 0; layer < 40; ++layer) {
    for (const char* part : {"input_layernorm", "post_attention_layernorm", "self_attn.q_proj", "self_attn.k_proj",
                             "self_attn.v_proj", "self_attn.o_proj", "mlp.0", "mlp.2"}) {
      add("model.layers." + std::to_string(layer) + "." + part + ".weight", 1 + (layer % 4), 2);
    }
  }
  add("scale", 1, 1);
  add("scale.absmax", 1, 1);
  return support::checkpoint_bytes(header + "}", static_cast<int>(floats));
}

TEST_CASE("A checkpoint's header that release f040553 wrote compiles, and loads that checkpoint") {
  const support::scratch_folder folder;
  const auto path = folder.write("model.safetensors", decoder_bytes());
  const auto loaded = foreshape::safetensors::load<support::raw_backend>(stored::decoder{}, path);
  CHECK(support::floats_of(get<"weight">(get<"lm_head">(loaded)).data())[9] == 10);
  CHECK(support::floats_of(get<"scale.absmax">(loaded).data())[0] == 1612);
}

}  // namespace
