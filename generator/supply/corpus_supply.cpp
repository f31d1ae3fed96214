#include "generator/supply/graph_supply.hpp"
#include "generator/supply/variation.hpp"

namespace cfgsmith {
namespace {

// The tests whose candidates are all unedited. By priority alone, edits would always win.
constexpr std::uint32_t kUneditedPercent = 60;

class CorpusSupply : public GraphSupply {
 public:
  CorpusSupply(std::vector<std::vector<Graph>> shaders, std::optional<Constraint> constraint)
      : constraint_(std::move(constraint)),
        valid_(constraint_ ? forCompilers(*constraint_) : forCompilers()) {
    for (std::size_t place = 0; place < shaders.size(); ++place) {
      if (allows(shaders[place][0])) given_.push_back({std::move(shaders[place]), place});
    }
  }

  Stock stock(const CaseRange& cases, const Deadline& /*deadline*/,
              const std::function<void()>& /*whileWaiting*/) override {
    return given_.empty() ? Stock{0, "the corpus has no such graph"} : Stock{cases.count};
  }

  bool isFixed(std::uint64_t index) const override { return index < given_.size(); }

  Offer offer(std::uint64_t index, Audience audience, Random& random) const override {
    if (isFixed(index)) return Offer::only(given_[index]);
    if (audience == Audience::Validators)
      return {[&] { return Candidate{{forValidators(random)}}; }};
    return {[&, isEdited = !random.percent(kUneditedPercent)] {
      Candidate candidate = random.pick(given_);
      if (isEdited) varyForCompilers(random.pick(candidate.functions), valid_, random);
      return candidate;
    }};
  }

 private:
  [[nodiscard]] bool allows(const Graph& graph) const {
    return !constraint_ || constraint_->satisfiedBy(graph);
  }

  Graph forValidators(Random& random) const {
    constexpr int kMostTries = 16;
    const Graph& given = random.pick(given_).functions[0];
    for (int tries = 0; tries < kMostTries; ++tries) {
      Graph varied = varyForValidators(given, valid_, random);
      if (allows(varied)) return varied;
    }
    return given;
  }

  std::optional<Constraint> constraint_;
  Constraint valid_;
  std::vector<Candidate> given_;
};

}  // namespace

std::unique_ptr<GraphSupply> corpusGraphs(std::vector<std::vector<Graph>> shaders,
                                          std::optional<Constraint> constraint) {
  return std::make_unique<CorpusSupply>(std::move(shaders), std::move(constraint));
}

}  // namespace cfgsmith
