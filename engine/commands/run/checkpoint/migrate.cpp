#include "engine/commands/run/checkpoint/migrate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "engine/commands/names.h"
#include "engine/rule/compile.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit::checkpoint {
namespace {

RuleNames rule_names(const Rule& rule) {
  RuleNames names{rule.name, checksum(all_text_of(rule).bytes())};
  for (const Output& output : rule.outputs) {
    OutputNames named{output.name, std::string(name_of(output.kind))};
    for (const Symbol choice : output.choices) named.choices[rule.symbols[choice]] = choice;
    names.outputs.push_back(named);
  }
  return names;
}

// The built-in rules of release 0.1.0, from schemas/checkpoint-1.
constexpr auto kFormat1Rules = std::to_array<BuiltInRule>({
#include "format_1_rules.inc"
});

// A scenario's rule as 0.1.0 compiled it. If it could not, an empty rule that matches no
// checkpoint.
Rule compile_again(const Scenario& scenario, const Loader& loader) {
  const Source& source = scenario.rule->sources.front();
  const std::filesystem::path file = source.name == "inline rule" ? scenario.path : source.name;
  try {
    return source.built_in ? load_rule(source.name, {}, loader)
                           : compile_rule(source, file.parent_path(), loader);
  } catch (const InputError&) {
    return {};
  }
}

// A choice that `rule` lacks gets a number that no choice has.
double number_in(const Rule& rule, const ScalarValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  if (const auto* number = std::get_if<double>(&value)) return *number;
  const auto symbol = std::ranges::find(rule.symbols, std::get<std::string>(value));
  return static_cast<double>(symbol - rule.symbols.begin());
}

// Writes a case's inputs in the order of `rule`. A value that has no place there is marked at the
// end, so that the checksum differs.
void write_by_position(ByteWriter& out, const Rule& rule, const std::vector<NamedInput>& stated) {
  std::size_t unplaced = stated.size();
  for (const Input& input : rule.inputs) {
    const auto found = std::ranges::find(stated, input.name, &NamedInput::name);
    out.word(found != stated.end() ? 1 : 0);
    if (found == stated.end()) continue;
    --unplaced;
    if (const auto* scalar = std::get_if<ScalarValue>(&found->value)) {
      out.real(number_in(rule, *scalar)).word(0);
      continue;
    }
    const auto& records = std::get<PlainList>(found->value);
    out.real(0).word(records.size() * input.fields.size());
    for (const PlainValue& element : records) {
      // That release had only lists of records of scalars.
      const auto* record = std::get_if<PlainRecord>(&element);
      unplaced += record != nullptr ? record->size() : 1;
      if (record == nullptr) continue;
      for (const Field& field : input.fields) {
        const auto cell = std::ranges::find(*record, field.name, &NamedInput::name);
        const auto* scalar =
            cell != record->end() ? std::get_if<ScalarValue>(&cell->value) : nullptr;
        if (scalar != nullptr) --unplaced;
        out.real(scalar != nullptr ? number_in(rule, *scalar) : field.default_value.value_or(0));
      }
    }
  }
  if (unplaced > 0) out.word(unplaced);
}

// The header that release 0.1.0 would have found for this batch, with the names that format 1
// lacks. That format has only checksums: of each rule's text, built in or not, and of each case's
// inputs by position and symbol number. They are found again by compiling the rules as that release
// did.
Header header_in_format_1(const Batch& batch, const Fingerprint& fingerprint, Loader loader) {
  loader.built_in_rules = kFormat1Rules;
  loader.warn = {};  // these files have been read once already
  Header header{fingerprint};
  Fingerprint& old = header.fingerprint;
  old.sums[Fingerprint::kRules] = old.sums[Fingerprint::kCases] = 0;
  for (std::size_t which = 0; which < batch.scenarios().size(); ++which) {
    const Scenario& scenario = batch.scenarios()[which];
    const Rule rule = compile_again(scenario, loader);
    header.rules.push_back(rule_names(rule));
    old.add(Fingerprint::kRules, all_text_of(rule));
    for (std::size_t index = 0; index < scenario.case_count(); ++index) {
      const Case source = scenario.make_case(index);
      ByteWriter out;
      write_by_position(out.text(source.id), rule, stated_inputs(*scenario.rule, source.inputs));
      old.add(Fingerprint::kCases, out.word(which));
    }
  }
  return header;
}

// Where `old` has the values of `output`: under the same name and kind, and with no choice that
// `output` has lost.
std::optional<std::size_t> find_output(const RuleNames& old, const OutputNames& output) {
  const auto found = std::ranges::find(old.outputs, output.name, &OutputNames::name);
  if (found == old.outputs.end() || found->kind != output.kind) return std::nullopt;
  for (const auto& [name, value] : found->choices) {
    if (!output.choices.contains(name)) return std::nullopt;
  }
  return found - old.outputs.begin();
}

OutputTally renumber_choices(const OutputTally& tally, const OutputNames& old,
                             const OutputNames& now) {
  if (old.choices == now.choices) return tally;
  std::vector<Histogram::Bin> bins;
  for (const auto& [name, value] : old.choices) {
    const std::uint64_t count = tally.histogram.count(static_cast<double>(value));
    if (count > 0) bins.push_back({static_cast<double>(now.choices.at(name)), count});
  }
  std::ranges::sort(bins, {}, &Histogram::Bin::value);
  OutputTally renumbered;
  renumbered.add(std::move(bins));
  return renumbered;
}

// Adds `stored`, whose outputs are those of `old`, to `sum`, whose outputs are those of `now`.
void add_by_name(Record& sum, const RuleNames& now, const Record& stored, const RuleNames& old) {
  sum.tally.merge({stored.tally.trials, stored.tally.cut_off});
  sum.tally.outputs.resize(now.outputs.size());
  sum.missed.resize(now.outputs.size());
  for (std::size_t i = 0; i < now.outputs.size(); ++i) {
    const std::optional<std::size_t> at = find_output(old, now.outputs[i]);
    sum.missed[i] += at ? stored.missed[*at] : stored.tally.trials;
    if (!at) continue;
    sum.tally.outputs[i].merge(
        renumber_choices(stored.tally.outputs[*at], old.outputs[*at], now.outputs[i]));
  }
}

std::string first_few(const std::set<std::string>& names) {
  constexpr std::size_t kShown = 5;
  const auto end = std::next(names.begin(), std::min(names.size(), kShown));
  return fmt::format("{}{}", fmt::join(names.begin(), end, ", "),
                     end == names.end() ? "" : fmt::format(" and {} more", names.size() - kShown));
}

// What a user must know of the rules that have changed. Empty if none has.
std::string describe_changes(const Header& old, const Header& now) {
  std::set<std::string> rules;
  std::set<std::string> outputs;
  for (std::size_t i = 0; i < now.rules.size(); ++i) {
    const RuleNames& rule = now.rules[i];
    if (rule.text_checksum != old.rules[i].text_checksum) rules.insert(backticked(rule.name));
    for (const OutputNames& output : rule.outputs) {
      if (!find_output(old.rules[i], output)) outputs.insert(backticked(output.name));
    }
  }
  std::string text;
  if (!rules.empty()) {
    text += " Built-in text of " + first_few(rules) +
            " has changed since. If that corrected a rule, they follow the old one: remove the "
            "checkpoint to roll them again.";
  }
  if (!outputs.empty()) text += " They have no values of " + first_few(outputs) + ".";
  return text;
}

bool has_bare_bins(const OutputTally& output) {
  return !output.histogram.bare_bins().empty();
}

// Gives whether any values are known only by their bins.
bool migrate(Checkpoint& file, const Header& old, Header now, const Batch& batch,
             const RunOptions& options) {
  const std::string changes = describe_changes(old, now);
  const bool carries_over =
      !changes.empty() || options.precision > 0 || old.streams != stream_checksum(old.release);
  now.history = old.history;
  if (carries_over) {
    now.history.push_back(
        fmt::format("the trials that truehit {} rolled are kept, and independent ones are added.{}",
                    old.release, changes));
  }
  bool any_bare = false;
  file.rewrite(now, [&](std::uint64_t case_index, const Checkpoint::Steps& stored) {
    if (case_index >= batch.size()) file.refuse("it has more cases than this run");
    const std::size_t scenario = batch.scenario_of(case_index);
    Checkpoint::Steps steps;
    // The last steps go first, so that it is a pilot's trials that are left out to keep to the cap.
    for (auto entry = stored.rbegin(); entry != stored.rend(); ++entry) {
      const auto& [step, record] = *entry;
      if (record.tally.outputs.size() != old.rules[scenario].outputs.size()) {
        file.refuse("a record does not fit its rule");
      }
      Record& sum = steps[carries_over ? kCarriedStep : step];
      if (options.precision > 0 && sum.tally.trials + record.tally.trials > options.most_trials) {
        continue;
      }
      add_by_name(sum, now.rules[scenario], record, old.rules[scenario]);
      any_bare |= std::ranges::any_of(record.tally.outputs, has_bare_bins);
    }
    return steps;
  });
  return any_bare;
}

}  // namespace

