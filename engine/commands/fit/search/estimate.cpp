#include "engine/commands/fit/search/estimate.h"

#include <algorithm>
#include <deque>
#include <set>

#include "engine/commands/fit/search/search.h"

namespace truehit::fitting {
namespace {

// A point that the rule takes in every situation, and the unknowns that each reads there. A
// situation can change only when an unknown that it reads does.
struct Start {
  Point point;
  std::vector<UnknownSet> reads;
};

Start find_start(const Predictor& predictor) {
  constexpr int kMostTries = 20;
  const Hypothesis& hypothesis = predictor.hypothesis();
  Start start{Point(hypothesis.unknowns.size()),
              std::vector<UnknownSet>(predictor.seen().situations.size())};
  const auto record = [&](std::size_t situation, const Chances& chances) {
    start.reads[situation] = unknowns_read(hypothesis, chances);
  };
  Random random;
  for (int tries = 0; tries < kMostTries; ++tries) {
    for (std::size_t i = 0; i < start.point.size(); ++i) {
      const Dimension dimension(hypothesis, hypothesis.unknowns[i]);
      start.point[i] = tries == 0 ? dimension.usual : dimension.draw(random);
    }
    try {
      predictor.predict(predictor.situations(), start.point, record);
      return start;
    } catch (const InputError&) {
      continue;
    }
  }
  std::ranges::fill(start.reads, only(start.point.size()) - 1);
  return start;
}

// The unknowns' groups, given sets of them that are read together.
std::vector<UnknownSet> join_links(std::size_t count, const std::set<UnknownSet>& links) {
  std::vector<UnknownSet> groups(count);
  for (std::size_t i = 0; i < count; ++i) groups[i] = only(i);
  for (const UnknownSet link : links) {
    UnknownSet joined = 0;
    std::erase_if(groups, [&](UnknownSet group) {
      if ((group & link) != 0) joined |= group;
      return (group & link) != 0;
    });
    if (joined != 0) groups.push_back(joined);
  }
  return groups;
}

std::vector<std::uint32_t> situations_reading(UnknownSet unknowns, const Start& start) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t situation = 0; situation < start.reads.size(); ++situation) {
    if ((start.reads[situation] & unknowns) != 0) found.push_back(situation);
  }
  return found;
}

// Enough situations of each unknown to tell its peaks apart. All, unless that saves most of them.
std::vector<std::uint32_t> sample_of(const Group& group, const Start& start, OutputKind kind) {
  const std::size_t each = kind == OutputKind::kMean ? 40 : 300;  // a number tells more than a hit
  std::set<std::uint32_t> sample;
  for (const std::size_t unknown : group.unknowns) {
    const std::vector<std::uint32_t> own = situations_reading(only(unknown), start);
    const std::size_t count = std::min(own.size(), each);
    for (std::size_t i = 0; i < count; ++i) sample.insert(own[i * own.size() / count]);
  }
  if (2 * sample.size() > group.situations.size()) return group.situations;
  return {sample.begin(), sample.end()};
}

// Whether a row is impossible that no unknown bears on.
bool has_hopeless_row(const Predictor& predictor, const Start& start) {
  Group idle;
  for (std::uint32_t situation = 0; situation < start.reads.size(); ++situation) {
    if (start.reads[situation] == 0) idle.situations.push_back(situation);
  }
  return Likelihood(predictor, idle, start.point).first_impossible({}).has_value();
}

// Adds to `links` what the searches found to be read together. Returns whether that joins groups.
bool add_links(const std::deque<Search>& searches, std::set<UnknownSet>& links) {
  bool joins = false;
  for (const Search& search : searches) {
    UnknownSet own = 0;
    for (const std::size_t unknown : search.likelihood().group().unknowns) own |= only(unknown);
    joins = joins || (search.likelihood().read() & ~own) != 0;
    links.insert(own | search.likelihood().read());
  }
  return joins;
}

