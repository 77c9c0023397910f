// truehit._native: starts the call layer's commands as jobs. _native.pyi describes it.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>

#include "engine/text/given_files.h"
#include "engine/text/output_file.h"
#include "tools/call/options.h"
#include "tools/python/native/convert.h"
#include "tools/python/native/spelling.h"

namespace truehit::python {
namespace {

using FilesByPath = std::map<std::string, std::string>;

// An output, and its function's parameters with whether each is optional.
using FormulaSignature = std::pair<std::string, std::vector<std::pair<std::string, bool>>>;

GivenFormula asking_formula(const FormulaSignature& signature, std::size_t index,
                            const Job::Ask& ask) {
  GivenFormula formula{signature.first};
  formula.parameters.reserve(signature.second.size());
  for (const auto& [name, is_optional] : signature.second) {
    formula.parameters.push_back({name, is_optional});
  }
  formula.values = [index, &ask](std::span<const GivenFormula::Point> points) {
    return ask({index, {points.begin(), points.end()}});
  };
  return formula;
}

std::unique_ptr<Job> start_call(std::string command, call::Arguments arguments, FilesByPath files,
                                std::vector<FormulaSignature> formulas) {
  call::Call call{std::move(command), std::move(arguments), std::move(files), keyword_spelling};
  return std::make_unique<Job>([call = std::move(call), formulas = std::move(formulas)](
                                   const Control& control, const Job::Ask& ask) mutable {
    call.prepare_run = [&](RunRequest& request) {
      request.options.formulas.resize(formulas.size());
      for (std::size_t i = 0; i < formulas.size(); ++i) {
        request.options.formulas[i] = asking_formula(formulas[i], i, ask);
      }
    };
    return perform(call, control);
  });
}

std::unique_ptr<Job> start_sample(call::Arguments arguments, FilesByPath files) {
  return std::make_unique<Job>([arguments = std::move(arguments), files = std::move(files)](
                                   Control control, const Job::Ask& /*unused*/) {
    // Only Python has this command, since no text would hold its arrays.
    SampleRequest request;
    call::Command command("sample", "");
    add_path_operand(command, request.subject);
    add_set_option(command, request.subject.set);
    add_case_option(command, request.case_name);
    add_trials_option(command, "Trials to roll", request.subject.trials);
    add_settings(command, {call::kWork, call::kEncoding});
    call::fill_arguments(command, arguments);
    const GivenFiles given(files);
    control.files = &given;
    return sample_trials(request, command.shared.settings, control);
  });
}

std::unique_ptr<Job> start_writing(const SharedReport& report, const std::string& format) {
  return std::make_unique<Job>([=](const Control& /*unused*/, const Job::Ask& /*unused*/) {
    const std::scoped_lock lock(*report.turn);
    return call::written(report.write, format, report.options);
  });
}

std::unique_ptr<Job> start_saving(std::string path, std::string text) {
  return std::make_unique<Job>([path = std::move(path), text = std::move(text)](
                                   const Control& control, const Job::Ask& /*unused*/) {
    OutputFile file(path);
    file.write(text);
    control.throw_if_stopped();
    file.commit();
    return std::string();
  });
}

// These two refuse what --out does.
std::string format_for_report(const std::string& path) {
  call::Command command("save", "");
  add_report_options(command);
  command.find_argument("--out")->target(path);
  return std::string(format_of_file(path).name);
}

void check_delivery(const std::string& path, const std::string& extension) {
  call::Command command("save", "");
  add_delivery_option(command, extension);
  command.find_argument("--out")->target(path);
}

void add_parameters(const call::Command& command, std::map<std::string, call::Words>& found) {
  for (const call::Command& child : command.subcommands) add_parameters(child, found);
  for (const call::Argument& argument : command.arguments) {
    if (argument.directs_output) continue;
    found[command.called.substr(command.called.find(' ') + 1)].push_back(argument.key());
  }
}

std::map<std::string, call::Words> declared_arguments() {
  call::Command program("truehit", "");
  add_commands(program);
  std::map<std::string, call::Words> found;
  add_parameters(program, found);
  return found;
}

}  // namespace
}  // namespace truehit::python

PYBIND11_MODULE(_native, native) {
  namespace py = pybind11;
  using namespace truehit::python;
  py::register_local_exception_translator(raise_in_python);
  py::class_<SharedReport>(native, "Report").def("start_writing", start_writing);
  py::class_<Job>(native, "Job")
      .def("fileno", &Job::descriptor)
      .def("take_news", [](Job& job) { return to_python(job.take_news()); })
      .def("answer", &Job::answer)
      .def("stop", &Job::stop)
      .def("take_outcome", [](Job& job) { return to_python(job.take_outcome()); });
  native.def("start_call", start_call);
  native.def("start_sample", start_sample);
  native.def("start_saving", start_saving);
  native.def("format_for_report", format_for_report);
  native.def("check_delivery", check_delivery);
  native.def("declared_arguments", declared_arguments);
  native.def("format_names", truehit::format_names);
  native.attr("version") = TRUEHIT_VERSION;
}
