#pragma once

#include <ostream>

#include "foreshape/onnx/report.hpp"

namespace cli {

/// The inputs, outputs and conditions, for a person.
void print_summary(std::ostream& out, const foreshape::onnx::report& found, bool lists_all);

/// The warnings and errors, one a line.
void print_problems(std::ostream& out, const foreshape::onnx::report& found, bool lists_all);

/// All of the report, for a program.
void print_json(std::ostream& out, const foreshape::onnx::report& found);

}  // namespace cli
