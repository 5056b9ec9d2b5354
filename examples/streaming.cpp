// Makes a WAV file, and streams it through a convolutional effect in blocks, as an audio plug-in would. No block
// allocates. Usage: streaming [FOLDER], which gets dry.wav and wet.wav; by default the program's own folder.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>
#include <numbers>
#include <span>
#include <vector>

#include <foreshape/compile.hpp>
#include <foreshape/nn.hpp>

namespace fs = foreshape;
using fs::f32, fs::tensor;

namespace {

// A dilated causal convolution. Its state is the samples before the block that it still reaches.
constexpr auto layer = [](auto x, auto tail, auto filter) {
  auto [batch, channels, reach] = fs::dims_of(tail);
  auto all = fs::concat<2>(tail, x);
  auto y = x + fs::tanh(fs::conv<fs::window{.dilation = reach / 2}>(all, filter));
  return fs::make_tuple(y, fs::slice<2, -reach>(all));
};

constexpr auto effect = [](auto samples, auto tails, auto spread, auto filters, auto gather) {
  auto [y, next_tails] = fs::scan(layer, fs::conv<>(samples, spread), tails, fs::unbind<0>(filters));
  return fs::make_tuple(fs::tanh(fs::conv<>(y, gather)), next_tails);
};

constexpr auto T = fs::dim<"T", 1, 64>;  // samples in a block
using tails = fs::tuple<tensor<f32, 1, 8, 2>, tensor<f32, 1, 8, 16>, tensor<f32, 1, 8, 128>>;

constexpr auto plan =
    fs::compile(effect, tensor<f32, 1, 1, T>{}, fs::as_state(tails{}), fs::as_weights(tensor<f32, 8, 1, 1>{}),
                fs::as_weights(tensor<f32, 3, 8, 8, 3>{}), fs::as_weights(tensor<f32, 1, 8, 1>{}));
static_assert(plan.arena_bytes <= 4096);  // all results and scratch memory, for the longest block

constexpr std::uint32_t sample_rate = 48'000;

/// Of one second in one channel of floats, on a little-endian machine.
struct wav_header {
  char riff[4] = {'R', 'I', 'F', 'F'};
  std::uint32_t bytes_after = 36 + (4 * sample_rate);
  char wave_format[8] = {'W', 'A', 'V', 'E', 'f', 'm', 't', ' '};
  std::uint32_t format_bytes = 16;
  std::uint16_t ieee_float = 3;
  std::uint16_t channels = 1;
  std::uint32_t frames_per_second = sample_rate;
  std::uint32_t bytes_per_second = 4 * sample_rate;
  std::uint16_t bytes_per_frame = 4;
  std::uint16_t bits_per_sample = 32;
  char data[4] = {'d', 'a', 't', 'a'};
  std::uint32_t data_bytes = 4 * sample_rate;
};

template <class Item>
void write(std::ofstream& file, const Item* items, std::size_t count = 1) {
  file.write(reinterpret_cast<const char*>(items), static_cast<std::streamsize>(count * sizeof(Item)));
}

void write_plucked_string(const std::filesystem::path& path) {
  std::ofstream file(path, std::ios::binary);
  const wav_header header;
  write(file, &header);
  for (std::uint32_t i = 0; i < sample_rate; ++i) {
    const float seconds = static_cast<float>(i) / sample_rate;
    const float sample = 0.8F * std::exp(-3 * seconds) * std::sin(2 * std::numbers::pi_v<float> * 110 * seconds);
    write(file, &sample);
  }
}

/// They stand in for trained ones.
std::vector<float> made_up_weights(std::size_t count) {
  std::vector<float> weights(count);
  for (std::size_t i = 0; i < count; ++i) weights[i] = std::cos(static_cast<float>(i * i)) / 2;
  return weights;
}

int allocations = 0;

}  // namespace

// clang-format off
[[gnu::noinline]] void* operator new(std::size_t bytes) { return ++allocations, std::malloc(bytes); }
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t) noexcept { std::free(block); }
// clang-format on

int main(int count, char** arguments) try {
  const std::filesystem::path folder = count > 1 ? arguments[1] : std::filesystem::path(arguments[0]).parent_path();
  write_plucked_string(folder / "dry.wav");
  std::ifstream dry_file(folder / "dry.wav", std::ios::binary);
  std::ofstream wet_file(folder / "wet.wav", std::ios::binary);
  const wav_header header;
  dry_file.seekg(sizeof header);
  write(wet_file, &header);

  fs::runner net(plan, made_up_weights(8), made_up_weights(576), made_up_weights(8));
  std::array<float, 64> dry{};
  std::array<float, 64> wet{};

  allocations = 0;
  std::size_t total = 0;
  // A host may choose another length for each block.
  for (std::size_t wanted = 1; dry_file.peek() != EOF; wanted = (wanted % dry.size()) + 1) {
    dry_file.read(reinterpret_cast<char*>(dry.data()), static_cast<std::streamsize>(wanted * sizeof(float)));
    const std::size_t length = static_cast<std::size_t>(dry_file.gcount()) / sizeof(float);
    net(std::span(dry).first(length), fs::into(wet));
    write(wet_file, wet.data(), length);
    total += length;
  }
  const int while_streaming = allocations;
  if (total != sample_rate || !wet_file.flush()) return std::fprintf(stderr, "Cannot write to %s\n", folder.c_str()), 1;

  std::printf("%s\nStreamed %zu samples with %d allocations.\n", to_string(plan).c_str(), total, while_streaming);
  std::printf("They are in %s.\n", (folder / "wet.wav").c_str());
  return while_streaming == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
