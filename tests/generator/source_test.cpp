#include <fmt/core.h>

#include "emit/program/recipe.hpp"
#include "generator/growth/source_grower.hpp"
#include "model/canonical.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {
namespace {

using source::Body;
using source::FrontEnd;
using source::Jump;
using source::Statement;
using Form = Statement::Form;

// Where two spellings are meant to give the same blocks, it picks either.
struct GlslWriter {
  Random& random;

  std::string write(const source::Condition& condition) {
    std::string text = "v[0]++ > 0";
    for (const source::Condition& operand : condition.shortCircuited)
      text = fmt::format("({}) {} ({})", text, random.oneIn(2) ? "&&" : "||", write(operand));
    return text;
  }

  std::string write(const Body& body) {
    constexpr std::array kJumps{"", "break;", "continue;", "return;"};
    std::string text = "v[1]++;";
    for (const Statement& statement : body.statements) text += write(statement) + "v[1]++;";
    return text + kJumps.at(static_cast<std::size_t>(body.jump));
  }

  std::string writeSwitch(const Statement& statement) {
    std::string text = "switch (v[0]) {";
    int literal = 0;
    for (std::size_t index = 0; index < statement.bodies.size(); ++index) {
      for (std::uint32_t left = statement.bodies[index].literals; left > 0; --left)
        text += fmt::format("case {}:", literal++);
      text += (statement.defaultCase == index ? "default:" : "") + write(statement.bodies[index]);
    }
    return text + "}";
  }

  std::string write(const Statement& statement) {
    if (statement.form == Form::Switch) return writeSwitch(statement);
    const std::string test = write(statement.condition);
    const std::string body = "{" + write(statement.bodies[0]) + "}";
    if (statement.form == Form::Forever) return "for (;;)" + body;
    if (statement.form == Form::DoWhile) return "do" + body + "while (" + test + ");";
    if (statement.form == Form::While)
      return (random.oneIn(2) ? "while (" + test + ")" : "for (;" + test + "; v[2]++)") + body;
    return "if (" + test + ")" + body +
           (statement.bodies.size() > 1 ? "else {" + write(statement.bodies[1]) + "}" : "");
  }
};

// Whether some statement of the body is nested as the pattern says: L for a loop, I for an if.
bool nests(const Body& body, std::string_view pattern) {
  if (pattern.empty()) return true;
  return std::ranges::any_of(body.statements, [&](const Statement& statement) {
    const bool fits = pattern[0] == 'L' ? statement.isLoop() : statement.form == Form::If;
    return std::ranges::any_of(statement.bodies, [&](const Body& inner) {
      return nests(inner, pattern.substr(fits ? 1 : 0));
    });
  });
}

Statement ifThen(Jump jump) { return {Form::If, {}, {{.jump = jump}}}; }

}  // namespace

TEST_CASE("A grown function has the size asked for, is clearly valid and can return",
          "[generator][source]") {
  Random random(1);
  const auto require = [&](BlockId size) {
    const source::Compiled grown = source::growFunction(size, random);
    const Graph& graph = grown.graph;
    if (graph.size() != size || !clearlyValid(graph) || !clearlyValid(graph, kNewestSpirv) ||
        !terminates(graph) || graph != canonical(graph))
      FAIL(size << " blocks: " << toJson(graph));
  };
  for (BlockId round = 0; round < 12'000; ++round) require(1 + round % 48);
  for (BlockId size = 100; size < 3000; size += size / 4) require(size);
  CHECK(source::growFunction(kMaxBlocks, random).graph.size() == kMaxBlocks);
}

TEST_CASE("Functions are laid out as glslang lays them out", "[generator][source]") {
  Random random(2);
  std::string text = "#version 450\nlayout(binding = 0) buffer B { int v[]; };\n";
  std::string calls;
  std::set<std::string> expected{toJson(graphOf("e:"))};
  for (BlockId index = 0; index < 300; ++index) {
    const Body function = source::growFunction(3 + index % 40, random).function;
    text += fmt::format("void f{}() {{ {} }}\n", index, GlslWriter{random}.write(function));
    calls += fmt::format("f{}();", index);
    expected.insert(toJson(layOut(function, FrontEnd::Glslang)));
  }
  const ScratchFolder folder;
  writeFile(folder / "all.comp", text + "void main() {" + calls + "}\n");
  const CommandResult imported = shell(
      folder, "glslangValidator -V all.comp -o all.spv >&2 && cfgsmith corpus import all.spv");
  REQUIRE(imported.status == 0);
  std::set<std::string> actual;
  std::istringstream lines(imported.out);
  for (std::string line; std::getline(lines, line);)
    actual.insert(toJson(canonical(graphFromJson(nlohmann::json::parse(line)))));
  CHECK(actual == expected);
}

TEST_CASE("DXC tests in the loop header, and legalising merges returns and blocks",
          "[generator][source]") {
  const auto gives = [](const Statement& only, FrontEnd frontEnd, const std::string& notation) {
    CHECK(toJson(layOut({{only}}, frontEnd)) == toJson(canonical(graphOf(notation))));
  };
  const Statement loop{Form::While, {}, {{}}};
  gives(loop, FrontEnd::Dxc, "e:h h:b,m/Lm,c b:c c:h m:");
  gives(loop, FrontEnd::DxcLegalised, "e:h h:c,m/Lm,c c:h m:");
  gives({Form::DoWhile, {}, {{}}}, FrontEnd::DxcLegalised, "e:h h:h,m/Lm,h m:");
  gives({Form::Forever, {}, {{{ifThen(Jump::Break)}}}}, FrontEnd::DxcLegalised,
        "e:h h:b/Lm,c b:m,j/Sj j:c c:h m:");
  gives({Form::While, {}, {{{ifThen(Jump::Return)}}}}, FrontEnd::DxcLegalised,
        "e:s/Wx s:h h:b,m/Lm,c b:r,j/Sj r:m j:c c:h m:x,k/Sk k:x x:");
}

TEST_CASE("Ordinary nestings are common in functions of 10 to 30 blocks", "[generator][source]") {
  constexpr int kFunctions = 2000;
  Random random(3);
  std::map<std::string, int> counts{{"LI", 0}, {"IL", 0}, {"LL", 0}, {"LII", 0}, {"LIL", 0}};
  for (int round = 0; round < kFunctions; ++round) {
    const Body function = source::growFunction(random.between(10, 30), random).function;
    for (auto& [pattern, count] : counts) count += nests(function, pattern) ? 1 : 0;
  }
  for (const auto& [pattern, count] : counts) {
    INFO(pattern);
    CHECK(count > kFunctions / 8);
  }
}

}  // namespace cfgsmith::test
