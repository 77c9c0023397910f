#include "engine/commands/fit/search/possible.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "engine/commands/fit/search/weights.h"
#include "engine/evaluate/scheduler.h"

namespace truehit::fitting {
namespace {

constexpr std::size_t kMostBisected = 4;  // unknowns: a box of them has 16 corners
constexpr std::size_t kWitnessesPerUnknown = 16;
constexpr int kBlindHalvings = 6;  // which are made even of a box that is ruled out
constexpr int kEdgeHalvings = 3;   // for each unknown, of a box with an edge of the possible values
constexpr double kSecondsPerSolve = 4e-6;
constexpr double kSecondsPerEntry = 2e-7;  // of a solved table
constexpr std::size_t kBoxesAtOnce = 64;   // whose corners are shared among the threads

// Boxes are halved in order of size, so a patch that has none of the first few dozen possible
// points is only a small part of what is possible. A short log can afford more.
constexpr std::size_t kEnoughPoints = 50;
constexpr std::size_t kMostPoints = 200;
constexpr std::size_t kRowsForPoints = 5000;

// Where a logged number stands among the values that the rule can give at one point.
struct Standing {
  bool is_possible = false;
  double chance_below = 0;
  Interval values{0, 0};

  bool shares_gap_with(const Standing& other) const {
    return !is_possible && !other.is_possible &&
           std::abs(chance_below - other.chance_below) < 1e-12;
  }
};

Standing standing_in(const Chances& chances, double value) {
  if (chances.table.empty()) return {.chance_below = -1};
  return {chance_of(chances, value) > 0,
          chance_within(chances, {.high = value}),
          {chances.table.front().value, chances.table.back().value}};
}

struct Corner {
  std::vector<Standing> standings;  // of the first witnesses
  bool is_refused = false;
  bool is_possible = false;  // for the whole log
};

struct Box {
  Point low;
  Point high;
  int halvings = 0;
  int edge_halvings = 0;

  // Corner number n is at the high end of the box's side i if n has bit i. Only the unknowns that
  // differ between `low` and `high` count as sides.
  std::vector<Point> corners() const {
    std::vector<Point> all = {low};
    for (std::size_t unknown = 0; unknown < low.size(); ++unknown) {
      if (low[unknown] == high[unknown]) continue;
      for (Point corner : std::vector(all)) {
        corner[unknown] = high[unknown];
        all.push_back(std::move(corner));
      }
    }
    return all;
  }
};

// Boxes are tried against a few observations, the witnesses. A corner that passes them all is tried
// against the whole log, and an observation that it fails becomes a witness too.
class Bisection {
 public:
  Bisection(Likelihood& likelihood, std::span<const Dimension> dimensions,
            std::vector<std::size_t> witnesses, double seconds)
      : likelihood_(likelihood),
        seen_(likelihood.predictor().seen()),
        dimensions_(dimensions),
        witnesses_(std::move(witnesses)),
        seconds_left_(seconds) {}

  PossibleValues run() {
    const std::size_t plenty = std::clamp(kRowsForPoints / likelihood_.group().situations.size(),
                                          kEnoughPoints, kMostPoints);
    std::vector<Box> boxes = first_boxes();
    for (std::size_t next = 0; next < boxes.size() && possible_.size() < plenty;) {
      if (seconds_left_ < 0) {
        if (possible_.size() >= kEnoughPoints) break;
        return {possible_, PossibleValues::Extent::kOverBudget};
      }
      const std::size_t end = std::min(boxes.size(), next + kBoxesAtOnce);
      visit_corners(std::span(boxes).subspan(next, end - next));
      for (; next < end; ++next) halve(std::move(boxes[next]), boxes);
    }
    return {possible_,
            moves_both_ways() ? PossibleValues::Extent::kUnknown : PossibleValues::Extent::kAll};
  }

 private:
  // The whole range of each number, once for each value of each choice.
  std::vector<Box> first_boxes() const {
    std::vector<Box> boxes(1);
    for (const Dimension& dimension : dimensions_) {
      std::vector<Interval> sides;
      if (dimension.is_number()) sides.push_back(dimension.axis.range);
      for (const double value : dimension.values) sides.push_back({value, value});
      for (const Box& box : std::exchange(boxes, {})) {
        for (const Interval side : sides) {
          Box& longer = boxes.emplace_back(box);
          longer.low.push_back(side.low);
          longer.high.push_back(side.high);
        }
      }
    }
    return boxes;
  }

