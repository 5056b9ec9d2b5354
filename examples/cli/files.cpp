#include "files.hpp"

#include <cstddef>
#include <stdexcept>
#include <system_error>

#include "foreshape/io.hpp"

namespace cli {
namespace {

std::string escaped_for_make(const std::filesystem::path& path) {
  std::string escaped;
  for (const char character : std::filesystem::absolute(path).string()) {
    if (character == ' ' || character == '#') escaped += '\\';
    if (character == '$') escaped += '$';
    escaped += character;
  }
  return escaped;
}

std::filesystem::path input_path(const std::string& given) {
  return given == "-" ? "/dev/stdin" : given;
}

std::filesystem::path output_path(const std::string& given) {
  return given == "-" ? "/dev/stdout" : given;
}

std::string output_name(const std::string& given) {
  return given == "-" ? "the standard output" : given;
}

void refuse_if_same(const std::string& output, const std::filesystem::path& other, const std::string& what) {
  if (foreshape::io::is_same_file(output_path(output), other)) {
    throw std::runtime_error("cannot write " + output_name(output) + ": it " + what);
  }
}

}  // namespace

std::vector<std::filesystem::path> data_paths(const std::string& model, const std::vector<std::string>& locations) {
  // A model that comes through a link or the standard input may have its data beside the real file.
  const std::filesystem::path folder = std::filesystem::path(model).parent_path();
  std::error_code no_file;
  const std::filesystem::path real_folder = std::filesystem::canonical(input_path(model), no_file).parent_path();
  const bool is_linked = !no_file && std::filesystem::is_symlink(input_path(model), no_file);

  std::vector<std::filesystem::path> paths;
  for (const std::string& location : locations) {
    paths.push_back(folder / location);
    if (is_linked) paths.push_back(real_folder / location);
  }
  return paths;
}

void check_outputs(const std::vector<std::string>& outputs, const input_files& inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].empty()) continue;
    refuse_if_same(outputs[i], input_path(inputs.model), "is the model itself");
    for (const std::filesystem::path& data : inputs.data) refuse_if_same(outputs[i], data, "holds the model's weights");
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (outputs[earlier].empty()) continue;
      refuse_if_same(outputs[i], output_path(outputs[earlier]), "is also the output " + outputs[earlier]);
    }
  }
}

std::string make_rule(const std::string& output, const input_files& inputs) {
  std::string rule = escaped_for_make(output) + ": " + escaped_for_make(inputs.model);
  for (const std::filesystem::path& data : inputs.data) {
    // An absent file would have the header made again in every build, and a line break would end the rule.
    std::error_code absent;
    const bool is_listed = data != inputs.model && std::filesystem::is_regular_file(data, absent) &&
                           data.string().find_first_of("\r\n") == std::string::npos;
    if (is_listed) rule += ' ' + escaped_for_make(data);
  }
  return rule + '\n';
}

}  // namespace cli
