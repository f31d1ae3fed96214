#include "alloy/model_file.hpp"

#include <absl/strings/numbers.h>

#include "alloy/signatures.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::alloy {
namespace {

constexpr std::string_view kReachable = "StructurallyReachableBlock";

std::vector<const Expression*> conjunctsOf(std::span<const Expression> formulas) {
  std::vector<const Expression*> conjuncts;
  for (const Expression& formula : formulas) collectConjuncts(formula, conjuncts);
  return conjuncts;
}

// The other side, if the expression is an equation with `name` on one side.
const Expression* equatedWith(const Expression& expression, std::string_view name) {
  if (!expression.isOperator("=")) return nullptr;
  if (expression.operands[0].isName(name)) return &expression.operands.back();
  return expression.operands[1].isName(name) ? &expression.operands.front() : nullptr;
}

bool rulesOutBareHeaders(const Expression* fact) {
  const Expression* kinds = equatedWith(*fact, "HeaderBlock");
  return kinds != nullptr && kinds->isOperator("+") &&
         std::ranges::all_of(kinds->operands, [](const Expression& kind) {
           return kind.isName("LoopHeader") || kind.isName("SelectionHeader");
         });
}

Bounds boundsOf(const Command& command) {
  constexpr std::int64_t kMaxBitWidth = 10;
  Bounds bounds;
  std::optional<std::int64_t> length;
  std::int64_t overall = bounds.sequenceLength;
  for (const Scope& scope : command.scopes) {
    if (scope.name.empty()) overall = scope.size;
    if (scope.name == "seq") length = scope.size;
    if (scope.name != "Int" && scope.name != "int") continue;
    if (scope.size < 1 || scope.size > kMaxBitWidth) {
      fail(scope.place, "the bit width must be from 1 to {}", kMaxBitWidth);
    }
    bounds.bitWidth = static_cast<unsigned>(scope.size);
  }
  const std::int64_t largest = (std::int64_t{1} << (bounds.bitWidth - 1)) - 1;
  if (length > largest)
    fail(command.place, "{} seq needs more than {} Int", *length, bounds.bitWidth);
  bounds.sequenceLength = static_cast<std::uint32_t>(length.value_or(std::min(overall, largest)));
  return bounds;
}

}  // namespace

ModelFile::ModelFile(const std::filesystem::path& path) {
  load(path, nullptr);
  addSignatureFacts();
  for (const File& file : files_) {
    for (const Definition& definition : file.syntax.definitions) {
      resolver_.verify(definition, file.names);
    }
    for (const Expression& fact : file.syntax.facts) {
      facts_.push_back(resolver_.formula(fact, file.names));
    }
  }
}

const Namespace& ModelFile::load(const std::filesystem::path& path, const Place* openedAt) {
  if (openedAt != nullptr) {
    std::error_code ignored;
    if (!exists(path, ignored)) fail(*openedAt, "cannot open {}: no such file", path.string());
    DepthGuard::require(static_cast<unsigned>(files_.size()), *openedAt);
    for (const File& file : files_) {
      if (!equivalent(file.path, path, ignored)) continue;
      if (file.loading) fail(*openedAt, "{} opens itself", path.string());
      return file.names;
    }
  }
  File& file =
      files_.emplace_back(File{path, parseModule(readFile(path), path.string()), Namespace()});
  file.names = Namespace(file.syntax);
  for (const Import& import : file.syntax.imports) {
    const Namespace* opened = Namespace::library(import.path);
    if (opened == nullptr) {
      if (import.path.starts_with("util/")) unsupported(import.place, "the module " + import.path);
      opened = &load(files_.front().path.parent_path() / (import.path + ".als"), &import.place);
    }
    file.names.opened.emplace_back(import.alias, opened);
  }
  file.loading = false;
  return file.names;
}