  // Brings a corner's standings up to date with the witnesses, and returns the seconds.
  double hear_witnesses(const Point& point, Corner& corner) const {
    Inputs inputs = likelihood_.predictor().inputs_at(likelihood_.with_others(point));
    double work = 0;
    std::optional<std::uint32_t> solved;
    Chances chances;
    try {
      while (!corner.is_refused && corner.standings.size() < witnesses_.size()) {
        const Observation& witness = seen_.all[witnesses_[corner.standings.size()]];
        if (std::exchange(solved, witness.situation) != witness.situation) {
          chances = likelihood_.predictor().chances_in(witness.situation, inputs);
          work += kSecondsPerSolve + kSecondsPerEntry * static_cast<double>(chances.table.size());
        }
        corner.standings.push_back(standing_in(chances, witness.value));
      }
    } catch (const InputError&) {
      corner.is_refused = true;
    }
    return work;
  }

  void visit_corners(std::span<const Box> boxes) {
    std::map<Point, Corner*> due;
    for (const Box& box : boxes) {
      for (const Point& point : box.corners()) due[point] = &corners_[point];
    }
    const std::vector<std::pair<Point, Corner*>> listed(due.begin(), due.end());
    const auto hear_all = [&] {
      std::vector<double> work(listed.size());
      for_each_index(listed.size(), [&](std::size_t i) {
        work[i] = hear_witnesses(listed[i].first, *listed[i].second);
      });
      for (const double each : work) seconds_left_ -= each;
    };
    hear_all();
    for (const auto& [point, corner] : listed) {
      if (corner->is_refused || corner->is_possible) continue;
      if (!std::ranges::all_of(corner->standings, &Standing::is_possible)) continue;
      if (const std::optional<std::size_t> witness = likelihood_.first_impossible(point)) {
        witnesses_.push_back(*witness);
        hear_all();
      } else if (std::isinf(likelihood_(point))) {
        corner->is_refused = true;
      } else {
        corner->is_possible = true;
        possible_.push_back(point);
      }
    }
  }

  bool is_ruled_out(std::span<const Corner* const> corners) const {
    for (std::size_t witness = 0; witness < witnesses_.size(); ++witness) {
      const Standing& first = corners.front()->standings[witness];
      const auto agrees = [&](const Corner* corner) {
        return first.shares_gap_with(corner->standings[witness]);
      };
      if (std::ranges::all_of(corners, agrees)) return true;
    }
    return false;
  }

  // How far the rule's values move across a box along one side.
  static double movement(std::span<const Corner* const> corners, std::size_t side) {
    double sum = 0;
    for (std::size_t n = 0; n < corners.size(); ++n) {
      const std::vector<Standing>& from = corners[n]->standings;
      const std::vector<Standing>& to = corners[n | only(side)]->standings;
      for (std::size_t i = 0; i < from.size(); ++i) {
        sum += std::abs(to[i].values.low - from[i].values.low) +
               std::abs(to[i].values.high - from[i].values.high) +
               std::abs(to[i].chance_below - from[i].chance_below);
      }
    }
    return sum;
  }

