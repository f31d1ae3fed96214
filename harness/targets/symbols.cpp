#include "harness/targets/symbols.hpp"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <mutex>

#include "support/process.hpp"

namespace cfgsmith {
namespace {

class SymbolFile {
 public:
  explicit SymbolFile(const std::filesystem::path& path) {
    // The standard search would ask a debuginfod server, and a crash must not wait for one.
    static const Dwfl_Callbacks kCallbacks{
        .find_debuginfo = std::getenv("DEBUGINFOD_URLS") == nullptr ? dwfl_standard_find_debuginfo
                                                                    : dwfl_build_id_find_debuginfo,
        .section_address = dwfl_offline_section_address};
    session_.reset(dwfl_begin(&kCallbacks));
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  [[nodiscard]] CodeName nameOf(const CodePlace& place) const {
    const std::optional<GElf_Addr> start = module_ ? addressOf(place.symbol) : std::nullopt;
    if (!start) return {};
    const GElf_Addr address = *start + place.offset;
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* const name =
        dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
    CodeName found;
    // In a stripped file, the nearest symbol may be that of another function.
    // Data that is never loaded, such as coverage records, has addresses that overlap the code's.
    if (name != nullptr && offset < symbol.st_size && GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
      found.function = functionNameOf(name);
    int number = 0;
    Dwfl_Line* const line = dwfl_module_getsrc(module_, address);
    if (const char* file = dwfl_lineinfo(line, nullptr, &number, nullptr, nullptr, nullptr))
      found.source = fmt::format("{}:{}", file, number);
    return found;
  }

 private:
  [[nodiscard]] std::optional<GElf_Addr> addressOf(const std::string& wanted) const {
    if (wanted.empty()) return 0;
    for (int index = dwfl_module_getsymtab(module_) - 1; index > 0; --index) {
      GElf_Sym symbol;
      GElf_Addr address = 0;
      const char* const name =
          dwfl_module_getsym_info(module_, index, &symbol, &address, nullptr, nullptr, nullptr);
      if (name != nullptr && name == wanted) return address;
    }
    return std::nullopt;
  }

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{nullptr, dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

// What is known of one build of a file.
struct KnownFile {
  std::filesystem::file_time_type written;
  std::map<CodePlace, CodeName> names;
};

}  // namespace

std::vector<CodeName> namesOfCode(const std::vector<CodePlace>& places) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, KnownFile> known;
  const std::scoped_lock lock(mutex);
  std::map<std::filesystem::path, SymbolFile> opened;
  std::vector<CodeName> names;
  for (const CodePlace& place : places) {
    const std::filesystem::path path = findProgram(place.file).value_or(place.file);
    std::error_code error;
    if (!is_regular_file(path, error)) {
      names.emplace_back();
      continue;
    }
    KnownFile& file = known[path];
    if (const auto written = last_write_time(path, error); written != file.written)
      file = {written};
    const auto [entry, isNew] = file.names.try_emplace(place);
    if (isNew) entry->second = opened.try_emplace(path, path).first->second.nameOf(place);
    names.push_back(entry->second);
  }
  return names;
}

std::string functionNameOf(const std::string& symbol) {
  static const RE2 kCopyOrVersion(
      R"(((\.(cold|isra|part|constprop|lto_priv|llvm|localalias))|@).*)", RE2::Latin1);
  static const RE2 kDetail(
      R"(\(anonymous namespace\)::|::h[0-9a-f]{16}$|\[abi:\w+\]| const\b| &+$)", RE2::Latin1);
  static const RE2 kBracketed(R"(<[^<>()]*>|\([^()]*\))", RE2::Latin1);
  std::string name = symbol;
  RE2::Replace(&name, kCopyOrVersion, "");
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  if (demangled) name = demangled.get();
  RE2::GlobalReplace(&name, kDetail, "");
  for (bool isNested = true; isNested;) isNested = RE2::GlobalReplace(&name, kBracketed, "") > 0;
  // A template's return type comes first.
  return name.substr(name.rfind(' ', name.find("operator")) + 1);
}

}  // namespace cfgsmith
