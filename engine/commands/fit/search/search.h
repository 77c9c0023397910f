// Finds the most likely values of a group of unknowns, and says whether the search has settled.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/fit/search/optimiser.h"
#include "engine/commands/fit/search/possible.h"

namespace truehit::fitting {

class Search {
 public:
  // How many searches from scratch are made, and how many must end on the best peak.
  struct Runs {
    std::size_t least;
    std::size_t agreeing;
    std::size_t most;
  };

  // `sample` is the part of the group's situations on which wide searches are made. Throws the
  // rule's error if the rule refuses every point that is tried.
  Search(const Predictor& predictor, const Group& group, std::vector<std::uint32_t> sample,
         const Point& others);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  const Likelihood& likelihood() const { return likelihood_; }

  // Searches on until it is sure enough of the maximum to refute a formula, or gives up. Returns
  // whether it found better values.
  bool press();

  // Fills in the group's own places in `unknowns`, and returns its estimates.
  Point profile(double confidence, std::span<FittedUnknown> unknowns);

  // Why there may be better values than the best that were found.
  std::optional<Doubt> doubt() const { return doubt_; }

  // Whether the log is impossible at any values.
  bool rules_out_all() const { return rules_out_all_; }

  // Whether the solver gave up on any point.
  bool has_unsolved_values() const;

 private:
  Likelihood& rough() { return sample_ ? *sample_ : likelihood_; }
  bool try_every_value(double most_rows);
  void run_until_agreed(Runs wanted);
  void run_from_scratch();
  void try_round_numbers(Likelihood& likelihood, Point& near);
  void finish();
  bool bisect_around_best();
  double agreement_tolerance();
  std::optional<Doubt> doubt_about_best();

  Likelihood likelihood_;
  std::optional<Likelihood> sample_;  // none if it would be all the situations
  Optimiser optimiser_;
  Random random_;
  PossibleValues possible_;
  std::vector<double> runs_;    // the best score of each search from scratch
  std::vector<Point> leaders_;  // the last population of the best of them
  bool tried_all_ = false;
  bool none_near_best_ = false;  // whether all values around an impossible best are ruled out
  bool rules_out_all_ = false;
  std::optional<Doubt> doubt_;
};

}  // namespace truehit::fitting
