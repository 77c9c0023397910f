// What a careful user would write in place of truehit: a loop over boost::random::mt19937, with all
// that is constant worked out beforehand. Each gives the mean of one output, to be checked.
#pragma once

#include <cstdint>

namespace truehit::plain {

double ohr_engine_hit(std::uint64_t trials);      // Aim 20 against Dodge 16
double ohr_wiki_hit(std::uint64_t trials);        // the same
double ohr_engine_bad_hit(std::uint64_t trials);  // bad aim, 47 against 24
double night_strike_hit(std::uint64_t trials);
double torpedo_cut_in_damage(std::uint64_t trials);
double cut_in_chain_damage(std::uint64_t trials);
double night_battle_damage_dealt(std::uint64_t trials);
double duel_win(std::uint64_t trials);
double craps_win(std::uint64_t trials);
double long_kill_attacks(std::uint64_t trials);
double many_dice_high(std::uint64_t trials);
double bell_damage(std::uint64_t trials);       // floor(normal(100, 15))
double real_damage(std::uint64_t trials);       // uniform(80, 120) * uniform(0.9, 1.1)
double exponential_wait(std::uint64_t trials);  // -log(1 - uniform(0, 1))
double ladder_tries(std::uint64_t trials);
double ability_score(std::uint64_t trials);  // the highest 3 of 4d6
double poker_two_pair(std::uint64_t trials);

// Makes the compiler compute a result that the loop's caller does not read.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

}  // namespace truehit::plain
