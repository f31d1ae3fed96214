// What a name means: a local, then a definition, then something built in.
#include <algorithm>

#include "alloy/library.hpp"
#include "alloy/resolver.hpp"
#include "alloy/world.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::alloy {
namespace {

const Namespace& standardNames() {
  static const Namespace kNames(standardLibrary());
  return kNames;
}

// A namespace and all that it opens, nearest first, with their aliases.
std::vector<std::pair<std::string_view, const Namespace*>> visibleFrom(const Namespace& from) {
  std::vector<std::pair<std::string_view, const Namespace*>> visible{{"this", &from}};
  for (std::size_t next = 0; next < visible.size(); ++next) {
    for (const auto& [alias, opened] : visible[next].second->opened) {
      if (std::ranges::count(visible, opened, &decltype(visible)::value_type::second) == 0) {
        visible.emplace_back(alias, opened);
      }
    }
  }
  for (const char* alias : {"seq", "integer"}) visible.emplace_back(alias, &standardNames());
  return visible;
}

std::string_view unqualified(std::string_view name) {
  return name.substr(name.find_last_of("/@") + 1);
}

Terms takeArguments(std::size_t count, std::string_view name, const Place& place,
                    Terms& arguments) {
  if (arguments.size() < count)
    fail(place, "{} needs {} in [ ]", name, count == 1 ? "an argument" : "two arguments");
  const auto end = arguments.begin() + static_cast<std::ptrdiff_t>(count);
  Terms taken(arguments.begin(), end);
  arguments.erase(arguments.begin(), end);
  return taken;
}

const Term* primitive(std::string_view name, const Place& place, Terms& arguments,
                      TermBuilder& terms) {
  static constexpr std::pair<std::string_view, Op> kArithmetic[] = {{"plus", Op::Plus},
                                                                    {"minus", Op::Minus},
                                                                    {"mul", Op::Times},
                                                                    {"div", Op::Quotient},
                                                                    {"rem", Op::Remainder}};
  for (const auto& [spelling, op] : kArithmetic) {
    if (unqualified(name) != spelling) continue;
    const Terms pair = takeArguments(2, name, place, arguments);
    return terms.make(op, 1, {terms.number(pair[0], place), terms.number(pair[1], place)});
  }
  if (name == "int" || name == "sum" ||
      (name == "Int" && arguments.size() == 1 && arguments[0]->arity == 1)) {
    return terms.number(takeArguments(1, name, place, arguments)[0], place);
  }
  if (name == "disj") {
    Terms overlaps;
    for (std::size_t later = 1; later < arguments.size(); ++later) {
      const Terms earlier(arguments.begin(),
                          arguments.begin() + static_cast<std::ptrdiff_t>(later));
      const Term* others = later == 1 ? earlier[0] : terms.apply("+", earlier, place);
      overlaps.push_back(
          terms.apply("no", {terms.apply("&", {others, arguments[later]}, place)}, place));
      DepthGuard::require(static_cast<unsigned>(later), place);
    }
    arguments.clear();
    return terms.make(Op::And, 0, overlaps);
  }
  if (name == "none") return terms.make(Op::Union, 1);
  if (name == "univ") return terms.universe();
  if (name == "iden") return terms.make(Op::Identity, 2, {terms.universe()});
  if (name == "Int") return terms.make(Op::Integers, 1);
  if (name == "seq/Int") return terms.make(Op::Indices, 1);
  return nullptr;
}

}  // namespace

Namespace::Namespace(const Module& module) {
  for (const Definition& definition : module.definitions) {
    definitions.emplace(definition.name, &definition);
  }
}

const Namespace* Namespace::library(std::string_view path) {
  if (path == "util/integer" || path == "util/sequniv") return &standardNames();
  if (path != "util/relation") return nullptr;
  static const Namespace kNames(relationLibrary());
  return &kNames;
}