  // Adds the halves of a box to `boxes`, unless there is no more to learn from it.
  void halve(Box box, std::vector<Box>& boxes) {
    std::vector<const Corner*> corners;
    for (const Point& point : box.corners()) corners.push_back(&corners_.at(point));
    const auto refused = std::ranges::count_if(corners, &Corner::is_refused);
    const auto possible = std::ranges::count_if(corners, &Corner::is_possible);
    const int count = static_cast<int>(std::ranges::count_if(dimensions_, &Dimension::is_number));
    const bool is_blind = box.halvings++ < kBlindHalvings + count - 1;
    if (!is_blind) {
      if (refused == std::ssize(corners) || possible == std::ssize(corners)) return;
      if (refused == 0 && is_ruled_out(corners)) return;
      box.edge_halvings = refused + possible > 0 ? box.edge_halvings + 1 : 0;
      if (box.edge_halvings > kEdgeHalvings * count * (possible > 0 ? 1 : 2)) return;
    }

    std::optional<std::size_t> cut;
    std::pair<double, double> most;
    for (std::size_t i = 0, sides = 0; i < dimensions_.size(); ++i) {
      const Axis& axis = dimensions_[i].axis;
      if (box.low[i] == box.high[i]) continue;
      const double share = (axis.position_of(box.high[i]) - axis.position_of(box.low[i])) /
                           (axis.position_of(axis.range.high) - axis.position_of(axis.range.low));
      const std::pair need(is_blind || refused > 0 ? 0 : movement(corners, sides), share);
      ++sides;
      if (cut && need <= most) continue;
      cut = i;
      most = need;
    }
    if (!cut) return;
    const std::optional<double> between =
        dimensions_[*cut].axis.round_number_between(box.low[*cut], box.high[*cut]);
    const double middle = between.value_or(box.low[*cut]);
    if (between) cuts_.push_back({box, *cut, middle});
    Box upper = box;
    upper.low[*cut] = between.value_or(box.high[*cut]);
    box.high[*cut] = middle;
    boxes.push_back(std::move(box));
    boxes.push_back(std::move(upper));
  }

  // Whether a witness was ever in one gap at both ends of a box's edge, but not at its middle.
  bool moves_both_ways() const {
    for (const auto& [box, unknown, middle] : cuts_) {
      for (Point point : box.corners()) {
        const auto standings_at = [&, along = unknown](double value) {
          point[along] = value;
          const auto found = corners_.find(point);
          return found == corners_.end() ? std::span<const Standing>() : found->second.standings;
        };
        const auto low = standings_at(box.low[unknown]);
        const auto high = standings_at(box.high[unknown]);
        const auto inner = standings_at(middle);
        for (std::size_t i = 0; i < std::min({low.size(), high.size(), inner.size()}); ++i) {
          if (low[i].shares_gap_with(high[i]) && !low[i].shares_gap_with(inner[i])) return true;
        }
      }
    }
    return false;
  }

  struct Cut {
    Box box;
    std::size_t unknown = 0;
    double middle = 0;
  };

  Likelihood& likelihood_;
  const Observations& seen_;
  std::span<const Dimension> dimensions_;
  std::vector<std::size_t> witnesses_;  // in Observations::all
  std::map<Point, Corner> corners_;
  std::vector<Cut> cuts_;
  std::vector<Point> possible_;
  double seconds_left_;
};

// At most `most` of the group's observations, evenly spaced.
std::vector<std::size_t> some_observations(const Likelihood& likelihood, std::size_t most) {
  std::vector<std::size_t> all;
  for (const std::uint32_t index : likelihood.group().situations) {
    const Situation& situation = likelihood.predictor().seen().situations[index];
    for (std::size_t i = 0; i < situation.size; ++i) all.push_back(situation.start + i);
  }
  std::vector<std::size_t> some(std::min(all.size(), most));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
  return some;
}

}  // namespace

PossibleValues find_possible_values(Likelihood& likelihood, std::vector<Dimension> dimensions,
                                    double seconds) {
  if (likelihood.predictor().seen().kind != OutputKind::kMean ||
      likelihood.group().situations.empty()) {
    return {};
  }
  if (dimensions.size() > 1) hold_weights(likelihood, dimensions);
  const auto moves = [](const Dimension& dimension) { return dimension.values.size() != 1; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(dimensions, moves));
  if (count == 0 || count > kMostBisected) return {};
  const std::vector<std::size_t> witnesses =
      some_observations(likelihood, kWitnessesPerUnknown * count);
  PossibleValues found = Bisection(likelihood, dimensions, witnesses, seconds).run();

  // A mistyped witness rules everything out. The half of them that lacks it leads to the values
  // that fit the other rows, so that the report can blame that row alone.
  for (std::size_t half = 0; half < 2 && found.are_none(); ++half) {
    std::vector<std::size_t> fewer;
    for (std::size_t i = half; i < witnesses.size(); i += 2) fewer.push_back(witnesses[i]);
    PossibleValues again = Bisection(likelihood, dimensions, fewer, seconds / 8).run();
    if (!again.points.empty()) found = {std::move(again.points)};
  }
  return found;
}

}  // namespace truehit::fitting
