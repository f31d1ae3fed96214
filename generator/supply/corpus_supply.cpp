#include "generator/supply/graph_supply.hpp"
#include "generator/supply/variation.hpp"

namespace cfgsmith {
namespace {

// The tests whose candidates are all unedited. By priority alone, edits would always win.
constexpr std::uint32_t kUneditedPercent = 60;

class CorpusSupply : public GraphSupply {
 public:
  explicit CorpusSupply(std::vector<std::vector<Graph>> shaders) {
    for (std::vector<Graph>& functions : shaders)
      given_.push_back({std::move(functions), given_.size()});
  }

  Offer offer(std::uint64_t index, Audience audience, Random& random) const override {
    if (index < given_.size()) return Offer::only(given_[index]);
    if (audience == Audience::Validators)
      return {[&] { return Candidate{{forValidators(random)}}; }};
    return {[&, isEdited = !random.percent(kUneditedPercent)] {
      Candidate candidate = random.pick(given_);
      if (isEdited) varyForCompilers(random.pick(candidate.functions), valid_, random);
      return candidate;
    }};
  }

 private:
  Graph forValidators(Random& random) const {
    return varyForValidators(random.pick(given_).functions[0], valid_, random);
  }

  std::vector<Candidate> given_;
  Constraint valid_ = forCompilers();
};

}  // namespace

std::unique_ptr<GraphSupply> corpusGraphs(std::vector<std::vector<Graph>> shaders) {
  return std::make_unique<CorpusSupply>(std::move(shaders));
}

}  // namespace cfgsmith
