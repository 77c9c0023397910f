#include "engine/commands/rules/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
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

// The offset just past the first string in a checked statement.
std::size_t end_of_string(std::string_view statement) {
  std::size_t at = statement.find('"') + 1;
  while (statement[at] != '"') at += statement[at] == '\\' ? 2 : 1;
  return at + 1;
}

// Blank lines surround each added comment, or it would become the help of what stands next to it.
void append_comment(std::string& text, std::string_view comment) {
  while (!text.empty() && !text.ends_with("\n\n")) text += '\n';
  text += fmt::format("# ---- {} ----\n\n", printable(trimmed(comment)));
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
    const std::string_view line = source.substr(offset, edit.length);
    const std::string statement(line.substr(0, end_of_string(line)));
    const std::string_view remark =
        line.substr(std::min(line.find('#', statement.size()), line.size()));
    if (!edit.use->source) {
      append_comment(text, fmt::format("already included: {} {}", statement, remark));
      continue;
    }
    append_comment(text, fmt::format("{} {}", statement, remark));
    append_source(text, rule, edits, *edit.use->source);
    append_comment(text, "end of " + statement);
  }
  text += source.substr(copied);
}

// Replaces each `use` by the text that it brought in, which is often where the formula is.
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

}  // namespace

RulesResult rules(const RulesRequest& request, const Settings& settings, const Control& control) {
  settings.check();
  control.throw_if_stopped();
  RulesResult result;
  if (request.name) {
    result.rule = load_rule(*request.name, {}, control.loader(settings));
    if (request.source) result.source = standalone_source(*result.rule);
    return result;
  }
  if (request.source) {
    throw InputError(setting("source") + " needs a rule.", "Name one, such as `ohr-engine`.");
  }
  for (const BuiltInRule& rule : built_in_rules()) result.built_in.push_back(load_rule(rule.name));
  return result;
}

}  // namespace truehit