std::vector<Resolver::Candidate> Resolver::candidates(std::string_view name,
                                                      const Namespace& from) {
  const std::string_view bare = unqualified(name);
  const std::string_view qualifier = unqualified(name.substr(0, name.rfind('/')));
  std::vector<Candidate> found;
  for (const auto& [alias, names] : visibleFrom(from)) {
    if (name.find('/') != std::string_view::npos && qualifier != unqualified(alias)) continue;
    const auto [first, last] = names->definitions.equal_range(bare);
    for (auto entry = first; entry != last; ++entry) found.push_back({entry->second, names});
  }
  return found;
}

const Term* Resolver::name(const Expression& name, Scope& scope, Terms& arguments) {
  for (auto local = scope.locals.rbegin(); local != scope.locals.rend(); ++local) {
    if (local->first == name.text) return local->second;
  }
  if (std::ranges::count(scope.implicitFields, name.text) > 0) {
    arguments.insert(arguments.begin(), scope.locals.front().second);
  }
  const std::vector<Candidate> defined = candidates(name.text, *scope.names);
  const Term* called = nullptr;
  const Terms given = arguments;
  for (const Candidate& candidate : defined) {
    // Alloy tells overloads apart by type, and cfgsmith by arity. Never guess between two.
    const bool inLibrary = candidate.where == &standardNames();
    if (called != nullptr && (inLibrary || candidate.where != defined.front().where)) break;
    Terms left = given;
    const Term* term = call(candidate, left);
    if (term == nullptr) continue;
    if (called != nullptr) unsupported(name.place, "overloading " + name.text + " by type alone");
    called = term;
    arguments = left;
  }
  if (called != nullptr) return called;
  if (!defined.empty())
    fail(name.place, "the arguments do not fit the parameters of {}", name.text);
  if (const Term* term = builtIn(name.text, name.place, arguments)) return term;
  unknown(name, scope);
}

const Term* Resolver::builtIn(std::string_view name, const Place& place, Terms& arguments) {
  if (const Term* term = primitive(name, place, arguments, terms)) return term;
  // A file reaches past its own definitions with a qualifier, so that it can compare the two.
  const auto rules =
      name.starts_with("cfgsmith/") && !builtInRules_ ? RuleSet::model() : builtInRules_;
  name = unqualified(name);
  const auto words = rules ? vocabulary() : vocabulary().first(kSignatureWords);
  if (const auto word = std::ranges::find(words, name, &Word::name); word != words.end()) {
    const Terms sets = takeArguments(word->parameters, name, place, arguments);
    for (const Term* set : sets) terms.set(set, place);
    return terms.word(static_cast<std::size_t>(word - words.begin()), sets);
  }
  if (!rules) return nullptr;
  const PredicateSet named = rules->meaningOf(name);
  Terms conjuncts;
  for (PredicateId id = 0; id < named.size(); ++id) {
    if (named[id])
      conjuncts.push_back(terms.make(Op::Predicate, 0, {}, static_cast<std::int64_t>(id)));
  }
  return conjuncts.empty() ? nullptr : terms.make(Op::And, 0, conjuncts);
}

void Resolver::unknown(const Expression& name, const Scope& scope) const {
  if (isTemporal(name.text) || name.text.ends_with('\'') || name.text == "String") {
    unsupported(name.place, fmt::format("'{}'", name.text));
  }
  std::vector<std::string_view> known;
  if (builtInRules_) {
    known = namesOf(builtInRules_->named());
    known.emplace_back("Valid");
  }
  for (const Word& word : vocabulary()) known.push_back(word.name);
  for (const auto& local : scope.locals) known.emplace_back(local.first);
  for (const auto& visible : visibleFrom(*scope.names)) {
    for (const auto& definition : visible.second->definitions) known.emplace_back(definition.first);
  }
  std::erase(known, name.text);
  fail(name.place, "unknown name '{:.80}'{}", name.text, suggestion(name.text, known));
}

}  // namespace cfgsmith::alloy
