#include "alloy/instance_xml.hpp"

#include <absl/strings/numbers.h>

#include <bit>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "model/traversal.hpp"
#include "support/error.hpp"

namespace cfgsmith::alloy {
namespace {

class InstanceReader {
 public:
  explicit InstanceReader(pugi::xml_node instance) : instance_(instance) {}

  Graph read() {
    numberBlocks();
    for (const std::string& atom : atoms("LoopHeader")) graph_[block(atom)].kind = Kind::Loop;
    for (const std::string& atom : atoms("SelectionHeader"))
      graph_[block(atom)].kind = Kind::Selection;
    for (const std::string& atom : atoms("SwitchBlock")) graph_[block(atom)].kind = Kind::Switch;
    const auto entries = atoms("EntryBlock");
    if (entries.size() != 1) throw InputError("EntryBlock must hold exactly one atom");
    graph_.entry = block(entries[0]);
    for (const auto& pair : tuples("merge", 2)) graph_[block(pair[0])].merge = block(pair[1]);
    for (const auto& pair : tuples("continue", 2)) {
      graph_[block(pair[0])].continueTarget = block(pair[1]);
    }
    readBranches();
    for (const auto& [atom, id] : ids_) {
      if (graph_[id].isHeader() != (graph_[id].merge != kNoBlock) ||
          (graph_[id].kind == Kind::Loop) != (graph_[id].continueTarget != kNoBlock)) {
        throw InputError("the merge and continue tuples of {} do not fit its signature", atom);
      }
    }
    requireWellFormed(graph_);
    return graph_;
  }

 private:
  // Labels may carry the path of an opened module.
  pugi::xml_node child(const char* tag, std::string_view name) const {
    for (const pugi::xml_node node : instance_.children(tag)) {
      const std::string_view label = node.attribute("label").value();
      if (label.substr(label.rfind('/') + 1) == name) return node;
    }
    throw InputError("the instance has no {} named {}", tag, name);
  }

  static std::vector<std::string> atomsOf(pugi::xml_node parent) {
    std::vector<std::string> labels;
    for (const pugi::xml_node atom : parent.children("atom")) {
      labels.emplace_back(atom.attribute("label").value());
    }
    return labels;
  }
  [[nodiscard]] std::vector<std::string> atoms(std::string_view signature) const {
    return atomsOf(child("sig", signature));
  }

  [[nodiscard]] std::vector<std::vector<std::string>> tuples(std::string_view field,
                                                             std::size_t arity) const {
    std::vector<std::vector<std::string>> rows;
    for (const pugi::xml_node tuple : child("field", field).children("tuple")) {
      if (rows.emplace_back(atomsOf(tuple)).size() != arity) {
        throw InputError("a tuple of {} does not have {} atoms", field, arity);
      }
    }
    return rows;
  }

  // In order of signature, unless the atoms' own numbers are all different.
  void numberBlocks() {
    std::vector<std::string> labels;
    for (const char* signature : {"Block", "HeaderBlock", "LoopHeader", "SelectionHeader"}) {
      std::ranges::move(atoms(signature), std::back_inserter(labels));
    }
    std::map<BlockId, std::string> byNumber;
    for (const std::string& label : labels) {
      BlockId number = 0;
      if (absl::SimpleAtoi(label.substr(label.rfind('$') + 1), &number)) byNumber[number] = label;
    }
    if (byNumber.size() == labels.size()) {
      std::ranges::transform(byNumber, labels.begin(),
                             [](const auto& entry) { return entry.second; });
    }
    for (const std::string& label : labels) ids_.emplace(label, static_cast<BlockId>(ids_.size()));
    graph_.blocks.resize(ids_.size());
  }

  [[nodiscard]] BlockId block(const std::string& atom) const {
    const auto found = ids_.find(atom);
    if (found == ids_.end()) throw InputError("the atom '{:.60}' is not a block", atom);
    return found->second;
  }

  void readBranches() {
    std::set<std::tuple<BlockId, std::size_t, BlockId, std::string>> edges;
    for (const auto& triple : tuples("branch", 3)) {
      std::size_t index = 0;
      if (!absl::SimpleAtoi(triple[1], &index)) {
        throw InputError("'{:.60}' is not an index into branch", triple[1]);
      }
      edges.emplace(block(triple[0]), index, block(triple[2]), triple[0]);
    }
    for (const auto& [from, index, to, atom] : edges) {
      if (index != graph_[from].succ.size()) throw InputError("{}.branch is not a sequence", atom);
      graph_[from].succ.push_back(to);
    }
  }

  pugi::xml_node instance_;
  std::map<std::string, BlockId> ids_;
  Graph graph_;
};

class InstanceWriter {
 public:
  explicit InstanceWriter(const Graph& graph) : graph_(graph) {}

  std::string write() {
    pugi::xml_node root = document_.append_child("alloy");
    root.append_attribute("builddate") = "unknown";
    instance_ = root.append_child("instance");
    writeScope();
    writeSignatures();
    writeFields();
    std::ostringstream text;
    document_.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
    return text.str();
  }

 private:
  enum Id : std::uint8_t {
    kIndex,
    kInt,
    kUniverse,
    kString,
    kBlock,
    kHeader,
    kLoop,
    kSelection,
    kOthers
  };

