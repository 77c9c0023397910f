#include "engine/commands/run/cluster/protocol.h"

namespace truehit::cluster {
namespace {

void write_claims(ByteWriter& out, const Claims& claims) {
  out.word(claims.size());
  for (const auto& claim : claims) {
    out.word(claim->output).word(claim->value ? 1 : 0).real(claim->value.value_or(0));
    out.word(static_cast<std::uint64_t>(claim->kind)).word(claim->expect_refuted ? 1 : 0);
    out.real(claim->target.low).real(claim->target.high).text(claim->written).text(claim->note);
    out.text(claim->tail ? claim->tail->text : "");
    for (const auto* bound : {&claim->min_expression, &claim->max_expression}) {
      out.text(*bound ? (*bound)->source.text : "");
    }
  }
}

}  // namespace

void write_order(ByteWriter& out, const RollOrder& order) {
  out.word(order.case_index).word(order.key.seed).word(order.key.case_hash);
  out.word(order.range.first).word(order.range.count);
}

RollOrder read_order(ByteReader& in) {
  return {in.word(), {in.word(), in.word()}, {in.word(), in.word()}};
}

Terms terms_of(const Batch& batch, const RunOptions& options, const Settings& settings) {
  ByteWriter out;
  out.word(options.exact ? 1 : 0).word(options.uncertainty ? 1 : 0).real(settings.trial_seconds);
  out.real(settings.budget.seconds).real(settings.budget.megabytes);
  out.text(options.sort.value_or("")).real(options.sort ? settings.alpha : 0);
  out.word(options.distribution ? 1 : 0);
  for (const Scenario& scenario : batch.scenarios()) {
    write_claims(out, scenario.claims);
    for (const CaseEntry& entry : scenario.entries) {
      out.word(entry.case_count).text(entry.note).word(entry.trials ? 1 : 0);
      write_claims(out.real(entry.budget_share), entry.claims);
    }
  }
  return {fingerprint_of(batch, options, settings), checksum(out.bytes())};
}

}  // namespace truehit::cluster
