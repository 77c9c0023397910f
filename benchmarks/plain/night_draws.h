// The draws that the KanColle loops share.
#pragma once

#include <algorithm>
#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace truehit::plain {

using Generator = boost::random::mt19937;

inline bool happens(Generator& random, double p) {
  return boost::random::bernoulli_distribution<double>(p)(random);
}

inline int below(Generator& random, int count) {
  return boost::random::uniform_int_distribution<int>(0, count - 1)(random);
}

inline int through_armour(Generator& random, int power, int armour) {
  return std::max(0, 10 * power - 7 * armour - 6 * below(random, armour)) / 10;
}

inline int scratch(Generator& random, int hp) {
  return (6 * hp + 8 * below(random, hp)) / 100;
}

}  // namespace truehit::plain
