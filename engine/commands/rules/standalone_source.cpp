#include "engine/commands/rules/standalone_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "engine/rule/compile.h"
#include "engine/rule/lexer.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// Replaces `length` bytes of a source by a function's new name, or else by what `use` brought in.
struct Edit {
  std::size_t length = 0;
  std::string name;
  const Use* use = nullptr;
};

using Edits = std::map<std::size_t, Edit>;  // of one source, by offset

std::string unused_name(const Rule& rule, std::string name) {
  const auto holds_name = [&](const Source& s) { return s.text.find(name) != std::string::npos; };
  while (std::ranges::any_of(rule.sources, holds_name)) name += '_';
  return name;
}

// Blank lines surround each added comment, or it would become the help of what stands next to it.
void append_comment(std::string& text, std::string_view comment) {
  while (!text.empty() && !text.ends_with("\n\n")) text += '\n';
  text += fmt::format("# ---- {} ----\n\n", comment);
}

void append_source(std::string& text, const Rule& rule, const std::vector<Edits>& edits,
                   std::size_t index) {
  const std::string_view source = rule.sources[index].text;
  std::size_t copied = 0;
  for (const auto& [offset, edit] : edits[index]) {
    text += source.substr(copied, offset - copied);
    text += edit.name;
    copied = offset + edit.length;
    if (edit.use == nullptr) continue;
    const std::string statement = printable(trimmed(source.substr(offset, edit.length)));
    append_comment(text, edit.use->source ? statement : "already included: " + statement);
    if (!edit.use->source) continue;
    append_source(text, rule, edits, *edit.use->source);
    append_comment(text, "end of " + statement);
  }
  text += source.substr(copied);
}

}  // namespace

std::string standalone_source(const Rule& rule) {
  std::vector<Edits> edits(rule.sources.size());
  for (const Use& use : rule.uses) edits[use.at.source][use.at.offset] = {use.at.length, "", &use};
  // In one file, such a function would also take the used files' calls of the built-in one.
  for (const ShadowingFunction& function : rule.shadowing_functions) {
    const std::string name = unused_name(rule, "own_" + function.name);
    for (const Position at : function.mentions) edits[at.source][at.offset] = {at.length, name};
  }
  std::string text;
  append_source(text, rule, edits, 0);
  if (!text.ends_with('\n')) text += '\n';
  // An empty comment keeps an added one from becoming the rule's help.
  if (rule::opening_comment(text) != rule.help) text.insert(0, "#\n\n");

  // One file is checked more strictly: only a function in another may name choices that it is never
  // given.
  within("this rule cannot be written as one file, because the joined text would be refused:", [&] {
    compile_rule({"joined text", text});
  });
  return text;
}

}  // namespace truehit
