// Recognises a checkpoint of release 0.1.0. Its header has only checksums: of each rule's text,
// built in or not, and of each case's inputs by position and symbol number. They are found again by
// compiling the rules against the built-in texts of that release, in schemas/checkpoint-1.
#include <algorithm>
#include <array>

#include "engine/commands/run/checkpoint/migrate.h"
#include "engine/rule/compile.h"
#include "engine/text/error.h"

namespace truehit::checkpoint {
namespace {

constexpr auto kFormat1Rules = std::to_array<BuiltInRule>({
#include "format_1_rules.inc"
});

// An empty rule, which matches no checkpoint, if that release could not have compiled it.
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
    const auto& records = std::get<RecordList>(found->value);
    out.real(0).word(records.size() * input.fields.size());
    for (const std::vector<FieldValue>& record : records) {
      unplaced += record.size();
      for (const Field& field : input.fields) {
        const auto cell = std::ranges::find(record, field.name, &FieldValue::name);
        if (cell != record.end()) --unplaced;
        out.real(cell != record.end() ? number_in(rule, cell->value)
                                      : field.default_value.value_or(0));
      }
    }
  }
  if (unplaced > 0) out.word(unplaced);
}

}  // namespace

Header header_in_format_1(const Batch& batch, const Fingerprint& fingerprint, Loader loader) {
  loader.built_in_rules = kFormat1Rules;
  loader.warn = {};  // these files have been read once already
  Header header{fingerprint};
  Fingerprint& old = header.fingerprint;
  old.sums[Fingerprint::kRules] = old.sums[Fingerprint::kCases] = 0;
  for (std::size_t which = 0; which < batch.scenarios().size(); ++which) {
    const Scenario& scenario = batch.scenarios()[which];
    const Rule rule = compile_again(scenario, loader);
    header.rules.push_back(names_in(rule));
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

}  // namespace truehit::checkpoint
