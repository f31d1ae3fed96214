// What a name means: a local, then a definition, then something built in.
#include <algorithm>
#include <ranges>

#include "alloy/library.hpp"
#include "alloy/resolver.hpp"
#include "alloy/types.hpp"
#include "alloy/world.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::alloy {
namespace {

const Namespace& standardNames() {
  static const Namespace kNames(standardLibrary());
  return kNames;
}

struct Visible {
  std::string_view alias;
  const Namespace* names;
  unsigned distance;
};

// A namespace and all that it opens, nearest first.
std::vector<Visible> visibleFrom(const Namespace& from) {
  std::vector<Visible> visible{{"this", &from, 0}};
  for (std::size_t next = 0; next < visible.size(); ++next) {
    for (const auto& [alias, opened] : visible[next].names->opened) {
      const Visible seen{alias, opened, visible[next].distance + 1};
      const auto same = [&](const Visible& other) {
        return other.names == seen.names && other.alias == seen.alias;
      };
      if (std::ranges::none_of(visible, same)) visible.push_back(seen);
    }
  }
  for (const char* alias : {"seq", "integer"}) visible.push_back({alias, &standardNames(), ~0U});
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
  for (const auto& [alias, names, distance] : visibleFrom(from)) {
    if (name.find('/') != std::string_view::npos && qualifier != unqualified(alias)) continue;
    if (std::ranges::count(found, names, &Candidate::where) > 0) continue;
    for (auto [entry, end] = names->relations.equal_range(bare); entry != end; ++entry) {
      found.push_back({nullptr, names, distance, entry->second});
    }
    for (auto [entry, end] = names->definitions.equal_range(bare); entry != end; ++entry) {
      found.push_back({entry->second, names, distance});
    }
  }
  return found;
}

const Term* Resolver::name(const Expression& name, Scope& scope, Terms arguments) {
  for (auto& local : std::views::reverse(scope.locals)) {
    if (local.first == name.text) return joined(local.second, arguments, name.place);
  }
  if (const auto parameter = scope.names->parameters.find(name.text);
      parameter != scope.names->parameters.end()) {
    return joined(parameter->second, arguments, name.place);
  }
  if (std::ranges::count(scope.implicitFields, name.text) > 0) {
    arguments.insert(arguments.begin(), scope.locals.front().second);
  }
  std::vector<Candidate> defined = candidates(name.text, *scope.names);
  if (defined.empty()) {
    const Term* term = builtIn(name.text, name.place, arguments);
    if (term == nullptr) unknown(name, scope);
    return joined(term, arguments, name.place);
  }
  // A helper's field may be named like one of the model's.
  const auto fields = vocabulary().first(kSignatureWords);
  const auto field = std::ranges::find(fields, unqualified(name.text), &Word::name);
  if (field != fields.end()) {
    defined.insert(defined.begin(), {nullptr, nullptr, defined.front().distance,
                                     terms.word(static_cast<std::size_t>(field - fields.begin()))});
  }
  return bestMeaning(name, defined, arguments);
}

// Of the meanings whose types fit the arguments, the context may yet pick one. Failing that the
// nearest wins, and two equally near are an error.
const Term* Resolver::bestMeaning(const Expression& name, const std::vector<Candidate>& defined,
                                  const Terms& arguments) {
  std::map<unsigned, Terms> byDistance;
  for (const Candidate& candidate : defined) {
    if (const Term* term = meaning(candidate, arguments, true, name.place)) {
      byDistance[candidate.distance].push_back(defined.size() > 1 ? settled(terms, term) : term);
    }
  }
  if (byDistance.empty()) {
    for (const Candidate& candidate : defined) {
      if (const Term* term = meaning(candidate, arguments, false, name.place)) return term;
    }
    fail(name.place, "the arguments do not fit the parameters of {}", name.text);
  }
  const unsigned arity = byDistance.begin()->second.front()->arity;
  const auto overload = [&](Terms meanings, bool firstWins) {
    if (meanings.size() == 1) return meanings[0];
    const Term* term = terms.make({Op::Overload,
                                   arity,
                                   firstWins ? 1 : 0,
                                   meanings,
                                   {},
                                   std::make_shared<Origin>(Origin{name.text, name.place})});
    const auto fits = [&](const Term* other) { return other->arity == arity; };
    return std::ranges::all_of(meanings, fits) ? term : settled(terms, term);
  };
  Terms groups;
  for (auto& [distance, meanings] : byDistance) {
    if (!groups.empty()) {
      std::erase_if(meanings, [&](const Term* other) { return other->arity != arity; });
    }
    if (!meanings.empty()) groups.push_back(overload(meanings, false));
  }
  return overload(groups, true);
}

// Null if the arguments do not fit.
const Term* Resolver::meaning(const Candidate& candidate, Terms arguments, bool byType,
                              const Place& place) {
  const Term* term =
      candidate.definition != nullptr ? call(candidate, arguments, byType) : candidate.relation;
  if (term == nullptr) return nullptr;
  for (const Term* argument : arguments) {
    const unsigned columns = argument->arity + term->arity;
    if (byType && (!mayJoin(*argument, *term) || columns < 3)) return nullptr;
    term = joined(term, {argument}, place);
  }
  return term;
}

const Term* Resolver::builtIn(std::string_view name, const Place& place, Terms& arguments) {
  if (const Term* term = primitive(name, place, arguments, terms)) return term;
  // A file reaches past its own definitions with a qualifier, so that it can compare the two.
  const auto rules =
      name.starts_with("cfgsmith/") && !builtInRules_ ? RuleSet::model() : builtInRules_;
  name = unqualified(name);
  const auto words = rules ? vocabulary() : vocabulary().first(kSignatureWords);
  if (const auto word = std::ranges::find(words, name, &Word::name); word != words.end()) {
    Terms sets = takeArguments(word->parameters, name, place, arguments);
    for (const Term*& set : sets) set = narrowed(terms, terms.set(set, place), {kBlockSort});
    return terms.word(static_cast<std::size_t>(word - words.begin()), sets);
  }
  if (!rules) return nullptr;
  const PredicateSet named = rules->meaningOf(name);
  return named.none() ? nullptr : terms.conjunction(named);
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
    for (const auto& definition : visible.names->definitions) known.emplace_back(definition.first);
    for (const auto& relation : visible.names->relations) known.emplace_back(relation.first);
  }
  std::erase(known, name.text);
  fail(name.place, "unknown name '{:.80}'{}", name.text, suggestion(name.text, known));
}

}  // namespace cfgsmith::alloy
