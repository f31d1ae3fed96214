// All that there is to say of a finding, before it is laid out as README.txt or as Markdown.
#pragma once

#include "corpus/finding.hpp"

namespace cfgsmith {

struct Passage {
  enum class Form : std::uint8_t { Items, Verbatim, Commands };

  std::string title;
  Form form = Form::Items;
  std::vector<std::string> lines;  // None is empty.
};

struct Account {
  std::string headline;
  std::string meaning;  // Of its kind of fault, as a sentence.
  std::vector<Passage> passages;

  static Account of(const Finding& finding);
};

// Who else is or may be at fault; empty if nobody.
std::string blameOf(const Finding& finding);
Passage factsOfTest(const Finding& finding);
// What each file of the folder is.
Passage filesOfFinding(const Finding& finding);

}  // namespace cfgsmith
