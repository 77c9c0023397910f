#include "engine/commands/run/result_file/store.h"

#include "engine/methods/tally/abridged.h"
#include "engine/text/packing.h"

namespace truehit {

void pack_into(Packer& packer, const Histogram& histogram) {
  const Histogram kept = abridged(histogram);
  packer.put(kept.width());
  if (kept.width() == 0) return packer.put(kept.bins());
  packer.put(kept.bare_bins());
  packer.put(kept.cells());
}

void unpack_from(Unpacker& unpacker, Histogram& histogram) {
  const auto width = unpacker.next<double>();
  auto bins = unpacker.next<std::vector<Histogram::Bin>>();
  std::vector<FineCell> spans;
  if (width != 0) unpacker.take(spans);
  histogram = Histogram(std::move(bins), width, std::move(spans));
}

auto packed_fields(const PlainValue& value) {
  return std::tuple<const PlainValue::variant&>(value);
}

auto packed_fields(PlainValue& value) {
  return std::tuple<PlainValue::variant&>(value);
}

auto packed_fields(MaybeConst<NamedInput> auto& input) {
  return std::tie(input.name, input.value);
}

auto packed_fields(MaybeConst<Share> auto& share) {
  return std::tie(share.choice, share.count, share.figure.exact);
}

auto packed_fields(MaybeConst<DistributionSummary> auto& summary) {
  return std::tie(summary.deviation, summary.lowest, summary.highest);
}

auto packed_fields(MaybeConst<DistributionResult> auto& distribution) {
  return std::tie(distribution.sampled, distribution.histogram, distribution.exact,
                  distribution.table);
}

auto packed_fields(MaybeConst<OutputResult> auto& output) {
  auto& figure = output.figure;
  return std::tie(output.name, output.kind, output.n, output.hits, figure.empirical,
                  figure.interval, figure.exact, figure.formula, output.shares, output.distribution,
                  output.given_chance);
}

// The id and the scenario are in the store's entry.
auto packed_fields(MaybeConst<CaseResult> auto& result) {
  return std::tie(result.inputs, result.trials, result.trials_lowered, result.cut_off,
                  result.cut_off_chance, result.outputs, result.precision, result.error);
}

std::string packed(const CaseResult& result) {
  Packer packer;
  packer.put(result);
  return std::move(packer.bytes);
}

void unpack(std::string_view bytes, CaseResult& result) {
  Unpacker{bytes}.take(result);
}

ResultStore::ResultStore(const Results& results) : facts(results.facts), summary(results.summary) {
  for (const CaseResult& result : results.cases) add(result);
}

void ResultStore::add(const CaseResult& result) {
  cases_.push_back(result);
  entries_.push_back({result.id, result.scenario, result.passed()});
  places_.emplace(entries_.back().id, entries_.size() - 1);
}

std::optional<std::size_t> ResultStore::find(std::string_view id) const {
  const auto found = places_.find(id);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

CaseResult ResultStore::at(std::size_t place) const {
  CaseResult result = cases_.at(place);
  result.id = entries_[place].id;
  result.scenario = entries_[place].scenario;
  return result;
}

}  // namespace truehit
