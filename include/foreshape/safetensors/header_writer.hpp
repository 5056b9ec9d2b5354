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

/// The ASCII letters and digits of `key`, with one underscore for each run of anything else. It starts with a letter.
inline std::string name_from(std::string_view key) {
  constexpr std::size_t longest = 40;
  std::string name;
  for (const char next : key.substr(0, longest)) {
    if (is_name_character(next) && (next & 0x80) == 0 && next != '_') {
      if (!name.empty() || !is_digit(next)) name += next;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "module" : name;
}

/// A compiler prints an alias in full and a struct by its name, so each dict is a struct in `scope`, named for its key.
/// Equal dicts under equal keys are one struct.
class type_writer {
 public:
  explicit type_writer(std::string_view scope) : scope_(scope) {}

  /// A dict or a tuple, one member to a line. `name` is what its items are named for.
  std::string container_type(const abstract& described, const std::string& name, const std::string& indent = "") {
    const bool is_dict = described.kind() == abstract_kind::dict;
    const std::string inner = indent + "    ";
    std::string written = is_dict ? "foreshape::dict<" : "foreshape::tuple<";
    const dynamic_array<abstract>& items = described.items();
    for (std::size_t i = 0; i < items.size(); i += is_dict ? 2 : 1) {
      written += i == 0 ? "\n" : ",\n";
      written += inner;
      written += is_dict ? field_type(items[i], items[i + 1], inner) : member_type(items[i], name + "_item", inner);
    }
    return written + '>';
  }

  [[nodiscard]] const std::string& structs() const { return structs_; }

 private:
  static std::string tensor_type(const tensor_info& info) {
    text written =
        format_message("foreshape::tensor<{}{}", {info.type == dtype::boolean ? "" : "foreshape::", info.type});
    for (const dimension& size : info.dims) written += ", " + to_string(size);
    return written + ">";
  }

  std::string field_type(const abstract& key, const abstract& value, const std::string& indent) {
    const std::string name = key.name();
    return format_message("foreshape::field<{}, {}>", {cpp_literal(name), member_type(value, name_from(name), indent)});
  }

  std::string member_type(const abstract& member, const std::string& name, const std::string& indent) {
    if (member.is_tensor()) return tensor_type(member.info());
    if (member.kind() == abstract_kind::none) return "foreshape::none_type";
    if (member.kind() != abstract_kind::dict) return container_type(member, name, indent);

    const std::string base = container_type(member, name);
    std::map<std::string, std::string>& namesakes = names_[name];
    const auto [place, is_new] = namesakes.try_emplace(base);
    if (is_new) {
      // The ending keeps it from being a keyword or a macro.
      place->second = name + "_weights" + (namesakes.size() == 1 ? "" : std::to_string(namesakes.size()));
      structs_ += "struct " + place->second + " : " + base + " {};\n\n";
    }
    return scope_ + "::" + place->second;
  }

  std::string scope_;
  std::string structs_;
  /// The name of each struct, by the name for its key and then by its base.
  std::map<std::string, std::map<std::string, std::string>> names_;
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

  const std::string own(detail::unqualified(name));
  const std::string scope = own + "_layers";
  detail::safetensors::type_writer writer(scope);
  const std::string type = writer.container_type(described.value(), "layers");
  const bool is_dict = described.value().kind() == abstract_kind::dict;
  std::string body = is_dict ? "struct " + own + " : " + type + " {};\n" : "using " + own + " = " + type + ";\n";
  if (!writer.structs().empty()) {
    body = "namespace " + scope + " {\n\n" + writer.structs() + "}  // namespace " + scope + "\n\n" + body;
  }
  return "// The type of a safetensors checkpoint, written by `foreshape header`. Do not edit.\n"
         "#pragma once\n\n"
         "#include <foreshape/foreshape.hpp>\n\n" +
         detail::in_namespace_of(name, text(body));
}

/// `try_generate_header`, but throws `error`.
inline std::string generate_header(const std::filesystem::path& path, std::string_view name) {
  return try_generate_header(path, name).value();
}

}  // namespace safetensors
}  // namespace foreshape
