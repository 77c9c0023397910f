#include "engine/commands/run/checkpoint/fingerprint.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "engine/evaluate/evaluation.h"
#include "engine/scenario/load.h"

namespace truehit {
namespace {

void write_value(ByteWriter& out, const PlainValue& value) {
  if (const auto* scalar = std::get_if<ScalarValue>(&value)) {
    const auto* number = std::get_if<double>(scalar);
    number != nullptr ? out.real(*number) : out.text(value_text(*scalar));
  } else if (const auto* list = std::get_if<PlainList>(&value)) {
    out.word(list->size());
    for (const PlainValue& element : *list) write_value(out, element);
  } else {
    const auto& record = std::get<PlainRecord>(value);
    out.word(record.size());
    for (const NamedInput& field : record) write_value(out.text(field.name), field.value);
  }
}

ByteWriter case_bytes(const Batch::Entry& entry) {
  ByteWriter out;
  out.text(entry.source.id).word(entry.scenario);
  for (const NamedInput& input : stated_inputs(entry.rule, entry.source.inputs)) {
    out.text(input.name);
    // Stored checkpoints have no length for an input's outermost list.
    if (const auto* list = std::get_if<PlainList>(&input.value)) {
      for (const PlainValue& element : *list) write_value(out, element);
    } else {
      write_value(out, input.value);
    }
  }
  return out;
}

// Takes out of each record the fields that have their constant default, and sorts the rest.
void keep_stated_fields(const Rule& rule, const std::vector<Field>& fields, PlainValue& value) {
  if (auto* list = std::get_if<PlainList>(&value)) {
    for (PlainValue& element : *list) keep_stated_fields(rule, fields, element);
  }
  auto* record = std::get_if<PlainRecord>(&value);
  if (record == nullptr) return;
  for (const Field& field : fields) {
    if (field.default_value) {
      std::erase(*record,
                 NamedInput{field.name, describe_scalar(rule, field.type, *field.default_value)});
    } else if (!field.fields.empty()) {
      const auto inner = std::ranges::find(*record, field.name, &NamedInput::name);
      if (inner != record->end()) keep_stated_fields(rule, field.fields, inner->value);
    }
  }
  std::ranges::sort(*record, {}, &NamedInput::name);
}

// A built-in rule is known by its name, and its text is a part of the release.
void add_rule(Fingerprint& fingerprint, const Rule& rule) {
  ByteWriter own;
  if (rule.sources.front().built_in) own.text(rule.sources.front().name);
  for (const Source& source : rule.sources) {
    if (source.built_in) {
      fingerprint.add(Fingerprint::kRelease, ByteWriter().text(source.text));
    } else {
      own.text(source.text);
    }
  }
  fingerprint.add(Fingerprint::kRules, own);
}

// Adds a number only where it changes, so that another count of cases is not blamed on it too.
void add_if_new(Fingerprint& fingerprint, Fingerprint::Part part, std::size_t index,
                std::uint64_t value, std::uint64_t& last) {
  if (index == 0 || value != last) fingerprint.add(part, ByteWriter().word(index).word(value));
  last = value;
}

}  // namespace

void Fingerprint::add(Part part, const ByteWriter& more) {
  sums[part] = checksum(ByteWriter().word(sums[part]).text(more.bytes()).bytes());
}

std::string Fingerprint::differences(const Fingerprint& other) const {
  constexpr std::array<const char*, kParts> kNames{
      "the release of truehit",
      "the engine",
      "a rule's text",
      "the cases or their inputs",
      "the seed",
      "the trials",
      "the precision or the options that shape intervals"};
  std::vector<std::string_view> names;
  for (std::size_t part = 0; part < kParts; ++part) {
    if (sums[part] != other.sums[part]) names.push_back(kNames[part]);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

void Fingerprint::write(ByteWriter& out) const {
  for (const std::uint64_t sum : sums) out.word(sum);
}

Fingerprint Fingerprint::read(ByteReader& in) {
  Fingerprint fingerprint;
  for (std::uint64_t& sum : fingerprint.sums) sum = in.word();
  return fingerprint;
}

Fingerprint fingerprint_of(const Batch& batch, const RunOptions& options,
                           const Settings& settings) {
  Fingerprint fingerprint;
  fingerprint.add(Fingerprint::kRelease, ByteWriter().word(stream_checksum(TRUEHIT_VERSION)));
  fingerprint.add(Fingerprint::kSampler,
                  ByteWriter().word(options.sampler_kind == SamplerKind::kVector ? 0 : 1));
  for (const Scenario& scenario : batch.scenarios()) add_rule(fingerprint, *scenario.rule);
  std::uint64_t seed = 0;
  std::uint64_t trials = 0;
  for (std::size_t index = 0; index < batch.size(); ++index) {
    const Batch::Entry entry = batch[index];
    fingerprint.add(Fingerprint::kCases, case_bytes(entry));
    add_if_new(fingerprint, Fingerprint::kSeed, index, entry.source.seed, seed);
    add_if_new(fingerprint, Fingerprint::kTrials, index, entry.source.trials, trials);
  }
  if (options.precision > 0) {
    // Where a case stops depends on its intervals, and a mean's on whether it was solved.
    ByteWriter goal;
    goal.real(options.precision).real(settings.confidence).word(options.exact ? 1 : 0);
    goal.real(settings.budget.seconds).real(settings.budget.megabytes);
    fingerprint.add(Fingerprint::kPrecision, goal);
  }
  return fingerprint;
}

std::uint64_t stream_checksum(std::string_view release) {
  const Scenario probe = parse_scenario(R"json({"rule": [
      "var n = 0", "while chance(0.6) limit 50 { n += randint(1, 1000) }", "output a = n",
      "output b = dice(3, 6) + uniform(0, 1)", "output c = floor(10 * normal(0, 1))",
      "output d = uniform(0, 1) < 0.5"]})json");
  const Case source = probe.make_case(0);
  Evaluation evaluation(*probe.rule, source.inputs);
  const std::atomic<bool> never = false;
  ByteWriter out;
  out.text(release).word(kChunkTrials);
  for (const SamplerKind kind : {SamplerKind::kVector, SamplerKind::kReference}) {
    const auto sampler = evaluation.make_sampler(kind);
    out.tally(
        sampler->roll(stream_key(1, source.id), {kChunkTrials, 1000}, never).value_or(Tally{}));
  }
  return checksum(ByteWriter().word(0).text(out.bytes()).bytes());  // as format 1 has it
}

std::vector<NamedInput> stated_inputs(const Rule& rule, const Inputs& inputs) {
  std::vector<NamedInput> stated = describe_inputs(rule, inputs);
  for (NamedInput& input : stated) {
    const Input& declared = *std::ranges::find(rule.inputs, input.name, &Input::name);
    keep_stated_fields(rule, declared.fields, input.value);
  }
  std::ranges::sort(stated, {}, &NamedInput::name);
  return stated;
}

ByteWriter all_text_of(const Rule& rule) {
  ByteWriter out;
  for (const Source& source : rule.sources) out.text(source.text);
  return out;
}

}  // namespace truehit
