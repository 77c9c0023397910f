// The usual places for an argument's value to go. Each variable must outlive its target.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/command.h"

namespace truehit::cli {

Target into(std::string& text);
Target into(std::optional<std::string>& text);
Target into(std::vector<std::string>& texts);

// For a switch.
Target switch_to(bool& flag, bool value = true);

// Both ends count.
Target whole_number(unsigned& number, unsigned low, unsigned high);

// Above 0.
Target positive_number(double& number);

// Between 0 and 1, as "0.05" or "5%".
Target proper_fraction(double& number);

// --set, which means the same to every command.
Argument set_option(std::vector<std::string>& assignments);

Argument seed_option(std::optional<std::uint64_t>& seed);
Argument threads_option(unsigned& threads);
Argument confidence_option(double& confidence);

// What a question is about, and --case, which picks among its cases.
Argument subject_operand(std::string& path);
Argument case_option(std::optional<std::string>& name);

// --format. `format` starts as the default.
Argument format_option(std::string& format, std::vector<std::string> choices);

}  // namespace truehit::cli