void record_doubts(const Search& search, HypothesisFit& result) {
  const std::optional<InputError>& refusal = search.likelihood().first_refusal();
  if (result.refusal.empty() && refusal) result.refusal = refusal->text();
  if (!result.doubt) result.doubt = search.doubt();
  for (const std::size_t unknown : search.likelihood().group().unknowns) {
    FittedUnknown& fitted = result.unknowns[unknown];
    if (search.doubt()) {
      fitted.unsettled_ends = {fitted.interval.low, fitted.interval.high};
      std::erase_if(fitted.unsettled_ends, [](double end) { return std::isinf(end); });
    }
    if (!result.doubt && !fitted.unsettled_ends.empty()) result.doubt = Doubt::kCutShort;
  }
}

// Whether the solver can work out every situation at `point` on a share of its budget.
bool is_solved_on(double budget_share, const Predictor& predictor, const Point& point) {
  try {
    Predictor(predictor, budget_share)
        .predict(predictor.situations(), point, [](std::size_t, const Chances&) {});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

struct Estimate {
  Point best;
  bool met_unsolved = false;      // whether the solver gave up on any point
  bool ends_at_unsolved = false;  // and whether an interval may end at one
};

// Searches each group, and starts again whenever a search shows that two groups share situations.
Estimate search_groups(const Predictor& predictor, const Start& start, double confidence,
                       const std::function<bool(const Point&)>& fails, HypothesisFit& result) {
  const std::size_t count = start.point.size();
  std::set<UnknownSet> links(start.reads.begin(), start.reads.end());
  std::deque<Search> searches;
  Point best = start.point;
  result.unknowns.resize(count);
  do {
    searches.clear();
    for (const UnknownSet unknowns : join_links(count, links)) {
      Group group{.situations = situations_reading(unknowns, start)};
      for (std::size_t i = 0; i < count; ++i) {
        if ((unknowns & only(i)) != 0) group.unknowns.push_back(i);
      }
      searches.emplace_back(predictor, group, sample_of(group, start, predictor.seen().kind),
                            start.point);
    }
    if (add_links(searches, links)) continue;
    for (Search& search : searches)
      search.likelihood().place(search.profile(confidence, result.unknowns), best);
    if (!fails(best)) continue;
    for (Search& search : searches) {
      if (search.press())
        search.likelihood().place(search.profile(confidence, result.unknowns), best);
    }
  } while (add_links(searches, links));

  const bool met_unsolved = std::ranges::any_of(searches, &Search::has_unsolved_values);
  const bool is_cut_short = std::ranges::any_of(
      result.unknowns, [](const FittedUnknown& each) { return !each.unsettled_ends.empty(); });
  for (const Search& search : searches) record_doubts(search, result);
  if (result.doubt && (std::ranges::any_of(searches, &Search::rules_out_all) ||
                       has_hopeless_row(predictor, start))) {
    result.doubt.reset();
  }
  return {best, met_unsolved, met_unsolved && is_cut_short};
}

}  // namespace

// Far from the truth, an unknown spread can give a million values in every row. So the search
// starts on a small share of the solver's budget, and takes more only if the values that fit come
// near to using it up.
Point estimate_unknowns(const Predictor& predictor, double confidence,
                        const std::function<bool(const Point&)>& fails, HypothesisFit& result) {
  constexpr double kHeadroom = 4;
  if (predictor.hypothesis().unknowns.empty()) return {};
  const Start start = find_start(predictor);
  Point likely = start.point;
  for (const double share : {1.0 / 4096, 1.0 / 256, 1.0 / 16}) {
    if (!is_solved_on(share / kHeadroom, predictor, likely)) continue;
    HypothesisFit trial = result;
    const Estimate found =
        search_groups(Predictor(predictor, share), start, confidence, fails, trial);
    likely = found.best;
    if (found.ends_at_unsolved) continue;
    if (found.met_unsolved && !is_solved_on(share / kHeadroom, predictor, likely)) continue;
    result = std::move(trial);
    return likely;
  }
  return search_groups(predictor, start, confidence, fails, result).best;
}

}  // namespace truehit::fitting
