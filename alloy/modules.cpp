#include "alloy/modules.hpp"

#include "alloy/library.hpp"
#include "support/files.hpp"

namespace cfgsmith::alloy {
namespace {

namespace fs = std::filesystem;

class ModuleLoader {
 public:
  std::deque<OpenedModule> modules;

  const Namespace& add(const fs::path& path, std::string_view text,
                       std::vector<std::string> arguments, const Place& openedAt) {
    OpenedModule& added = modules.emplace_back(OpenedModule{
        path, std::move(arguments), openedAt, parseModule(text, path.string()), Namespace()});
    added.names = Namespace(added.syntax);
    if (added.arguments.size() != added.syntax.parameters.size()) {
      fail(openedAt, "{} takes {} signatures in [ ]", path.string(),
           added.syntax.parameters.size());
    }
    for (const Import& opened : added.syntax.imports) {
      const Namespace* library = Namespace::library(opened.path);
      added.names.opened.emplace_back(opened.alias,
                                      library != nullptr ? library : &load(opened, added));
    }
    added.loading = false;
    return added.names;
  }

 private:
  // `module a/b` lies in a folder `a`, and paths start above that. Failing that, they start beside
  // the main file.
  [[nodiscard]] fs::path locate(const Import& opened, const OpenedModule& from) const {
    if (!librarySource(opened.path).empty()) return opened.path;
    const fs::path relative = opened.path + ".als";
    fs::path root = from.path.parent_path();
    for (auto up = std::ranges::count(from.syntax.name, '/'); up > 0; --up) root /= "..";
    for (const fs::path& folder : {root, modules.front().path.parent_path()}) {
      if (std::error_code ignored; exists(folder / relative, ignored)) return folder / relative;
    }
    if (opened.path.starts_with("util/")) unsupported(opened.place, "the module " + opened.path);
    fail(opened.place, "cannot open {}: no such file", (root / relative).string());
  }

  const Namespace& load(const Import& opened, const OpenedModule& from) {
    DepthGuard::require(static_cast<unsigned>(modules.size()), opened.place);
    const fs::path path = locate(opened, from);
    std::vector<std::string> arguments;
    for (const std::string& name : opened.arguments) {
      const auto& own = from.syntax.parameters;
      const auto passedOn = std::ranges::find(own, name, &ModuleParameter::name);
      arguments.push_back(passedOn != own.end()
                              ? from.arguments[static_cast<std::size_t>(passedOn - own.begin())]
                              : name.substr(name.rfind('/') + 1));
    }
    for (const OpenedModule& known : modules) {
      std::error_code ignored;
      if (known.path != path && !equivalent(known.path, path, ignored)) continue;
      if (known.loading) fail(opened.place, "{} opens itself", path.string());
      if (known.arguments == arguments) return known.names;
    }
    const std::string_view library = librarySource(opened.path);
    return add(path, library.empty() ? readText(path) : std::string(library), std::move(arguments),
               opened.place);
  }
};

}  // namespace

std::deque<OpenedModule> openModules(const fs::path& path) {
  ModuleLoader loader;
  loader.add(path, readText(path), {}, {std::make_shared<const std::string>(path.string())});
  return std::move(loader.modules);
}

}  // namespace cfgsmith::alloy
