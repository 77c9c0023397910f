#include "tools/python/native/convert.h"

#include <pybind11/numpy.h>

#include <cmath>
#include <string_view>
#include <utility>

#include "engine/rule/limits.h"
#include "engine/text/strings.h"
#include "tools/python/native/spelling.h"

namespace truehit::python {
namespace {

namespace py = pybind11;
using namespace py::literals;

// A message may quote a file's name, which need not be UTF-8.
py::str text_object(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

py::str message_object(const Message& message) {
  return text_object(printable_lines(message.spelled(keyword_spelling)));
}

py::object scalar_object(const ScalarValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return py::bool_(*truth);
  if (const auto* choice = std::get_if<std::string>(&value)) return text_object(*choice);
  const double number = std::get<double>(value);
  if (number != std::floor(number) || std::abs(number) > kMaxWhole) return py::float_(number);
  return py::int_(static_cast<std::int64_t>(number));
}

py::dict record_object(const PlainRecord& record);

py::object plain_object(const PlainValue& value) {
  if (const auto* scalar = std::get_if<ScalarValue>(&value)) return scalar_object(*scalar);
  if (const auto* record = std::get_if<PlainRecord>(&value)) return record_object(*record);
  py::list list;
  for (const PlainValue& element : std::get<PlainList>(value)) list.append(plain_object(element));
  return list;
}

py::dict record_object(const PlainRecord& record) {
  py::dict fields;
  for (const NamedInput& field : record)
    fields[text_object(field.name)] = plain_object(field.value);
  return fields;
}

// NumPy takes the array over, so nothing is copied.
template <class T>
py::object array_object(TrialArray<T> values, std::uint64_t trials) {
  if (!values) return py::none();
  const py::capsule owner(values.get(), [](void* data) { TrialArray<T>(static_cast<T*>(data)); });
  return py::array_t<T>(static_cast<py::ssize_t>(trials), values.release(), owner);
}

py::object outcome_object(SampleResult sample) {
  py::list outputs;
  for (std::size_t i = 0; i < sample.outputs.size(); ++i) {
    const Output& declared = sample.rule->outputs[i];
    RecordedOutput& recorded = sample.outputs[i];
    const auto as_array = [&](auto& values) {
      return array_object(std::move(values), sample.trials);
    };
    py::list symbols;
    if (declared.kind == OutputKind::kShares) {
      for (const std::string& symbol : sample.rule->symbols) symbols.append(text_object(symbol));
    }
    outputs.append(py::make_tuple(text_object(declared.name), std::visit(as_array, recorded.values),
                                  as_array(recorded.absent), symbols));
  }
  return outputs;
}

py::object outcome_object(const call::Reply& reply) {
  const auto turn = std::make_shared<std::mutex>();
  const auto shared = [&](const call::Report& report) -> py::object {
    return report ? py::cast(SharedReport{report, reply.options, turn}) : py::none();
  };
  py::list notes;
  for (const Message& note : reply.notes) notes.append(message_object(note));
  py::list troubles;
  for (const Diagnostic& complaint : reply.complaints) {
    troubles.append(message_object(complaint.text()));
  }
  if (reply.results) {
    for (const CaseResult& result : reply.results->cases) {
      if (result.error.empty()) continue;
      troubles.append(message_object("in the case " + result.id + ":\n" + result.error));
    }
  }
  return py::dict(
      "passed"_a = reply.passed(), "report"_a = shared(reply.report),
      "results"_a = shared(reply.results ? call::report_of(reply.results) : call::Report()),
      "comparison"_a = shared(reply.comparison),
      "text"_a = reply.text ? py::object(text_object(*reply.text)) : py::none(), "notes"_a = notes,
      "troubles"_a = troubles);
}

py::object outcome_object(const std::string& text) {
  return text_object(text);
}

}  // namespace

py::object to_python(Job::Outcome outcome) {
  return std::visit([](auto& one) { return outcome_object(std::move(one)); }, outcome);
}

py::object to_python(const Job::News& news) {
  py::list warnings;
  for (const Message& warning : news.warnings) warnings.append(message_object(warning));
  py::object question = py::none();
  if (news.question) {
    py::list points;
    for (const GivenFormula::Point& point : news.question->points) {
      points.append(py::make_tuple(text_object(point.id), record_object(point.inputs)));
    }
    question = py::make_tuple(news.question->formula, points);
  }
  return py::dict("done"_a = news.is_done, "warnings"_a = warnings,
                  "progress"_a = text_object(news.progress), "question"_a = question);
}

void raise_in_python(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    const auto known = [](const py::object& part) { return py::bool_(part) ? part : py::none(); };
    const py::object type = py::module_::import("truehit._errors").attr("InputError");
    const py::object raised =
        type(message_object(error.text()), "file"_a = known(text_object(first.place.file)),
             "line"_a = known(py::int_(first.place.line)),
             "column"_a = known(py::int_(first.place.column)),
             "argument"_a = known(text_object(parameter_name(first.setting))));
    PyErr_SetObject(type.ptr(), raised.ptr());
  } catch (const SystemError& error) {
    PyErr_SetObject(PyExc_OSError, message_object(error.text()).ptr());
  }
}

}  // namespace truehit::python