  void writeScope() {
    std::size_t longest = 4;
    for (const Block& block : graph_.blocks) longest = std::max(longest, block.succ.size());
    const int bitWidth = static_cast<int>(std::bit_width(longest)) + 1;
    instance_.append_attribute("bitwidth") = bitWidth;
    instance_.append_attribute("maxseq") = longest;
    instance_.append_attribute("command") =
        fmt::format("Run run$1 for exactly {} Block", graph_.size()).c_str();
    instance_.append_attribute("filename") = "";
    // Alloy* takes the integers from here.
    pugi::xml_node scope = instance_.append_child("intscope");
    scope.append_attribute("bitwidth") = bitWidth;
    pugi::xml_node range = scope.append_child("atoms");
    range.append_attribute("kind") = "AtomRange";
    const int half = 1 << (bitWidth - 1);
    for (const auto& [name, value] : {std::pair{"start", -half}, {"end", half - 1}, {"inc", 1}}) {
      range.append_child(name).append_attribute("val") = value;
    }
  }

  pugi::xml_node declare(const char* tag, const char* label, int id, int parent) {
    pugi::xml_node node = instance_.append_child(tag);
    node.append_attribute("label") = label;
    node.append_attribute("ID") = id;
    if (parent >= 0) node.append_attribute("parentID") = parent;
    if (id < kBlock) node.append_attribute("builtin") = "yes";
    return node;
  }

  void addAtom(pugi::xml_node parent, BlockId block) const {
    const Kind kind = graph_[block].kind;
    const char* signature = kind == Kind::Plain  ? "Block"
                            : kind == Kind::Loop ? "LoopHeader"
                                                 : "SelectionHeader";
    parent.append_child("atom").append_attribute("label") =
        fmt::format("{}${}", signature, block).c_str();
  }

  static void addTypes(pugi::xml_node parent, std::initializer_list<int> ids) {
    for (const int id : ids) parent.append_child("type").append_attribute("ID") = id;
  }

  void writeSignatures() {
    declare("sig", "seq/Int", kIndex, kInt);
    declare("sig", "Int", kInt, kUniverse);
    declare("sig", "String", kString, kUniverse);
    declare("sig", "univ", kUniverse, -1);
    const pugi::xml_node plain = declare("sig", "this/Block", kBlock, kUniverse);
    declare("sig", "this/HeaderBlock", kHeader, kBlock);
    const pugi::xml_node loops = declare("sig", "this/LoopHeader", kLoop, kHeader);
    const pugi::xml_node selections = declare("sig", "this/SelectionHeader", kSelection, kHeader);
    const pugi::xml_node reachable =
        declare("sig", "this/StructurallyReachableBlock", nextId_++, -1);
    pugi::xml_node entry = declare("sig", "this/EntryBlock", nextId_++, -1);
    const pugi::xml_node switches = declare("sig", "this/SwitchBlock", nextId_++, -1);
    entry.append_attribute("one") = "yes";
    addAtom(entry, graph_.entry);
    for (const BlockId block : structuralOrder(graph_)) addAtom(reachable, block);
    for (BlockId block = 0; block < graph_.size(); ++block) {
      const Kind kind = graph_[block].kind;
      addAtom(kind == Kind::Plain ? plain : kind == Kind::Loop ? loops : selections, block);
      if (kind == Kind::Switch) addAtom(switches, block);
    }
    addTypes(reachable, {kBlock});
    addTypes(entry, {kBlock});
    addTypes(switches, {kSelection});
  }

  void writeFields() {
    pugi::xml_node branch = declare("field", "branch", nextId_++, kBlock);
    pugi::xml_node merge = declare("field", "merge", nextId_++, kHeader);
    pugi::xml_node continues = declare("field", "continue", nextId_++, kLoop);
    for (BlockId from = 0; from < graph_.size(); ++from) {
      const auto addTuple = [&](pugi::xml_node field, std::optional<std::size_t> index,
                                BlockId to) {
        pugi::xml_node tuple = field.append_child("tuple");
        addAtom(tuple, from);
        if (index) tuple.append_child("atom").append_attribute("label") = *index;
        addAtom(tuple, to);
      };
      const Block& block = graph_[from];
      for (std::size_t i = 0; i < block.succ.size(); ++i) addTuple(branch, i, block.succ[i]);
      if (block.isHeader()) addTuple(merge, {}, block.merge);
      if (block.kind == Kind::Loop) addTuple(continues, {}, block.continueTarget);
    }
    addTypes(branch.append_child("types"), {kBlock, kIndex, kBlock});
    addTypes(merge.append_child("types"), {kHeader, kBlock});
    addTypes(continues.append_child("types"), {kLoop, kBlock});
  }

  const Graph& graph_;
  pugi::xml_document document_;
  pugi::xml_node instance_;
  int nextId_ = kOthers;
};

}  // namespace

Graph graphFromXml(std::string_view xml, const std::string& source) {
  // Each takes up to 128 bytes once it is parsed. A loop header has 32.
  constexpr std::ptrdiff_t kMostMarks = 50 * std::ptrdiff_t{kMaxBlocks};
  if (std::ranges::count_if(xml, [](char letter) { return letter == '<' || letter == '='; }) >
      kMostMarks)
    throw InputError("{}: more than the limit of {} tags and attributes", source, kMostMarks);
  pugi::xml_document document;
  if (const auto result = document.load_buffer(xml.data(), xml.size()); !result) {
    if (result.status == pugi::status_out_of_memory)
      throw InputError("{}: not enough memory to read it", source);
    const auto lines =
        std::ranges::count(xml.substr(0, static_cast<std::size_t>(result.offset)), '\n');
    throw InputError("{}:{}: not valid XML: {}", source, lines + 1, result.description());
  }
  const pugi::xml_node instance = document.child("alloy").child("instance");
  if (instance.empty()) throw InputError("{}: no <instance> inside <alloy>", source);
  try {
    return InstanceReader(instance).read();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source, error.what());
  }
}

std::string toXml(const Graph& graph) { return InstanceWriter(graph).write(); }

}  // namespace cfgsmith::alloy