// A graph records neither which blocks are in this signature, nor a header of no kind. So the facts
// must settle both.
void ModelFile::addSignatureFacts() {
  std::vector<const Signature*> signatures;
  std::vector<const Expression*> facts;
  for (File& file : files_) {
    for (const Signature& signature : file.syntax.signatures) signatures.push_back(&signature);
    for (const Expression* fact : conjunctsOf(file.syntax.facts)) {
      facts.push_back(fact);
      const Expression* value = equatedWith(*fact, kReachable);
      if (value == nullptr || !reachability_.name.empty()) continue;
      reachability_ = {Paragraph::Function, std::string(kReachable), fact->place, {}, *value};
      file.names.definitions.emplace(kReachable, &reachability_);
    }
  }
  requireModelSignatures(signatures, files_.front().path.string());
  for (const File& file : files_) {
    for (const Signature& signature : file.syntax.signatures) {
      if (signature.name == kReachable && reachability_.name.empty()) {
        unsupported(signature.place, fmt::format("a model with no fact '{} = ...'", kReachable));
      }
      if (signature.name == "HeaderBlock" && !signature.isAbstract &&
          std::ranges::none_of(facts, rulesOutBareHeaders)) {
        unsupported(signature.place,
                    "a model with no fact 'HeaderBlock = LoopHeader + SelectionHeader'");
      }
    }
  }
  for (const File& file : files_) {
    for (const Signature& signature : file.syntax.signatures) {
      const Expression implied = parseFormula(impliedFact(signature), file.path.string());
      facts_.push_back(resolver_.formula(implied, file.names));
      facts_.push_back(resolver_.signatureFact(signature, fieldsOf(signature.name), file.names));
    }
  }
}

const Command& ModelFile::command(const std::string& which) const {
  const std::string path = files_.front().path.string();
  if (std::size_t index = 0; absl::SimpleAtoi(which, &index)) {
    if (index < commands().size()) return commands()[index];
    throw InputError("{}: there is no command {}; it has {}, counted from 0", path, index,
                     commands().size());
  }
  const auto named = std::ranges::find(commands(), which, &Command::name);
  if (named != commands().end()) return *named;
  throw InputError("{}: no command is named '{}'{}", path, which,
                   suggestion(which, namesIn(commands())));
}

Request ModelFile::request(const Command& command) {
  const Namespace& names = files_.front().names;
  const Term* body = command.body ? resolver_.formula(*command.body, names)
                                  : resolver_.commandTarget(command, names);
  Terms conjuncts = facts_;
  conjuncts.push_back(command.isCheck ? resolver_.terms.negation(body) : body);

  Request result{.mostBlocks = command.scopes.empty() ? 3U : 0U};
  for (const Scope& scope : command.scopes) addScope(scope, result, conjuncts);
  if (result.mostBlocks == 0) fail(command.place, "the command needs a scope for Block");
  const Bounds bounds = boundsOf(command);
  const Term* root = resolver_.terms.make(Op::And, 0, conjuncts);
  result.constraint.formula = {resolver_.terms.store(), root, bounds};
  result.constraint.maxSuccessors = bounds.sequenceLength;
  if (!command.isCheck) {
    addHints(command.body.value_or(Expression{Form::Name, command.target}), result.constraint, 0);
  }
  return result;
}

void ModelFile::addScope(const Scope& scope, Request& request, Terms& conjuncts) {
  const std::string name = scope.name.substr(scope.name.rfind('/') + 1);
  if (name.empty() || name == "Block") {
    if (scope.size > kMaxBlocks) fail(scope.place, "the limit is {} blocks", kMaxBlocks);
    request.mostBlocks = static_cast<BlockId>(scope.size);
    request.fewestBlocks = scope.exact ? request.mostBlocks : 1;
  } else if (name == "HeaderBlock" || name == "LoopHeader" || name == "SelectionHeader") {
    conjuncts.push_back(
        formula(fmt::format("#{} {} {}", name, scope.exact ? "=" : "<=", scope.size)).root);
  } else if (name != "seq" && name != "Int" && name != "int") {
    unsupported(scope.place, "a scope for " + name);
  }
}

Formula ModelFile::formula(std::string_view text, Bounds bounds) {
  const Term* root = resolver_.formula(parseFormula(text, "formula"), files_.front().names);
  return {resolver_.terms.store(), root, bounds};
}

// A predicate that bears a built-in name probably still means much the same.
void ModelFile::addHints(const Expression& formula, Constraint& constraint, unsigned depth) const {
  constexpr unsigned kDeepestHint = 3;
  static const RuleSet kModel = RuleSet::model();
  for (const Expression* conjunct : conjunctsOf({&formula, 1})) {
    if (!conjunct->isName("Valid") &&
        sortByName(*conjunct, kModel, constraint.likely, constraint.unlikely)) {
      continue;
    }
    if (conjunct->form != Form::Name || depth == kDeepestHint) continue;
    for (const File& file : files_) {
      const auto found = file.names.definitions.find(conjunct->text);
      if (found != file.names.definitions.end())
        addHints(found->second->body, constraint, depth + 1);
    }
  }
}

}  // namespace cfgsmith::alloy
