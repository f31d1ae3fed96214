#include "alloy/expression_parser.hpp"

namespace cfgsmith::alloy {
namespace {

class ModuleParser {
 public:
  ModuleParser(std::string_view text, const std::string& source) : tokens_(text, source) {}

  Module parse() {
    while (!tokens_.at(Token::Type::End)) paragraph();
    return std::move(module_);
  }

 private:
  void paragraph() {
    tokens_.accept("private");
    if (tokens_.accept("enum")) return enumeration();
    if (tokens_.accept("module")) return header();
    if (tokens_.at("open")) return opening();
    if (tokens_.atAny({"abstract", "one", "lone", "some", "sig"})) return signature();
    if (tokens_.atAny({"pred", "fun"})) return function();
    if (tokens_.accept("let")) return macro();
    if (tokens_.atAny({"fact", "assert"})) return factOrAssertion();
    if (tokens_.atAny({"run", "check"}) || (tokens_.at(Token::Type::Name) && tokens_.at(":", 1))) {
      return command();
    }
    tokens_.unexpected("a signature, fact, predicate, function, assertion or command");
  }

  std::string optionalName() { return tokens_.at(Token::Type::Name) ? tokens_.take() : ""; }

  template <class Item>
  void listUntil(std::string_view closing, Item item) {
    do {
      item();
    } while (tokens_.accept(","));
    tokens_.expect(closing);
  }

  void header() {
    module_.name = tokens_.name();
    if (!tokens_.accept("[")) return;
    listUntil("]", [&] {
      const bool exact = tokens_.accept("exactly");
      module_.parameters.push_back({tokens_.name(), exact});
    });
  }

  void opening() {
    const Place place = tokens_.place();
    tokens_.take();
    Import opened{tokens_.name(), {}, place};
    if (tokens_.accept("[")) listUntil("]", [&] { opened.arguments.push_back(tokens_.name()); });
    opened.alias = tokens_.accept("as") ? tokens_.name() : opened.path;
    module_.imports.push_back(std::move(opened));
  }

  void add(Signature signature) {
    if (module_.signatures.size() == kMaxDepth) fail(signature.place, "too many signatures");
    module_.signatures.push_back(std::move(signature));
  }

  void enumeration() {
    const Place place = tokens_.place();
    const std::string name = tokens_.name();
    add({.name = name, .place = place, .isAbstract = true, .isEnum = true});
    module_.imports.push_back({"util/ordering", name, place, {name}});
    tokens_.expect("{");
    listUntil("}", [&] {
      const Place member = tokens_.place();
      add({.name = tokens_.name(), .place = member, .multiplicity = "one", .parents = {name}});
    });
  }

  void signature() {
    Signature result;
    while (!tokens_.accept("sig")) {
      if (tokens_.accept("abstract")) {
        result.isAbstract = true;
      } else if (tokens_.atAny({"one", "lone", "some"})) {
        result.multiplicity = tokens_.take();
      } else if (!tokens_.accept("private")) {
        tokens_.unexpected("'sig'");
      }
    }
    std::vector<std::pair<Place, std::string>> names;
    do {
      const Place place = tokens_.place();
      names.emplace_back(place, tokens_.name());
    } while (tokens_.accept(","));
    if (tokens_.atAny({"extends", "in", "="})) {
      result.equalsParents = tokens_.at("=");
      result.isSubset = tokens_.take() != "extends";
      do {
        result.parents.push_back(tokens_.name());
      } while (result.isSubset && tokens_.accept("+"));
    }
    tokens_.expect("{");
    tokens_.accept(",");
    if (!tokens_.at("}")) result.fields = expressions_.declarations();
    tokens_.expect("}");
    if (tokens_.at("{")) result.fact = expressions_.block();
    for (const auto& [place, name] : names) {
      std::tie(result.place, result.name) = std::tie(place, name);
      add(result);
    }
  }

  void function() {
    const bool isFunction = tokens_.take() == "fun";
    Definition result{isFunction ? Paragraph::Function : Paragraph::Predicate, {}, tokens_.place()};
    result.name = tokens_.name();
    if (tokens_.accept(".")) {
      result.parameters.push_back({{"this"}, false, {}, {Form::Name, result.name, result.place}});
      result.name = tokens_.name();
    }
    if (tokens_.atAny({"[", "("})) {
      const std::string_view closing = tokens_.take() == "[" ? "]" : ")";
      if (!tokens_.at(closing)) {
        std::ranges::move(expressions_.declarations(), std::back_inserter(result.parameters));
      }
      tokens_.expect(closing);
    }
    if (isFunction) {
      // Alloy does not hold a function to its declared result.
      Declaration ignored;
      tokens_.expect(":");
      expressions_.bound(ignored);
    }
    result.body = expressions_.block();
    module_.definitions.push_back(std::move(result));
  }

  void macro() {
    Definition result{Paragraph::Macro, {}, tokens_.place()};
    result.name = tokens_.name();
    if (tokens_.atAny({"[", "("})) {
      const std::string_view closing = tokens_.take() == "[" ? "]" : ")";
      while (!tokens_.accept(closing)) {
        if (!result.parameters.empty()) tokens_.expect(",");
        result.parameters.push_back({{tokens_.name()}});
      }
    }
    result.body = tokens_.accept("=") ? expressions_.expression() : expressions_.block();
    module_.definitions.push_back(std::move(result));
  }

  void factOrAssertion() {
    const Place place = tokens_.place();
    const bool isFact = tokens_.take() == "fact";
    std::string name = optionalName();
    if (isFact) return module_.facts.push_back(expressions_.block());
    module_.definitions.push_back(
        {Paragraph::Assertion, std::move(name), place, {}, expressions_.block()});
  }

  void command() {
    Command result{{}, tokens_.place()};
    result.name = optionalName();
    tokens_.accept(":");
    if (!tokens_.atAny({"run", "check"})) tokens_.unexpected("'run' or 'check'");
    const std::string keyword = tokens_.take();
    result.isCheck = keyword == "check";
    result.target = optionalName();
    if (result.target.empty() || tokens_.at("{")) result.body = expressions_.block();
    if (result.name.empty()) result.name = result.target;
    if (result.name.empty()) {
      result.name = fmt::format("{}${}", keyword, module_.commands.size() + 1);
    }
    if (tokens_.accept("for")) {
      do {
        result.scopes.push_back(scope());
      } while (tokens_.accept(result.scopes.back().name.empty() ? "but" : ","));
    }
    if (tokens_.accept("expect")) result.expectsInstance = tokens_.number() > 0;
    module_.commands.push_back(std::move(result));
  }

  Scope scope() {
    Scope result{{}, tokens_.place()};
    result.exact = tokens_.accept("exactly");
    result.size = tokens_.number();
    // A name before a colon is the label of the next command.
    if (tokens_.at("seq") || (tokens_.at(Token::Type::Name) && !tokens_.at(":", 1))) {
      result.name = tokens_.take();
    }
    if (result.exact && result.name.empty()) tokens_.unexpected("a signature's name");
    return result;
  }

  Tokens tokens_;
  ExpressionParser expressions_{tokens_};
  Module module_;
};

}  // namespace

Module parseModule(std::string_view text, const std::string& source) {
  return ModuleParser(text, source).parse();
}

}  // namespace cfgsmith::alloy
