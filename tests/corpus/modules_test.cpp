// Modules as people attach them to bug reports, through the program.
#include <absl/strings/str_replace.h>
#include "emit/skeleton.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::string moduleFixture(std::string_view name) {
  return (sourcePath("tests/fixtures/modules") / name).string();
}

std::string inUtf16(std::string_view ascii, std::string_view mark, bool bigEndian) {
  std::string bytes(mark);
  for (const char letter : ascii) bytes += {bigEndian ? '\0' : letter, bigEndian ? letter : '\0'};
  return bytes;
}

const std::string kGlslWithCalls = R"(#version 450
layout(binding = 0) buffer B { uint w[]; };
uint leaf(uint x) { while (x > 3) x -= 2; return x; }
uint middle(uint x) { if (x > 9) return leaf(x); return x; }
void main() { w[0] = leaf(w[1]) + middle(w[2]); for (uint i = 0; i < w[3]; ++i) w[i] = middle(i); }
)";

}  // namespace

TEST_CASE("Each reported module gets its verdict, in its own ids", "[corpus]") {
  const ScratchFolder folder;
  const std::vector<std::array<std::string, 3>> cases{
      {"abort-terminator.spv", "", ":%1: valid"},
      {"debuginfo-102.spvasm", "", ":%main: valid"},
      {"virtual-include.amber", "", ":main: valid"},
      {"block-before-dominator.spvasm", "DominatorsComeFirst",
       "%third is laid out before block %second"},
      {"line-after-merge.spvasm", "OpSelectionMergeSecondToLast", "%top has OpLine between"},
      {"numbered-blocks.spvasm", "SwitchHasSelectionMerge", "block %300 ends in an OpSwitch"},
      {"reconvergence-early-join.spv", "JoinsAreDeclared", "%10 and %11 join at block %12"},
      {"two-merges.spvasm", "OpLoopMergeSecondToLast", "%head has more than one merge"}};
  for (const auto& [file, rule, words] : cases) {
    INFO(file);
    const std::string path = moduleFixture(file);
    const auto line =
        summary(folder, "cfgsmith check --json " + path + " >all; s=$?; head -1 all; exit $s",
                rule.empty() ? 0 : 1);
    CHECK(line["broken"].get<Names>() == (rule.empty() ? Names() : Names{rule}));
    CHECK(contains(shell(folder, "cfgsmith check " + path).out, words));
  }
}

TEST_CASE("A function that no graph stands for is invalid by either rules, and makes no test",
          "[corpus]") {
  const ScratchFolder folder;
  const std::string path = moduleFixture("two-merges.spvasm");
  CHECK(summary(folder, "cfgsmith check --json --rules alloy " + path, 1)["valid"] == false);
  for (const char* command :
       {"corpus import ", "emit --as amber --out o ", "corpus export --out o "}) {
    const CommandResult result = shell(folder, "cfgsmith " + (command + path));
    CHECK((result.status == 1 && result.out.empty() && contains(result.err, "it has no graph")));
  }
  CHECK(is_empty(folder / "o"));
}

