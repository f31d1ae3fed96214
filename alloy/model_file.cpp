#include "alloy/model_file.hpp"

#include <absl/strings/numbers.h>

#include "alloy/signatures.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::alloy {
namespace {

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

}  // namespace

ModelFile::ModelFile(const std::filesystem::path& path, std::string unrecognised)
    : modules_(openModules(path)) {
  defineReachability();
  const Terms declarations = hierarchy_.emplace(modules_, resolver_).facts(resolver_);
  for (const Term* fact : declarations) facts_.emplace_back("a signature", fact);
  // The built-in OutDegree also says that every switch has a successor, as the model's facts do.
  TermBuilder& terms = resolver_.terms;
  const Term* declared = Recogniser(terms)(terms.make(Op::And, 0, declarations));
  const bool switchesHaveDefaults = (impliedBy(declared).hold & withRole(Role::Signature)).any();
  recognised_.emplace(terms, switchesHaveDefaults ? std::move(unrecognised) : "OutDegree");
  resolveDefinitions();
}

// A graph records neither which blocks are reachable, nor a header of no kind. So the facts must
// settle both.
void ModelFile::defineReachability() {
  std::vector<const Expression*> facts;
  for (OpenedModule& module : modules_) {
    for (const Expression* fact : conjunctsOf(module.syntax.facts)) {
      facts.push_back(fact);
      const Expression* value = equatedWith(*fact, kReachableSignature);
      if (value == nullptr || !reachability_.name.empty()) continue;
      reachability_ = {
          Paragraph::Function, std::string(kReachableSignature), fact->place, {}, *value};
      module.names.definitions.emplace(kReachableSignature, &reachability_);
      reachabilityFact_ = fact;
    }
  }
  for (const OpenedModule& module : modules_) {
    for (const Signature& signature : module.syntax.signatures) {
      if (signature.name == kReachableSignature && reachability_.name.empty()) {
        unsupported(signature.place,
                    fmt::format("a model with no fact '{} = ...'", signature.name));
      }
      if (signature.name == "HeaderBlock" && !signature.isAbstract &&
          std::ranges::none_of(facts, rulesOutBareHeaders)) {
        unsupported(signature.place,
                    "a model with no fact 'HeaderBlock = LoopHeader + SelectionHeader'");
      }
    }
  }
}

// An error counts even where nothing uses it.
void ModelFile::resolveDefinitions() {
  const RuleSet model = RuleSet::model();
  for (const OpenedModule& module : modules_) {
    for (const Definition& definition : module.syntax.definitions) {
      if (definition.paragraph == Paragraph::Macro) continue;
      const Term* body = resolver_.definition(definition, module.names);
      // A predicate that bears a built-in name probably still means much the same.
      const auto id = model.find(definition.name);
      if (id && body->arity == 0 && (*recognised_)(body)->op != Op::Predicate) {
        likenesses_[(*recognised_)(body)] = *id;
      }
    }
    for (const Expression* fact : conjunctsOf(module.syntax.facts)) {
      if (fact == reachabilityFact_) continue;
      facts_.emplace_back(fmt::format("the fact on line {}", fact->place.line),
                          resolver_.formula(*fact, module.names));
    }
  }
}

const Command& ModelFile::command(const std::string& which) const {
  const std::string path = modules_.front().path.string();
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

const Term* ModelFile::goalOf(const Command& command, const Scopes& scopes) {
  TermBuilder& terms = resolver_.terms;
  const Namespace& names = modules_.front().names;
  const Term* body = command.body ? resolver_.formula(*command.body, names)
                                  : resolver_.commandTarget(command, names);
  Terms conjuncts = scopes.demands;
  for (const auto& fact : facts_) conjuncts.push_back(fact.second);
  conjuncts.push_back(command.isCheck ? terms.negation(body) : body);
  return (*recognised_)(terms.make(Op::And, 0, conjuncts));
}

Request ModelFile::request(const Command& command) {
  TermBuilder& terms = resolver_.terms;
  const Scopes scopes(command, *hierarchy_, terms);
  const Term* root = goalOf(command, scopes);
  Constraint constraint = Constraint::of(terms, root, scopes.bounds, scopes.helpers);
  const Implied guessed = impliedBy(root, likenesses_);
  const PredicateSet settled = constraint.hold | constraint.fail | (guessed.hold & guessed.fail);
  constraint.likely = guessed.hold & ~settled;
  constraint.unlikely = guessed.fail & ~settled;
  return {std::move(constraint), scopes.fewestBlocks, scopes.mostBlocks};
}

Formula ModelFile::sought(const Command& command) {
  const Scopes scopes(command, *hierarchy_, resolver_.terms);
  return {resolver_.terms, goalOf(command, scopes), scopes.bounds, scopes.helpers};
}

std::pair<const Definition*, const Namespace*> ModelFile::find(std::string_view name) const {
  for (const OpenedModule& module : modules_) {
    const auto found = module.names.definitions.find(name);
    if (found != module.names.definitions.end()) return {found->second, &module.names};
  }
  return {};
}

bool ModelFile::defines(std::string_view predicate) const {
  const Definition* found = find(predicate).first;
  return found != nullptr && found->paragraph == Paragraph::Predicate && found->parameters.empty();
}

std::vector<NamedFormula> ModelFile::rules(const Command& scopes) {
  const Scopes sizes(scopes, *hierarchy_, resolver_.terms);
  std::vector<NamedFormula> result;
  const auto add = [&](std::string name, const Term* written) {
    const Term* term = (*recognised_)(written);
    if (term->op == Op::Predicate) name = predicates()[static_cast<PredicateId>(term->value)].name;
    result.push_back({std::move(name), {resolver_.terms, term, sizes.bounds, sizes.helpers}});
  };
  const auto [valid, home] = find("Valid");
  for (const Expression* rule : conjunctsOf({&valid->body, 1})) {
    add(rule->form == Form::Name ? rule->text : fmt::format("Valid, line {}", rule->place.line),
        resolver_.formula(*rule, *home));
  }
  for (const auto& [name, fact] : facts_) add(name, fact);
  return result;
}

Formula ModelFile::formula(std::string_view text, const Command& scopes) {
  const Scopes sizes(scopes, *hierarchy_, resolver_.terms);
  const Term* root = resolver_.formula(parseFormula(text, "formula"), modules_.front().names);
  return {resolver_.terms, (*recognised_)(root), sizes.bounds, sizes.helpers};
}

std::uint64_t ModelFile::fingerprintOf(std::string_view text) {
  const auto [definition, home] = find(text);
  const Term* term = definition != nullptr
                         ? resolver_.definition(*definition, *home)
                         : resolver_.formula(parseFormula(text, "formula"), modules_.front().names);
  return recognised_->fingerprintOf((*recognised_)(term));
}

}  // namespace cfgsmith::alloy
