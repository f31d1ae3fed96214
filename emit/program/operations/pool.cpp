// Draws a function's variables: their types, homes and first values, and which of them are results.
#include <fmt/core.h>

#include "emit/program/operations/operations.hpp"

namespace cfgsmith::operations {
namespace {

// Most functions keep to one kind of integer, and so need few casts.
ValueType drawInteger(Composer& composer) {
  const bool prefersSigned =
      composer.streamFor(composer.keyInFunction(Feature::Int64, ~0U)).oneIn(2);
  return prefersSigned != composer.random.oneIn(8) ? kInt : kUint;
}

ValueType drawNumber(Composer& composer) {
  const ValueType integer = drawInteger(composer);
  return composer.tries(Feature::Floats, 2) ? kFloat : integer;
}

template <Form Of, std::uint8_t... Sizes>
ValueType drawComposite(Composer& composer) {
  return {drawNumber(composer).scalar, Of, composer.random.pick(std::array{Sizes...})};
}

template <const ValueType& Type>
ValueType always(Composer&) {
  return Type;
}

// The variables that one feature brings.
struct Family {
  Feature feature;
  std::string_view stem;
  std::uint32_t fewest;
  std::uint32_t most;
  ValueType (*drawType)(Composer&);
};

constexpr auto kFamilies = std::to_array<Family>({
    {Feature::PrivateVariables, "global", 1, 2, drawNumber},
    {Feature::SparseVariables, "v", 3, 10, drawInteger},
    {Feature::ManyVariables, "w", 20, 48, drawNumber},
    {Feature::Booleans, "flag", 1, 3, always<kBool>},
    {Feature::Floats, "real", 1, 2, always<kFloat>},
    {Feature::Vectors, "vec", 1, 2, drawComposite<Form::Vector, 2, 3, 4>},
    {Feature::Structs, "record", 1, 1, always<kStruct>},
    {Feature::Arrays, "array", 1, 2, drawComposite<Form::Array, 2, 3, 4, 8>},
    {Feature::Int16, "narrow", 1, 2, always<kShort>},
    {Feature::Int64, "wide", 1, 2, always<kLong>},
    {Feature::PointerPhis, "pointer", 1, 2, always<kPointer>},
    {Feature::RegularLoops, "table", 1, 3, drawComposite<Form::Array, 8>},
    {Feature::Decorations, "medium", 1, 2, drawNumber},
});

void addToPool(Composer& composer, VariableId id, std::uint32_t key, bool mayStandAlone = false,
               bool isRare = false) {
  const std::uint32_t activity = composer.random.pick(std::array{8U, 15U, 15U, 30U});
  // A few variables feed the rest. Were all read all over, none would be dead anywhere.
  const bool isOperand = composer.random.oneIn(2) || !mayStandAlone;
  const bool isResult = !composer.random.oneIn(4) || isRare || !isOperand;
  composer.pool.push_back({id, key, isRare ? 3 : activity, isResult, isOperand});
}

ValueId drawStart(Composer& composer, const TestVariable& variable, bool fromInput) {
  const ValueType type = variable.type;
  if (type == kPointer) return drawPointer(composer);
  if (variable.relaxed) return numeral(composer, type, composer.random.below(8));
  if (!fromInput || type.isComposite())
    return composer.random.oneIn(3) ? constant(composer, type, 0) : drawLiteral(composer, type);
  const ValueId bits = compute(composer, spv::OpShiftRightLogical, kUint,
                               {inputWord(composer), number(composer, composer.random.below(28))});
  return converted(composer, composer.random.oneIn(2) ? masked(composer, bits, 7) : bits, type);
}

void addMember(Composer& composer, const Family& family, std::uint32_t ordinal, std::uint32_t key) {
  const Feature feature = family.feature;
  TestVariable variable{fmt::format("{}{}", family.stem, ordinal), family.drawType(composer),
                        drawHome(composer), feature == Feature::Decorations};
  if (feature == Feature::PrivateVariables) variable.home = Home::Private;
  if (feature == Feature::PointerPhis) variable.home = Home::MinimalPhis;
  // Only an array in memory can have a dynamic index.
  if ((feature == Feature::Arrays && ordinal == 0) || feature == Feature::RegularLoops)
    variable.home = Home::Local;
  const bool isOneOfMany = feature == Feature::ManyVariables;
  const bool fromInput = composer.random.oneIn(2) || isOneOfMany;
  ValueId first = drawStart(composer, variable, fromInput);

  // Leaving out a value that nothing reads changes no path, so the rest must be drawn as before.
  const auto id = static_cast<VariableId>(composer.program.variables.size());
  const std::vector<bool>& unread = composer.program.startIsUnread;
  const bool storesUndef = composer.random.oneIn(2) || variable.isInPhis();
  const bool mayInitialise = composer.random.percent(75) && composer.has(Feature::Initialisers) &&
                             !variable.isInPhis() &&
                             composer.program.operations[first].kind->role == Role::Constant;
  const bool isUndefined = id < unread.size() && unread[id] && variable.type != kPointer;
  if (isUndefined) first = storesUndef ? undefined(composer, variable.type) : kNoValue;
  if (mayInitialise) composer.use(Feature::Initialisers);
  const bool initialises = mayInitialise && !isUndefined;
  addVariable(composer, std::move(variable), initialises ? first : kNoValue);
  if (!initialises && first != kNoValue) start(composer, id, first);
  addToPool(composer, id, key, ordinal > 0, isOneOfMany);
  composer.use(feature);
}

// A variable that operations rely on, so that no recipe omits it.
VariableId addFixture(Composer& composer, Feature feature, TestVariable variable) {
  const std::uint32_t key =
      composer.keyInFunction(feature, static_cast<std::uint32_t>(variable.home));
  composer.random = composer.streamFor(key);
  const VariableId id = addVariable(composer, std::move(variable));
  addToPool(composer, id, key);
  composer.use(feature);
  return id;
}

void addFixtures(Composer& composer) {
  Function& function = composer.function();
  if (composer.has(Feature::StageOutputs) && composer.functionIndex == 0) {
    const VariableId id =
        addFixture(composer, Feature::StageOutputs, {"colour", kUint, Home::Output});
    composer.pool.back().isResult = false;
    write(composer, id, inputWord(composer));
  }
  if (composer.has(Feature::OutParameters)) {
    if (std::ranges::any_of(function.plans, [](auto& plan) { return !plan.callees.empty(); })) {
      const VariableId id =
          addFixture(composer, Feature::OutParameters, {std::string(kPassed), kUint});
      write(composer, id, number(composer, 1));
    }
    if (composer.functionIndex > 0) {
      function.outParameter =
          addFixture(composer, Feature::OutParameters,
                     {"received", kUint, Home::Parameter, false, 0, parameter(composer, 3)});
      composer.pool.back().isResult = false;
    }
  }
  const std::uint32_t key = composer.keyInFunction(Feature::Undef, 0);
  if (!composer.has(Feature::Undef) || !composer.begin(key)) return;
  const Home home = drawHome(composer);
  const VariableId maybe = addVariable(composer, {std::string(kMaybe), kUint, home});
  if (composer.random.oneIn(2) || home != Home::Local)
    write(composer, maybe, undefined(composer, kUint));
  const VariableId isSet = addVariable(composer, {std::string(kIsSet), kBool, home});
  write(composer, isSet, constant(composer, kBool, 0));
}

}  // namespace

Home drawHome(Composer& composer) {
  const bool mixes = composer.streamFor(composer.keyInFunction(Feature::MinimalPhis, 0)).oneIn(3);
  if ((composer.random.oneIn(2) && mixes) || !composer.has(Feature::MinimalPhis))
    return Home::Local;
  composer.use(Feature::MinimalPhis);
  return Home::MinimalPhis;
}

void drawVariables(Composer& composer) {
  for (const Family& family : kFamilies) {
    if (!composer.has(family.feature) ||
        (family.feature == Feature::PrivateVariables && composer.functionIndex > 0))
      continue;
    const std::uint32_t count = composer.streamFor(composer.keyInFunction(family.feature, ~1U))
                                    .between(family.fewest, family.most);
    for (std::uint32_t ordinal = 0; ordinal < (composer.recipe.isLean ? (count + 1) / 2 : count);
         ++ordinal) {
      const std::uint32_t key = composer.keyInFunction(family.feature, ordinal);
      if (composer.begin(key)) addMember(composer, family, ordinal, key);
    }
  }
  addFixtures(composer);
}

void storeResults(Composer& composer) {
  const std::uint32_t index = composer.functionIndex;
  // A real shader may have hundreds of functions, so the later ones share their cells.
  constexpr std::uint32_t kFunctionsWithOwnCells = 4;
  const std::string owner = index == 0                       ? ""
                            : index < kFunctionsWithOwnCells ? fmt::format("f{}.", index)
                                                             : "a later function's ";
  const auto storeAs = [&](const std::string& name, ValueId word) {
    if (composer.program.isHashed()) return composer.shown.push_back(word);
    store(composer, cellPointer(composer, composer.cellsNamed(owner + name)), word);
  };
  for (const PoolVariable& entry : composer.pool) {
    const TestVariable& variable = composer.variable(entry);
    if (entry.isResult && variable.function == index && variable.type != kPointer &&
        composer.begin(composer.keyInBlock(~entry.key)))
      storeAs(variable.name, digest(composer, read(composer, entry.id)));
  }
  if (index == 0 && composer.has(Feature::Images) && composer.begin(composer.keyInBlock(~0U)))
    storeAs("image", imageDigest(composer));
}

std::optional<VariableId> variableNamed(const Composer& composer, std::string_view name) {
  const std::vector<TestVariable>& variables = composer.program.variables;
  for (auto id = static_cast<VariableId>(variables.size());
       id > 0 && variables[id - 1].function == composer.functionIndex; --id) {
    if (variables[id - 1].name == name) return id - 1;
  }
  return std::nullopt;
}

}  // namespace cfgsmith::operations
