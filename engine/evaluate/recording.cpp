#include "engine/evaluate/recording.h"

#include <algorithm>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "engine/evaluate/control.h"
#include "engine/methods/sample/vector_sampler.h"

namespace truehit {
namespace {

// Touching each 4 KB page for the first time would take far longer than rolling its trials.
void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    ::madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

template <class T>
TrialArray<T> trial_array(std::uint64_t trials) {
  TrialArray<T> array(new T[trials]);
  prefer_huge_pages(array.get(), trials * sizeof(T));
  return array;
}

RecordedOutput room_for(const Output& output, const Range& range, std::uint64_t trials) {
  RecordedOutput room;
  const bool is_whole = range.whole && std::max(-range.low, range.high) < 0x1p63;
  if (output.kind == OutputKind::kRate) {
    room.values = trial_array<bool>(trials);
  } else if (output.kind == OutputKind::kShares || is_whole) {
    room.values = trial_array<std::int64_t>(trials);
  } else {
    room.values = trial_array<double>(trials);
  }
  if (output.conditional) room.absent = trial_array<bool>(trials);
  return room;
}

}  // namespace

std::vector<RecordedOutput> record_trials(Evaluation& evaluation, StreamKey key,
                                          std::uint64_t trials, const std::atomic<bool>& stop,
                                          const RolledCallback& rolled) {
  const Program& program = evaluation.program();
  std::vector<RecordedOutput> outputs(program.outputs.size());
  std::vector<TrialColumn> columns(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Range& range = program[program.outputs[i].value].range;
    outputs[i] = room_for(program.rule->outputs[i], range, trials);
    std::visit([&](const auto& values) { columns[i].values = values.get(); }, outputs[i].values);
    columns[i].absent = outputs[i].absent.get();
  }
  std::optional<Tally> tally =
      roll_in_parallel(*make_recording_sampler(program, columns), key, {0, trials}, stop, rolled);
  if (!tally) throw Interrupted();
  evaluation.tally() = std::move(*tally);
  return outputs;
}

}  // namespace truehit
