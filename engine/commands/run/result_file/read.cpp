#include "engine/commands/run/result_file/read.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/scenario/scenario.h"
#include "engine/text/json_stream.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

constexpr SizeLimit kResultLimit{std::min<std::uint64_t>(std::uint64_t{64} << 30, SIZE_MAX),
                                 "a result"};
constexpr SizeLimit kResultPartLimit{std::size_t{2} << 30, "one case of a result"};
constexpr const char* kHowToMakeOne = "Make one by saving the results of `run` as JSON.";

// A field that is null counts as one that is left out.
std::optional<JsonValue> present(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = object.find(key);
  return value && !value->is(JsonKind::kNull) ? value : std::nullopt;
}

std::optional<double> stored_number(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = present(object, key);
  return value ? std::optional(value->number()) : std::nullopt;
}

bool stored_flag(JsonValue object, std::string_view key) {
  const std::optional<JsonValue> value = present(object, key);
  if (value && !value->is(JsonKind::kBool)) value->fail_expecting("true or false");
  return value && value->text() == "true";
}

std::uint64_t stored_count(JsonValue value, std::uint64_t most) {
  const std::optional<std::uint64_t> count = parse_count(value.text());
  if (!count || *count > most) value.fail_expecting(fmt::format("a count of at most {}", most));
  return *count;
}

// A count that is left out is 0.
std::uint64_t stored_count(JsonValue object, std::string_view key, std::uint64_t most) {
  const std::optional<JsonValue> value = present(object, key);
  return value ? stored_count(*value, most) : 0;
}

std::vector<JsonValue> stored_pair(JsonValue value) {
  std::vector<JsonValue> both = value.elements();
  if (both.size() != 2) value.fail("expected a list of two numbers.");
  return both;
}

ScalarValue stored_scalar(JsonValue value) {
  if (value.is(JsonKind::kBool)) return value.text() == "true";
  if (value.is(JsonKind::kString)) return std::string(value.text());
  return value.number();
}

NamedInput stored_input(JsonValue value);

PlainValue stored_value(JsonValue value) {
  if (value.is_scalar()) return stored_scalar(value);
  if (value.is(JsonKind::kList)) {
    PlainList list;
    for (const JsonValue element : value.elements()) list.push_back(stored_value(element));
    return list;
  }
  PlainRecord record;
  for (const JsonValue field : value.members()) record.push_back(stored_input(field));
  return record;
}

NamedInput stored_input(JsonValue value) {
  if (value.is(JsonKind::kObject)) value.fail_expecting("a list");
  return {std::string(value.key()), stored_value(value)};
}

DistributionSummary stored_summary(JsonValue value) {
  const DistributionSummary summary{value.at("sd").number(), value.at("min").number(),
                                    value.at("max").number()};
  if (summary.deviation < 0 || summary.lowest > summary.highest) {
    value.fail("expected an `sd` of 0 or more, and a `min` of at most `max`.");
  }
  return summary;
}

// Takes the spans' counts out of `bins`, and so leaves the bare ones.
std::vector<FineCell> stored_spans(JsonValue list, std::vector<Histogram::Bin>& bins,
                                   double width) {
  std::vector<FineCell> spans;
  for (const JsonValue entry : list.elements()) {
    const std::vector<JsonValue> three = entry.elements();
    if (three.size() != 3) entry.fail("expected a lowest value, a highest value and a count.");
    const FineCell span{three[0].number(), three[1].number(), stored_count(three[2], kMaxTrials)};
    if (span.count == 0 || span.lowest > span.highest ||
        (!spans.empty() && span.lowest <= spans.back().highest)) {
      entry.fail("expected ascending spans, each with a count above 0.");
    }
    const double edge = Histogram::edge(span.lowest, width);
    const auto bin = std::ranges::lower_bound(bins, edge, {}, &Histogram::Bin::value);
    if (width == 0 || bin == bins.end() || bin->value != edge ||
        Histogram::edge(span.highest, width) != edge || span.count > bin->count) {
      entry.fail("expected a part of one of the bins in `counts`.");
    }
    bin->count -= span.count;
    spans.push_back(span);
  }
  std::erase_if(bins, [](const Histogram::Bin& bin) { return bin.count == 0; });
  return spans;
}

