// The header's functions for every command but `run`.
#include <sstream>

#include "engine/api/call.h"
#include "engine/commands/fit/fit.h"
#include "engine/commands/simulate/simulate.h"
#include "engine/report/reports.h"

namespace truehit::api {
namespace {

template <class Result, class Request>
Answer answer(Result (*command)(const Request&, const Settings&, const Control&),
              const Request& request, const Options& options) {
  Answer answer;
  call(options, [&](const Settings& settings, const Control& control) {
    answer = answer_of(command(request, settings, control), options);
  });
  return answer;
}

Subject subject_of(const std::string& path, const Options& options) {
  return {{path}, options.set, options.trials};
}

}  // namespace

Answer diff(const std::string& before, const std::string& after, double tolerance,
            const Options& options) {
  return answer(truehit::diff, DiffRequest{before, after, tolerance}, options);
}

Answer solve(const Solve& request, const Options& options) {
  const SolveRequest inner{subject_of(request.path, options), unless_empty(request.case_name),
                           request.vary, request.want, request.formula};
  return answer(truehit::solve, inner, options);
}

Answer explain(const Explain& request, const Options& options) {
  const ExplainRequest inner{subject_of(request.path, options), unless_empty(request.case_name),
                             request.trace};
  return answer(truehit::explain, inner, options);
}

Answer fit(const Fit& request, const Options& options) {
  FitRequest inner{.subject = subject_of(request.path, options),
                   .log = request.log,
                   .outcome = request.outcome,
                   .unknown = request.unknown,
                   .against = request.against,
                   .by = request.by,
                   .where = request.where,
                   .column = request.column,
                   .exact = request.exact};
  if (request.decimal_comma) {
    inner.decimal = *request.decimal_comma ? DecimalMark::kComma : DecimalMark::kPoint;
  }
  return answer(truehit::fit, inner, options);
}

std::string simulate(const std::string& path, std::uint64_t rows, const Options& options) {
  std::ostringstream log;
  call(options, [&](const Settings& settings, const Control& control) {
    truehit::simulate({subject_of(path, options), rows}, settings, control, log);
  });
  return log.str();
}

Answer rate(const std::string& text, const Options& options) {
  return answer(truehit::rate, RateRequest{text}, options);
}

Answer rules(const std::string& name, const Options& options) {
  return answer(truehit::rules, RulesRequest{unless_empty(name)}, options);
}

std::string rule_source(const std::string& name, const Options& options) {
  std::string source;
  call(options, [&](const Settings& settings, const Control& control) {
    source = truehit::rules({name, true}, settings, control).source.value_or("");
  });
  return source;
}

}  // namespace truehit::api
