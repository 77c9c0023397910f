#include "engine/commands/run/run_fingerprint.h"

#include "engine/commands/run/batch.h"
#include "engine/commands/run/case_roller.h"
#include "engine/scenario/load.h"

namespace truehit {
namespace {

// Some trials of every kind of draw give away a build with other streams, whatever its version.
ByteWriter describe_release() {
  const Scenario probe = parse_scenario(R"json({"rule": [
      "var n = 0", "while chance(0.6) limit 50 { n += randint(1, 1000) }", "output a = n",
      "output b = dice(3, 6) + uniform(0, 1)", "output c = floor(10 * normal(0, 1))"]})json");
  const Case source = probe.make_case(0);
  Evaluation evaluation(*probe.rule, source.inputs);
  const std::atomic<bool> never = false;
  ByteWriter release;
  release.text(TRUEHIT_VERSION).word(kChunkTrials);
  for (const SamplerKind sampler_kind : {SamplerKind::kVector, SamplerKind::kReference}) {
    const auto sampler = evaluation.make_sampler(sampler_kind);
    release.tally(
        sampler->roll(stream_key(1, source.id), {kChunkTrials, 1000}, never).value_or(Tally{}));
  }
  return release;
}

ByteWriter describe_case(const Case& source) {
  ByteWriter out;
  out.text(source.id);
  for (const std::optional<InputValue>& input : source.inputs) {
    out.word(input ? 1 : 0);
    if (!input) continue;
    out.real(input->scalar).word(input->cells.size());
    for (const double cell : input->cells) out.real(cell);
  }
  return out;
}

// Adds a number only where it changes, so that another count of cases is not blamed on it too.
void add_if_new(Fingerprint& fingerprint, Fingerprint::Part part, std::size_t index,
                std::uint64_t value, std::uint64_t& last) {
  if (index == 0 || value != last) fingerprint.add(part, ByteWriter().word(index).word(value));
  last = value;
}

}  // namespace

Fingerprint fingerprint_of(std::span<const Scenario> scenarios, const RunOptions& options,
                           const Settings& settings) {
  Fingerprint fingerprint;
  fingerprint.add(Fingerprint::kRelease, describe_release());
  fingerprint.add(Fingerprint::kEngine,
                  ByteWriter().word(static_cast<unsigned>(options.sampler_kind)));
  for (const Scenario& scenario : scenarios) {
    ByteWriter texts;
    for (const Source& source : scenario.rule->sources) texts.text(source.text);
    fingerprint.add(Fingerprint::kRules, texts);
  }
  const Batch batch(scenarios, options);
  std::uint64_t seed = 0;
  std::uint64_t trials = 0;
  for (std::size_t index = 0; index < batch.size(); ++index) {
    const Batch::Entry entry = batch[index];
    fingerprint.add(Fingerprint::kCases, describe_case(entry.source).word(entry.scenario));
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

}  // namespace truehit
