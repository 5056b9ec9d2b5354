#include <CLI/CLI.hpp>
#include <csignal>
#include <exception>
#include <iostream>

#include "commands.hpp"
#include "foreshape/version.hpp"
#include "printable.hpp"

namespace {

void add_model_options(CLI::App& command, cli::model_request& model, const char* file_help) {
  command.add_option("model", model.path, file_help)->required();
  command
      .add_option("--dim", model.dims,
                  "Fix a named dim (batch=1), bound it (past=0.., seq=1..512) or rename it (total=past+seq)")
      ->type_name("NAME=SIZE")
      ->allow_extra_args(false);
  command.add_option("--input", model.inputs, "Describe an input, as in image=f32[1,3,224,224] or image=[None,3,H,W]")
      ->type_name("NAME=TENSOR")
      ->allow_extra_args(false);
  command.add_option("--op", model.ops, "Give a custom op its shapes, as in 'my.domain::Pool=f32[b,t,d] -> f32[b,d]'")
      ->type_name("OP=SIGNATURE")
      ->allow_extra_args(false);
  command.add_flag("--constant-defaults", model.constant_defaults,
                   "Take initializers that are also inputs as constants");
}

void add_infer_command(CLI::App& app, cli::infer_request& request) {
  CLI::App& command = *app.add_subcommand("infer", "Print the shapes of a model, and the conditions on its sizes");
  add_model_options(command, request.model, "The ONNX file; - for the standard input");
  command.add_flag("--all", request.lists_all, "List every value");
  command.add_flag("--json", request.as_json, "Print JSON, for programs");
  command.add_flag("--cost", request.shows_cost, "Also print the multiply-accumulates and the memory");
  command
      .add_option("-o,--output", request.output_path,
                  "Write the model with the inferred shapes; - for the standard output")
      ->type_name("OUT.onnx");
}

const CLI::App& add_header_command(CLI::App& app, cli::header_request& request) {
  CLI::App& command = *app.add_subcommand("header", "Write a C++ header that checks calls of a model as they compile");
  add_model_options(command, request.model, "The ONNX file, or a checkpoint (a folder, .safetensors or its index)");
  command.add_option("--name", request.name, "What C++ calls the model, as in resnet or models::resnet")->required();
  CLI::Option* const output =
      command.add_option("-o,--output", request.output_path, "The header; by default it is printed")
          ->type_name("OUT.hpp");
  command.add_option("--depfile", request.depfile_path, "List the files that the header depends on, for Make or Ninja")
      ->type_name("OUT.d")
      ->needs(output);
  return command;
}

const CLI::App& add_port_command(CLI::App& app, cli::port_request& request) {
  CLI::App& command = *app.add_subcommand("port", "Write a model as C++ that runs without ONNX Runtime");
  add_model_options(command, request.model, "The ONNX file");
  command.add_option("--name", request.name, "The namespace, and the name of the files")->required();
  command.add_option("-o,--output", request.folder, "The folder for NAME.hpp and NAME.safetensors")
      ->type_name("DIR")
      ->required();
  command.add_flag("--embed", request.embeds_weights, "Put the weights into the header");
  command.add_flag("--force", request.is_forced, "Replace the header even if it was edited");
  command.add_option("--depfile", request.depfile_path, "List the files that the port depends on, for Make or Ninja")
      ->type_name("OUT.d");
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("Infers the dtypes and shapes of ONNX models.", "foreshape");
  app.set_version_flag("--version", "foreshape " FORESHAPE_VERSION);
  app.footer("Exit status: 0 consistent, 1 provably inconsistent or not portable, 2 unreadable file or bad usage.");
  app.require_subcommand(1);
  cli::infer_request infer;
  add_infer_command(app, infer);
  cli::header_request header;
  const CLI::App& header_command = add_header_command(app, header);
  cli::port_request port;
  const CLI::App& port_command = add_port_command(app, port);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : cli::unusable;
  }
  if (port_command.parsed()) return cli::run_port(port);
  return header_command.parsed() ? cli::run_header(header) : cli::run_infer(infer);
}

}  // namespace

int main(int argc, char** argv) {
  // Past a file size limit a write is to fail, so that its partial file is removed.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run(argc, argv);
  } catch (const std::exception& problem) {
    std::cerr << "foreshape: " << cli::printable(problem.what()) << '\n';
    return cli::unusable;
  }
}
