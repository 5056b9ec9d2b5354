#pragma once

// Writes the type of a checkpoint as a C++ header.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "foreshape/io/cpp_syntax.hpp"
#include "foreshape/safetensors/describe.hpp"

namespace foreshape {
namespace detail::safetensors {

/// A model repeats its layers, so each distinct container in a tuple is written once, as an alias in `scope`.
class type_writer {
 public:
  explicit type_writer(std::string_view scope) : scope_(scope) {}

  /// `indent` is that of the line on which the type starts.
  std::string type_of(const abstract& described, const std::string& indent) {
    if (described.is_tensor()) return tensor_type(described.info());
    if (described.kind() == abstract_kind::none) return "foreshape::none_type";
    const bool is_dict = described.kind() == abstract_kind::dict;
    const std::string inner = indent + "    ";
    std::string written = is_dict ? "foreshape::dict<" : "foreshape::tuple<";
    const dynamic_array<abstract>& items = described.items();
    for (std::size_t i = 0; i < items.size(); i += is_dict ? 2 : 1) {
      written += i == 0 ? "\n" : ",\n";
      written += inner;
      written += is_dict ? field_type(items[i], items[i + 1], inner) : item_type(items[i]);
    }
    return written + '>';
  }

  [[nodiscard]] const std::string& aliases() const { return aliases_; }

 private:
  static std::string tensor_type(const tensor_info& info) {
    text written =
        format_message("foreshape::tensor<{}{}", {info.type == dtype::boolean ? "" : "foreshape::", info.type});
    for (const dimension& size : info.dims) written += ", " + to_string(size);
    return written + ">";
  }

  std::string field_type(const abstract& key, const abstract& value, const std::string& indent) {
    const std::string name = key.name();
    return format_message("foreshape::field<{}, {}>", {cpp_literal(name), type_of(value, indent)});
  }

  std::string item_type(const abstract& item) {
    std::string written = type_of(item, "");
    if (item.items().empty()) return written;
    const auto [place, is_new] = numbers_.try_emplace(written, numbers_.size());
    if (is_new) aliases_ += format_message("using layer_{} = {};\n\n", {place->second, written}).c_str();
    return format_message("{}::layer_{}", {scope_, place->second});
  }

  std::string scope_;
  std::string aliases_;
  std::map<std::string, std::size_t> numbers_;
};

}  // namespace detail::safetensors

namespace safetensors {

/// The text of a header that declares what `describe(path)` gives as a type called `name`, which may have namespaces,
/// as in "models::gpt2". It is a ValueError if C++ does not take that name.
inline outcome<std::string> try_generate_header(const std::filesystem::path& path, std::string_view name) {
  const text problem = detail::why_no_cpp_name(name);
  if (!problem.empty()) return refusal{error_kind::value, problem};
  const outcome<abstract> described = try_describe(path);
  if (!described) return described.error();

  const std::string_view alias = detail::unqualified(name);
  const std::string scope = std::string(alias) + "_layers";
  detail::safetensors::type_writer writer(scope);
  text body = detail::format_message("using {} = {};\n", {alias, writer.type_of(described.value(), "")});
  if (!writer.aliases().empty()) {
    body =
        detail::format_message("namespace {} {\n\n{}}  // namespace {}\n\n{}", {scope, writer.aliases(), scope, body});
  }
  return "// The type of a safetensors checkpoint, written by `foreshape header`. Do not edit.\n"
         "#pragma once\n\n"
         "#include <foreshape/foreshape.hpp>\n\n" +
         detail::in_namespace_of(name, body);
}

/// `try_generate_header`, but throws `error`.
inline std::string generate_header(const std::filesystem::path& path, std::string_view name) {
  return try_generate_header(path, name).value();
}

}  // namespace safetensors
}  // namespace foreshape
