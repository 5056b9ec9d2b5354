// Makes an ONNX file from the text form of support/model_text.hpp. Usage: model-from-text SOURCE.txt MODEL.onnx

#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "support/model_text.hpp"

int main(int argc, char** argv) try {
  std::ifstream source(argc == 3 ? argv[1] : "");
  if (!source) {
    std::cerr << "usage: model-from-text SOURCE.txt MODEL.onnx\n";
    return 2;
  }
  const std::string bytes = support::model_bytes(std::string(std::istreambuf_iterator<char>(source), {}));
  std::ofstream model(argv[2], std::ios::binary);
  return model << bytes << std::flush ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
