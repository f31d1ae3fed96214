#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/internal/catch_test_case_registry_impl.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <iostream>
#include <sstream>

// A test tagged with the name of an environment variable runs only if that is set. If that leaves
// none, the status is the one that CTest is told to show as skipped.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): to abort is to fail.
  constexpr int kSkipped = 77;
  Catch::Session session;
  if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;
  Catch::ConfigData config = session.configData();
  std::vector<std::string>& filters = config.testsOrTags;
  if (filters.empty()) filters.emplace_back("~[.]");
  const std::string asked = filters.front();
  std::istringstream variables(CFGSMITH_NEEDS);
  for (std::string variable; variables >> variable;) {
    const std::string tag = "[" + variable + "]";
    const char* value = std::getenv(variable.c_str());
    if ((value != nullptr && *value != '\0') || asked.find('~' + tag) != std::string::npos)
      continue;
    std::cout << "Skipped, as the variable is not set: any test tagged " << tag << "\n";
    filters.push_back('~' + tag);
  }
  session.useConfigData(config);
  const auto& tests = Catch::getAllTestCasesSorted(session.config());
  if (Catch::filterTests(tests, session.config().testSpec(), session.config()).empty()) {
    std::cout << "Skipped: no test that can run matches " << asked << "\n";
    return kSkipped;
  }
  return session.run();
}