TEST_CASE("Pictures and paths use a module's own ids, and its names stay text", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "m.spvasm",
            absl::StrReplaceAll(readFile(moduleFixture("numbered-blocks.spvasm")),
                                {{"%void = ", R"(OpName %200 "a\"<b>&amp;\\N" %void = )"}}));
  const CommandResult drawn =
      shell(folder, "cfgsmith emit m.spvasm --as svg --out o --path %100,%300,%400 && cat o/*.svg");
  CHECK(contains(drawn.out, R"(>%200 (a&quot;&lt;b&gt;&amp;amp;\N)<)"));
  CHECK(contains(drawn.out, "block %300 ends in an OpSwitch"));
  CHECK(contains(shell(folder, "cfgsmith emit m.spvasm --as dot --out o --path %100,%400").err,
                 "from block %100 to block %400"));
}

TEST_CASE("Pictures and messages give a module's own literals and exits", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "m.spvasm", R"(%int = OpTypeInt 32 1 %n = OpUndef %int
%main = OpFunction %void None %fn
%e = OpLabel OpSelectionMerge %m None OpSwitch %n %m 70 %a -3 %m -3 %m
%a = OpLabel OpKill
%m = OpLabel OpReturn OpFunctionEnd)");
  const std::string dot = shell(folder, "cfgsmith emit m.spvasm --as dot --out o && cat o/*").out;
  for (const char* words : {"b0 -> b1 [label=\" case 70\"", "b0 -> b2 [label=\" case -3\"",
                            "\"%a OpKill\"", "\"%m return\"", "lists -3 twice"})
    CHECK(contains(dot, words));
}

TEST_CASE("GLSL is read though it was written for OpenGL, WebGL or glslc", "[corpus]") {
  const ScratchFolder folder;
  const std::string loose = "uniform lowp float n; void main() { if (n > 0.) discard; }";
  const std::string including = "#version 450\n#include \"h.h\"\nvoid main() { f(); }\n";
  writeFile(folder / "h.h", "void f() {}\n");
  const std::vector<std::pair<std::string, std::string>> files{
      {"gl.frag", "#version 330 core\n" + loose},
      {"old.frag", "#version 130\n" + loose},
      {"web.frag", "#version 300 es\n" + loose},
      {"id.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexID); }"},
      {"glslc.comp", including},
      {"mesh.glsl", "#version 450\nlayout(local_size_x = 1) in; void main() {}"},
      {"vote.vkscript",
       "[compute shader]\n#version 450\n#extension GL_KHR_shader_subgroup_vote : require\n"
       "shared bool b; void main() { b = subgroupAll(b); }"}};
  for (const auto& [name, text] : files) {
    INFO(name);
    writeFile(folder / name, text);
    CHECK(contains(shell(folder, "cfgsmith check " + name).out, ":main: valid"));
  }
  writeFile(folder / "bad.comp", including + "oops;");
  CHECK(contains(shell(folder, "cfgsmith check bad.comp").err, "ERROR: line 4"));
  writeFile(folder / "h.h", inUtf16("void f() {}\n", "\xFF\xFE", false));
  CHECK(contains(shell(folder, "cfgsmith check glslc.comp").err, "h.h: it is UTF-16"));
  writeFile(folder / "h.h", "\xEF\xBB\xBFvoid f() {}\n");
  CHECK(contains(shell(folder, "cfgsmith check glslc.comp").err, "h.h starts with a byte-order"));
}

TEST_CASE("A script's bad shader hides no other, and its commands may be continued", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "s.amber",
            "#!amber\nSHADER compute a OPENCL-C\nEND\nSHADER compute b SPIRV-HEX\nzz\nEND\n"
            "# A comment is not continued \\\nSHADER compute c \\\n SPIRV-ASM \\\n TARGET_ENV "
            "spv1.3\n" +
                disassemble(skeleton(graphOf("e:"))) + "END\n");
  const CommandResult result = shell(folder, "cfgsmith check s.amber");
  CHECK((result.status == 2 && result.out == "s.amber:c:%main: valid\n"));
  CHECK((contains(result.err, "OPENCL-C") && contains(result.err, "'zz'")));
}

TEST_CASE("Our own assembly with ballots is written and read back", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:a,m/Sm a:m m:")));
  const CommandResult result = shell(
      folder,
      "cfgsmith emit g.json --as spvasm --features ballots --out o && cfgsmith check o && cat o/*");
  CHECK(result.status == 0);
  CHECK(contains(result.out, "OpExecutionMode %main !6023 ; MaximallyReconvergesKHR\n"));
}

TEST_CASE("Folders yield their VkScript, GLSL and HLSL", "[corpus]") {
  const ScratchFolder folder;
  createFolder(folder / "in");
  const std::string assembly = disassemble(skeleton(graphOf("e:")));
  writeFile(folder / "in/a.vkscript", "[compute shader spirv]\n" + assembly);
  writeFile(folder / "in/b.comp", kGlslWithCalls);
  writeFile(folder / "in/c.asm.frag", assembly);
  writeFile(folder / "in/d.glsl",
            "#version 450\nout vec4 c; void main() { if (gl_FrontFacing) discard; }");
  writeFile(folder / "in/e.hlsl",
            "[numthreads(1, 1, 1)] void CSMain(uint3 i : SV_GroupID) { while (i.x > 2) --i.x; }");
  const CommandResult result =
      shell(folder, "cd in && cfgsmith check . - < a.vkscript | cut -d'(' -f1");
  CHECK(result.err.empty());
  CHECK(result.out ==
        "./a.vkscript:%main: valid\n./b.comp:main: valid\n./b.comp:leaf\n./b.comp:middle\n"
        "./c.asm.frag:%main: valid\n./d.glsl:main: valid\n./e.hlsl:CSMain\n<stdin>:%main: valid\n");
  writeFile(folder / "bad.frag", "#version 450\nvoid main() { oops; }");
  CHECK(contains(shell(folder, "cfgsmith check bad.frag").err,
                 "bad.frag: glslang rejects the shader: ERROR: line 2"));
}