std::unique_ptr<Checkpoint> open_for_run(const Batch& batch, const Fingerprint& fingerprint,
                                         const RunOptions& options, const Loader& loader) {
  Header now{fingerprint, TRUEHIT_VERSION, stream_checksum(TRUEHIT_VERSION)};
  for (const Scenario& scenario : batch.scenarios())
    now.rules.push_back(rule_names(*scenario.rule));
  auto file = std::make_unique<Checkpoint>(options.checkpoint.value_or(""), now);

  Header old = file->header();
  Header expected = old.format == 1 ? header_in_format_1(batch, fingerprint, loader) : now;
  expected.fingerprint.sums[Fingerprint::kRelease] = old.fingerprint.sums[Fingerprint::kRelease];
  if (const std::string parts = expected.fingerprint.differences(old.fingerprint); !parts.empty()) {
    file->refuse("it is the checkpoint of another run, which differs in " + parts);
  }
  if (old.format == 1) old.rules = expected.rules;
  if (old.rules.size() != now.rules.size()) file->refuse("its header is damaged");

  const auto warn = [&](const std::string& text) {
    if (loader.warn) loader.warn(printable(options.checkpoint.value_or("").string() + ": " + text));
  };
  if (const std::size_t dropped = file->drop_damaged_end(); dropped > 0) {
    warn(
        fmt::format("the checkpoint has a torn or damaged record. Its last {} bytes are dropped, "
                    "and their trials rolled again.",
                    dropped));
  }
  if (old.format != kFormat || old.fingerprint.sums != fingerprint.sums) {
    const bool any_bare = migrate(*file, old, now, batch, options);
    warn(fmt::format("the checkpoint of truehit {} is now converted for {}.", old.release,
                     now.release));
    if (any_bare) {
      warn(
          "its histograms have wide bins, so a quantile that they cannot give within 1% is left "
          "out. To get them all, remove the checkpoint and roll again.");
    }
  }
  for (const std::string& text : file->header().history) warn(text);
  return file;
}

}  // namespace truehit::checkpoint
