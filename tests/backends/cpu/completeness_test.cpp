// Whatever can be proved also runs, and is compared with PyTorch.

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <type_traits>

#include "foreshape/backends/cpu.hpp"
#include "support/catch.hpp"
#include "support/every_op.hpp"

namespace {

namespace detail = foreshape::detail;
namespace mp11 = boost::mp11;
namespace tags = detail::tags;

/// `arange` has no operand to say which backend is meant, and `name_dim` only renames.
using called_ops = mp11::mp_set_difference<support::tensor_op_tags, mp11::mp_list<tags::arange, tags::name_dim>>;
using computed_ops = mp11::mp_append<called_ops, tags::subscript_step_ops,
                                     mp11::mp_list<tags::zeros, tags::assign, tags::assign_any_dtype>>;

template <class Tag>
std::string name_of(mp11::mp_identity<Tag>) {
  return {Tag::name.view().data(), Tag::name.view().size()};
}

TEST_CASE("Every op has a kernel on the CPU backend, or a default") {
  mp11::mp_for_each<mp11::mp_transform<mp11::mp_identity, computed_ops>>([]<class Tag>(mp11::mp_identity<Tag> op) {
    if (detail::source_of<foreshape::cpu_backend, Tag>() == detail::kernel_source::none) FAIL_CHECK(name_of(op));
  });
  CHECK(mp11::mp_size<computed_ops>::value > 170);
}

TEST_CASE("Every op is called in the CPU backend's tests") {
  std::ostringstream read;
  for (const auto& file : std::filesystem::directory_iterator("tests/backends/cpu")) {
    if (file.path().extension() == ".cpp") read << std::ifstream(file.path()).rdbuf();
  }
  const std::string tests = read.str();
  mp11::mp_for_each<mp11::mp_transform<mp11::mp_identity, called_ops>>([&](auto op) {
    const auto is_followed_by = [&](char next) { return tests.find("::" + name_of(op) + next) != std::string::npos; };
    if (!is_followed_by('(') && !is_followed_by('<') && !is_followed_by(';')) FAIL_CHECK(name_of(op));
  });
}

}  // namespace
