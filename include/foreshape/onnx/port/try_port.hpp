#pragma once

#include <filesystem>
#include <vector>

#include "foreshape/onnx/port/flatten.hpp"
#include "foreshape/onnx/port/translate.hpp"
#include "foreshape/onnx/port/write_port.hpp"

namespace foreshape::onnx {

/// Writes a model into `folder` as a header of typed ops, and its weights as safetensors. It gives every node that
/// cannot be ported exactly, and writes nothing unless there is none. The refusal is for options that do not fit, a
/// data file that cannot be read, a header that was edited, and a file that cannot be written.
inline outcome<std::vector<node_error>> try_port(const model& source, const std::filesystem::path& folder,
                                                 const port_options& chosen) {
  namespace own = detail::port;
  try {
    if (const text problem = detail::why_no_cpp_name(chosen.name); !problem.empty()) throw detail::unusable(problem);
    const detail::onnx::loaded_model& loaded = parts_of(source);
    own::weight_reader(loaded).require_files();
    options assumed = chosen.assumed;
    assumed.constant_defaults = true;
    const own::flat_model flat = own::flatten(loaded.graphs, assumed);
    if (!flat.errors.empty()) return flat.errors;
    own::program whole;
    std::vector<node_error> obstacles = own::translation(flat, whole).run();
    if (obstacles.empty()) own::write_port(whole, loaded, folder, chosen);
    return obstacles;
  } catch (const detail::unusable& problem) {
    return refusal{error_kind::value, problem.sentence};
  } catch (const protozero::exception&) {
    return refusal{error_kind::value, "the elements of a weight are damaged"};
  }
}

}  // namespace foreshape::onnx
