// Usage: bindings ROUNDS. Prints the CPU seconds of one match by foreshape, the same by hand, and how many
// allocations foreshape made.
#include <foreshape/foreshape.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using real_shape = std::vector<std::int64_t>;

long allocations = 0;

constexpr auto B = foreshape::dim<"B">;
constexpr auto H = foreshape::dim<"H">;
constexpr auto W = foreshape::dim<"W">;

constexpr auto with_bindings = [](const real_shape& shape) -> std::int64_t {
  foreshape::bindings sizes;
  sizes.match(foreshape::tensor<foreshape::f32, B, 3, H, W>{}, shape);
  return sizes[B] + 2 * sizes[H] + 3 * sizes[W];
};

constexpr auto by_hand = [](const real_shape& shape) -> std::int64_t {
  if (shape.size() != 4) throw std::invalid_argument("expected rank 4");
  if (shape[0] < 1) throw std::invalid_argument("expected B >= 1");
  if (shape[1] != 3) throw std::invalid_argument("expected 3 channels");
  if (shape[2] < 1) throw std::invalid_argument("expected H >= 1");
  if (shape[3] < 1) throw std::invalid_argument("expected W >= 1");
  return shape[0] + 2 * shape[2] + 3 * shape[3];
};

bool refuses(auto match, const real_shape& shape) {
  try {
    match(shape);
  } catch (const std::exception&) {
    return true;
  }
  return false;
}

bool refuses_wrong_shapes(auto match) {
  return refuses(match, {2, 3, 8}) && refuses(match, {0, 3, 8, 8}) && refuses(match, {2, 4, 8, 8}) &&
         refuses(match, {2, 3, 0, 8}) && refuses(match, {2, 3, 8, -1});
}

struct timing {
  double seconds_per_match;
  std::int64_t checksum;
};

timing time_matches(auto match, const std::vector<real_shape>& shapes, int rounds) {
  std::int64_t checksum = 0;
  const std::clock_t start = std::clock();
  for (int round = 0; round < rounds; ++round) {
    for (const real_shape& shape : shapes) {
      checksum += match(shape);
    }
    // Stops the compiler from reusing one round's work for the next.
    asm volatile("" : "+r"(checksum) : "r"(shapes.data()) : "memory");
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return {seconds / rounds / static_cast<double>(shapes.size()), checksum};
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
  std::free(memory);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: bindings ROUNDS\n", stderr);
    return 2;
  }
  const int rounds = std::stoi(argv[1]);
  std::vector<real_shape> shapes(256);
  for (real_shape& shape : shapes) {
    shape = {1 + std::rand() % 64, 3, 1 + std::rand() % 1024, 1 + std::rand() % 1024};
  }

  allocations = 0;
  const timing ours = time_matches(with_bindings, shapes, rounds);
  const long our_allocations = allocations;
  const timing theirs = time_matches(by_hand, shapes, rounds);

  if (ours.checksum != theirs.checksum || !refuses_wrong_shapes(with_bindings) || !refuses_wrong_shapes(by_hand)) {
    std::fputs("bindings and the checks by hand disagree\n", stderr);
    return 1;
  }
  std::printf("%g %g %ld\n", ours.seconds_per_match, theirs.seconds_per_match, our_allocations);
}