Histogram stored_histogram(JsonValue value, std::uint64_t n) {
  std::vector<Histogram::Bin> bins;
  for (const JsonValue entry : value.at("counts").elements()) {
    const std::vector<JsonValue> pair = stored_pair(entry);
    const Histogram::Bin bin{pair[0].number(), stored_count(pair[1], n)};
    if (bin.count == 0 || (!bins.empty() && bin.value <= bins.back().value)) {
      entry.fail("expected ascending values, each with a count above 0.");
    }
    n -= bin.count;
    bins.push_back(bin);
  }
  if (n > 0 || bins.empty()) value.fail("the `counts` do not add up to the output's `n`.");
  const double width = value.at("bin_width").number();
  if (width < 0) value.at("bin_width").fail_expecting("a width of 0 or more");
  std::vector<FineCell> spans;
  if (const auto list = present(value, "spans")) spans = stored_spans(*list, bins, width);
  return Histogram(std::move(bins), width, std::move(spans));
}

std::vector<Outcome> stored_table(JsonValue chances) {
  std::vector<Outcome> table;
  double total = 0;
  for (const JsonValue entry : chances.elements()) {
    const std::vector<JsonValue> pair = stored_pair(entry);
    const Outcome row{pair[0].number(), pair[1].number()};
    if (row.probability < 0 || (!table.empty() && row.value <= table.back().value)) {
      entry.fail("expected ascending values, each with a chance of 0 or more.");
    }
    total += row.probability;
    table.push_back(row);
  }
  if (!table.empty() && std::abs(total - 1) >= 0.001) chances.fail("these do not add up to 1.");
  return table;
}

DistributionResult stored_distribution(JsonValue value, std::uint64_t n) {
  DistributionResult distribution;
  if (const auto sampled = present(value, "empirical")) {
    distribution.sampled = stored_summary(*sampled);
    distribution.histogram = stored_histogram(*sampled, n);
  }
  if (const auto exact = present(value, "exact")) {
    distribution.exact = stored_summary(*exact);
    if (const auto table = present(*exact, "chances")) distribution.table = stored_table(*table);
  }
  return distribution;
}

std::vector<Share> stored_shares(JsonValue value, std::uint64_t n) {
  std::vector<Share> shares;
  for (const JsonValue count : value.at("counts").members()) {
    shares.push_back({std::string(count.key()), stored_count(count, n)});
  }
  if (const auto exact = present(value, "exact")) {
    for (Share& share : shares) share.figure.exact = exact->at(share.choice).number();
  }
  return shares;
}

OutputKind stored_kind(JsonValue value) {
  for (const OutputKind kind : {OutputKind::kRate, OutputKind::kMean, OutputKind::kShares}) {
    if (value.string() == name_of(kind)) return kind;
  }
  value.fail_expecting("rate, mean or shares");
}

OutputResult stored_output(JsonValue value, std::uint64_t trials) {
  OutputResult output{.name = std::string(value.key()),
                      .kind = stored_kind(value.at("kind")),
                      .n = stored_count(value, "n", trials),
                      .given_chance = stored_number(value, "given_chance")};
  if (output.kind == OutputKind::kShares) {
    output.shares = stored_shares(value, output.n);
    return output;
  }
  output.figure = {.empirical = stored_number(value, "empirical"),
                   .exact = stored_number(value, "exact"),
                   .formula = stored_number(value, "formula")};
  if (const auto interval = present(value, "interval")) {
    const std::vector<JsonValue> ends = stored_pair(*interval);
    output.figure.interval = {ends[0].number(), ends[1].number()};
  }
  if (output.kind == OutputKind::kRate) {
    if (output.n > 0) output.hits = stored_count(value.at("hits"), output.n);
  } else if (const auto distribution = present(value, "distribution")) {
    output.distribution = stored_distribution(*distribution, output.n);
  }
  return output;
}

CaseResult stored_case(JsonValue value) {
  CaseResult result{.id = std::string(value.at("id").string())};
  for (const JsonValue input : value.at("inputs").members()) {
    result.inputs.push_back(stored_input(input));
  }
  result.trials = stored_count(value, "trials", kMaxTrials);
  result.trials_lowered = present(value, "trials_lowered") && stored_flag(value, "trials_lowered");
  if (const auto precision = present(value, "precision")) {
    result.precision = {precision->at("target").number(), stored_flag(*precision, "reached")};
  }
  result.cut_off = stored_count(value, "cut_off", result.trials);
  result.cut_off_chance = stored_number(value, "cut_off_chance");
  for (const JsonValue output : value.at("outputs").members()) {
    result.outputs.push_back(stored_output(output, result.trials));
  }
  if (const auto error = present(value, "error")) result.error = error->string();
  return result;
}

