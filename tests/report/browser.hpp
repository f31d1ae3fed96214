// A headless Chromium, driven through its DevTools protocol.
#pragma once

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "support/process.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

class Browser {
 public:
  using Json = nlohmann::json;

  // It reads the protocol from descriptor 3, and writes it to 4.
  Browser()
      : process_({"bash", "-c", "exec " + optionalSetting("CFGSMITH_CHROMIUM").value() + R"sh( \
          --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
          --disable-component-update --disable-sync --user-data-dir="$1" \
          $([ "$(id -u)" = 0 ] && echo --no-sandbox) --remote-debugging-pipe about:blank 4>&3)sh",
                  "bash", profile_.path()}) {
    const Json tab = call("Target.createTarget", {{"url", "about:blank"}});
    tab_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}})
               .at("sessionId");
    call("Page.enable");
    call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    resize(1280);
  }

  void resize(int width) {
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  void open(const std::filesystem::path& page) {
    call("Page.navigate", {{"url", "file://" + page.string()}});
    await("Page.loadEventFired");
  }

  // The browser trusts localhost as it does https, so the page gets another host's name. The
  // request is answered from here, and never reaches a network.
  void openOverHttp(const std::filesystem::path& page) {
    call("Fetch.enable");
    send("Page.navigate", {{"url", "http://report.invalid/"}});
    call("Fetch.fulfillRequest",
         {{"requestId", await("Fetch.requestPaused").at("requestId")},
          {"responseCode", 200},
          {"responseHeaders", Json::array({{{"name", "Content-Type"}, {"value", "text/html"}}})},
          {"body", absl::Base64Escape(readFile(page))}});
    await("Page.loadEventFired");
  }

  Json evaluate(const std::string& script) {
    const Json answer =
        call("Runtime.evaluate",
             {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
    INFO(script << "\n" << answer);
    REQUIRE_FALSE(answer.contains("exceptionDetails"));
    return answer.at("result").value("value", Json());
  }

  // A script's value for each element `e` that the selector matches.
  std::vector<std::string> each(const std::string& selector,
                                const std::string& script = "e.textContent.trim()") {
    return evaluate(fmt::format("[...document.querySelectorAll({})].map(e => {})",
                                Json(selector).dump(), script));
  }

  // With the mouse, as a script's click grants no right to the clipboard.
  void click(const std::string& selector) {
    const Json place = evaluate(fmt::format(R"js((async () => {{
      const e = document.querySelector({});
      for (let frame = 0; frame < 6; ++frame) {{
        e.scrollIntoView({{block: 'center'}});
        await new Promise(requestAnimationFrame);
      }}
      const box = e.getClientRects()[0];
      return [box.x + box.width / 2, box.y + box.height / 2];
    }})())js",
                                            Json(selector).dump()));
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      call("Input.dispatchMouseEvent", {{"type", type},
                                        {"x", place[0]},
                                        {"y", place[1]},
                                        {"button", "left"},
                                        {"clickCount", 1}});
    }
  }

  // What Ctrl+V puts into a text box.
  std::string paste() {
    evaluate(R"js(window.box = document.body.appendChild(document.createElement('textarea'));
      box.focus();
      window.pasted = new Promise(done => box.oninput = () => done(box.value));
      0)js");
    call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"commands", Json::array({"paste"})}});
    return evaluate("pasted");
  }

 private:
  void send(const std::string& method, const Json& parameters) {
    Json message{{"id", ++lastId_}, {"method", method}, {"params", parameters}};
    if (!tab_.empty()) message["sessionId"] = tab_;
    process_.post(message.dump() + '\0');
  }

  Json call(const std::string& method, const Json& parameters = Json::object()) {
    send(method, parameters);
    const Json answer = take("id", lastId_);
    INFO(method << ": " << answer);
    REQUIRE(answer.contains("result"));
    return answer["result"];
  }

  Json await(const std::string& event) { return take("method", event).at("params"); }

  // The first message, earlier or yet to come, whose key has the value.
  Json take(const char* key, const Json& value) {
    const Deadline deadline(Seconds(200));
    const auto matches = [&](const Json& message) { return message.value(key, Json()) == value; };
    while (std::ranges::none_of(messages_, matches)) {
      const std::optional<std::string> more = process_.receiveSome(deadline);
      if (!more || deadline.passed()) FAIL("Chromium did not answer: " << process_.output());
      unparsed_ += more.value_or("");
      for (std::size_t end = 0; (end = unparsed_.find('\0')) != std::string::npos;) {
        messages_.push_back(Json::parse(unparsed_.substr(0, end)));
        unparsed_.erase(0, end + 1);
      }
    }
    const auto found = std::ranges::find_if(messages_, matches);
    Json message = std::move(*found);
    messages_.erase(found);
    return message;
  }

  ScratchFolder profile_;
  Process process_;
  std::string tab_;
  int lastId_ = 0;
  std::string unparsed_;
  std::vector<Json> messages_;
};

}  // namespace cfgsmith::test