TEST_CASE("Virtual files include each other, and stay out of the user's folders", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "s.amber", "#!amber\nVIRTUAL_FILE \"" + (folder / "out.h").string() + R"(" 
END
VIRTUAL_FILE "../../../../../../../..)" +
                                    (folder / "out.h").string() + R"("
END
VIRTUAL_FILE "my lib/inner.h"
const uint kLimit = 3;
END
VIRTUAL_FILE "./my lib\outer.h"
#include "inner.h"
END
SHADER compute s GLSL
#version 450
#extension GL_GOOGLE_include_directive : require
#include "my lib/outer.h"
shared uint n; void main() { if (n > kLimit) n = 0; }
END
)");
  CHECK(shell(folder, "cfgsmith check s.amber").out == "s.amber:main: valid\n");
  CHECK_FALSE(exists(folder / "out.h"));
  writeFile(folder / "t.amber", "#!amber\nSHADER compute s GLSL VIRTUAL_FILE s.amber\n");
  CHECK(contains(shell(folder, "cfgsmith check t.amber").err, "t.amber:2: no VIRTUAL_FILE"));
}

TEST_CASE("Line ends and a byte-order mark change no verdict or message", "[corpus]") {
  const ScratchFolder folder;
  for (const char* name : {"numbered-blocks.spvasm", "virtual-include.amber"}) {
    const std::string clean = shell(folder, "cfgsmith check - < " + moduleFixture(name)).out;
    for (const char* end : {"\r\n", "\r"}) {
      writeFile(folder / "other",
                "\xEF\xBB\xBF" + absl::StrReplaceAll(readFile(moduleFixture(name)), {{"\n", end}}));
      CHECK((contains(clean, "valid") && shell(folder, "cfgsmith check - < other").out == clean));
    }
  }
}

TEST_CASE("Every reader names UTF-16 as the cause", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graphOf("e:")));
  writeFile(folder / "s.amber", "#!amber\nSHADER compute s SPIRV-ASM FILE wide\n");
  const auto blames = [&](const std::string& command) {
    const CommandResult result = shell(folder, "cfgsmith " + command);
    return result.status == 2 && contains(result.err, "UTF-16; save it as UTF-8");
  };
  for (const char* text :
       {"{\"entry\":0}", "\n[{}]", "<alloy/>", "OpNop", "#!amber", "#version 450"}) {
    for (const std::string& bytes :
         {inUtf16(text, "\xFF\xFE", false), inUtf16(text, "\xFE\xFF", true),
          inUtf16(text, "", false), inUtf16(text, "", true)}) {
      writeFile(folder / "wide", bytes);
      CHECK(blames("check wide"));
    }
  }
  for (const char* command :
       {"check - < wide", "check s.amber", "fuzz --out o --known wide --count 0",
        "corpus export g.json --out o --licence wide"})
    CHECK(blames(command));
}

TEST_CASE("A shader's call graph survives import, distilling and export", "[corpus]") {
  const ScratchFolder folder;
  writeFile(folder / "s.comp", kGlslWithCalls);
  const auto seed = summary(
      folder,
      "cfgsmith corpus import s.comp | cfgsmith corpus distil - --count 3 | tee seeds | head -1",
      0);
  CHECK(seed["fromShader"]["source"] == "s.comp:main");
  CHECK(seed["fromShader"]["callees"].size() == 2);
  CHECK(seed["fromShader"]["calls"].size() == 4);
  const CommandResult exported = shell(folder,
                                       "cfgsmith corpus export seeds --out a && cfgsmith corpus "
                                       "export s.comp --out b && diff -r a b && "
                                       "grep -c OpFunctionCall a/$(grep 'in 3 functions from "
                                       "s.comp:main' a/index.txt | cut -d'\"' -f2)");
  CHECK(exported.out == "4\n");
  // A campaign's first test is of the first seed.
  writeTool(folder, "spirv-dis $1 | grep -c OpFunctionCall >> calls; exit 0");
  shell(folder,
        "cfgsmith fuzz --out night --count 1 --jobs 1 --seed 1 --corpus seeds" + kToolTarget);
  CHECK(contains(readFile(folder / "calls"), "4\n"));
}

}  // namespace cfgsmith::test