// Also tells each case its scenario: the groups account for the cases in order.
void read_stored_scenarios(JsonValue root, ResultStore& results) {
  const std::optional<JsonValue> scenarios = present(root, "scenarios");
  if (!scenarios) return;
  const std::vector<JsonValue> sources = root.at("sources").elements();
  std::size_t next_case = 0;
  for (const JsonValue value : scenarios->elements()) {
    ScenarioFacts scenario{.name = std::string(value.at("name").string())};
    if (const auto description = present(value, "description")) {
      scenario.description = description->text();
    }
    for (const JsonValue place : value.at("sources").elements()) {
      const std::size_t index = stored_count(place, sources.size());
      if (index == sources.size()) place.fail("there is no such entry in `sources`.");
      scenario.rule_text.push_back({std::string(sources[index].at("name").string()),
                                    std::string(sources[index].at("text").string())});
    }
    for (const JsonValue group : value.at("groups").elements()) {
      // Someone may have taken cases out, to stop watching them.
      const std::size_t end = std::min<std::size_t>(
          next_case + stored_count(group, "finished", kMaxTrials), results.size());
      while (next_case < end) results.set_scenario(next_case++, results.facts.scenarios.size());
    }
    results.facts.scenarios.push_back(std::move(scenario));
  }
}

void check_is_whole_result(const Place& file, JsonValue root) {
  const auto format = root.is(JsonKind::kObject) ? root.find("format") : std::nullopt;
  if (!format && root.is(JsonKind::kObject) && root.find("rule")) {
    throw InputError(file, "this is a scenario, not a result.", kHowToMakeOne);
  }
  if (format && parse_count(format->text()) > kJsonFormat) {
    throw InputError(
        file,
        fmt::format("this result has format {}, and this truehit reads up to format {}.",
                    format->text(), kJsonFormat),
        "Use a newer truehit, or make the result again.");
  }
  if (!format || parse_count(format->text()) != kJsonFormat || !root.find("cases")) {
    throw InputError(file, "this is not a result of `run`.", kHowToMakeOne);
  }
  if (stored_flag(root, "interrupted")) {
    throw InputError(file, "this run was interrupted, so cases are missing from it.",
                     "Run it to its end first.");
  }
}

void add_stored_cases(JsonValue list, ResultStore& results) {
  for (const JsonValue value : list.elements()) {
    const CaseResult result = stored_case(value);
    if (results.find(result.id)) value.at("id").fail("an earlier case has this id.");
    results.add(result);
  }
}

ResultStore stored_result(const std::string& name, const Pieces& source, const Control& control) {
  std::optional<bool> starts_as_result;
  const Pieces text = [&] {
    control.throw_if_stopped();
    std::string piece = source();
    if (!starts_as_result) starts_as_result = piece.starts_with("{\"format\"");
    return piece;
  };
  const auto reword = [&](Diagnostic& fault) {
    fault.hint = starts_as_result == true ? "This result is cut off or damaged. "
                                          : "Expected a result in JSON. ";
    fault.hint += kHowToMakeOne;
  };

  ResultStore results;
  // A case at fault waits, since what follows may show that the file is of another kind or format.
  std::exception_ptr bad_case;
  JsonStream{name, "cases", kResultPartLimit, reword}.read(text, [&](JsonValue root, bool is_last) {
    if (is_last) check_is_whole_result({name}, root);
    try {
      if (!bad_case) add_stored_cases(root.at("cases"), results);
    } catch (const InputError&) {
      bad_case = std::current_exception();
    }
    if (!is_last) return;
    if (bad_case) std::rethrow_exception(bad_case);
    if (results.size() == 0) root.at("cases").fail("there is no case to compare.");
    read_stored_scenarios(root, results);
  });
  return results;
}

Results all_in_memory(const ResultStore& store) {
  Results results{store.facts};
  for (std::size_t place = 0; place < store.size(); ++place) {
    results.cases.push_back(store.at(place));
  }
  return results;
}

}  // namespace

ResultStore read_result_store(const std::filesystem::path& path, const Loader& loader,
                              const Control& control) {
  return stored_result(path.string(), loader.open_text(path, kResultLimit), control);
}

Results read_results(const std::filesystem::path& path, const Loader& loader) {
  return all_in_memory(read_result_store(path, loader));
}

Results parse_results(const std::string& name, std::string text) {
  return all_in_memory(stored_result(name, pieces_of(std::move(text)), {}));
}

}  // namespace truehit
