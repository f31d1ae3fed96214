#include "support/process_tree.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <vector>

namespace cfgsmith {
namespace {

// Each process is visited before its children are listed. One that has just ended has none.
template <class Visit>
std::vector<pid_t> treeOf(pid_t root, Visit visit) {
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next) {
    visit(tree[next]);
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", tree[next]), gone);
         thread != std::filesystem::directory_iterator(); thread.increment(gone)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  }
  return tree;
}

// All are stopped first, so that none starts another meanwhile. Returns how many were killed.
std::size_t killAllButSelf(pid_t root) {
  const auto signal = [self = getpid()](pid_t process, int which) {
    if (process != self) kill(process, which);
  };
  const std::vector<pid_t> tree = treeOf(root, [&](pid_t process) { signal(process, SIGSTOP); });
  for (const pid_t process : tree) signal(process, SIGKILL);
  return tree.size() - (root == getpid() ? 1 : 0);
}

}  // namespace

void adoptOrphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void endOwnDescendants() {
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    if (killAllButSelf(getpid()) == 0) return;
    // One that this user may not kill must not hold up the worker.
    constexpr useconds_t kTimeToDie = 2000;
    usleep(kTimeToDie);
    if (waitpid(-1, nullptr, WNOHANG) == 0) return;
  }
}

void killTree(pid_t root) { killAllButSelf(root); }

std::uint64_t residentBytesOfTree(pid_t root) {
  std::uint64_t pages = 0;
  treeOf(root, [&](pid_t process) {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t shared = 0;
    if (std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident >> shared)
      pages += resident - shared;
  });
  return pages * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace cfgsmith
