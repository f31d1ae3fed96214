// A Vulkan driver that poses as a discrete GPU over the lavapipe library in FAKE_GPU_DRIVER. Its
// processes share the files of the folder FAKE_GPU_STATE, as they would share a device.
//
// The culprit is the first module with a switch that any of them sees. FAKE_GPU holds these words:
//   lose, stall    Running the culprit resets the device, or never ends.
//   crowd          It does that only once two more tests are on the device, which wait for it.
//   once           It does that only once.
//   slow-reopen    After a reset, the device refuses to open three times.
//   no-reopen      After a reset, it never opens again.
//   crash, vanish  Compiling any switch fails an assertion, or kills the process without a word.
//   no-open, compute-only, portability, chatter
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace {

constexpr const char* kSubset = "VK_KHR_portability_subset";

std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}
bool wants(const std::string& word) {
  return (" " + setting("FAKE_GPU") + " ").find(" " + word + " ") != std::string::npos;
}
std::filesystem::path stateFile(const char* name) { return setting("FAKE_GPU_STATE") + "/" + name; }
void note(const char* file, const std::string& text) {
  std::ofstream(stateFile(file), std::ios::app) << text;
}
// A counter is the size of a file.
std::uintmax_t countOf(const char* file) {
  return exists(stateFile(file)) ? file_size(stateFile(file)) : 0;
}

template <class Function>
Function exported(const char* name) {
  static void* const kDriver = dlopen(setting("FAKE_GPU_DRIVER").c_str(), RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(kDriver, name));
}

std::map<std::string, PFN_vkVoidFunction> originals;
#define ORIGINAL(name) reinterpret_cast<PFN_##name>(originals.at(#name))

std::uintmax_t resetsAtOpening = 0;
bool holdsCulprit = false;

void disguise(VkPhysicalDeviceProperties& properties) {
  properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::snprintf(properties.deviceName, sizeof(properties.deviceName), "Fake GPU");
}
void getProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  ORIGINAL(vkGetPhysicalDeviceProperties)(device, properties);
  disguise(*properties);
}
void getProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  ORIGINAL(vkGetPhysicalDeviceProperties2)(device, properties);
  disguise(properties->properties);
}

void getFamilies(VkPhysicalDevice device, std::uint32_t* count, VkQueueFamilyProperties* families) {
  ORIGINAL(vkGetPhysicalDeviceQueueFamilyProperties)(device, count, families);
  if (families != nullptr && wants("compute-only")) families->queueFlags = VK_QUEUE_COMPUTE_BIT;
}

VkResult getExtensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                       VkExtensionProperties* extensions) {
  if (!wants("portability"))
    return ORIGINAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
  *count = 1;
  if (extensions != nullptr) *extensions = {"VK_KHR_portability_subset", 1};
  return VK_SUCCESS;
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* device) {
  resetsAtOpening = countOf("resets");
  const bool isRecovering = wants("no-reopen") || (wants("slow-reopen") && countOf("refusals") < 3);
  if (wants("no-open") || (resetsAtOpening > 0 && isRecovering)) {
    note("refusals", ".");
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  VkDeviceCreateInfo passed = *info;
  if (wants("portability")) {
    if (info->enabledExtensionCount != 1 ||
        std::strcmp(*info->ppEnabledExtensionNames, kSubset) != 0)
      return VK_ERROR_INITIALIZATION_FAILED;
    passed.enabledExtensionCount = 0;
  }
  note("log", "robust " + std::to_string(info->pEnabledFeatures->robustBufferAccess) +
                  ", AMD's cache " + setting("AMD_VK_USE_PIPELINE_CACHE") + "\n");
  return ORIGINAL(vkCreateDevice)(physical, &passed, allocator, device);
}

VkResult createRenderPass(VkDevice device, const VkRenderPassCreateInfo* info,
                          const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  note("log", "render pass\n");
  return ORIGINAL(vkCreateRenderPass)(device, info, allocator, pass);
}

bool hasSwitch(std::span<const std::uint32_t> words) {
  constexpr std::uint32_t kOpSwitch = 251;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    if ((words[at] & 0xFFFF) == kOpSwitch) return true;
  }
  return false;
}

VkResult createModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  if (wants("chatter")) {
    std::fputs("compiling\r\n\x1a and no line end", stdout);
    std::fflush(stdout);
  }
  holdsCulprit = false;
  if (hasSwitch({info->pCode, info->codeSize / 4})) {
    if (wants("vanish")) raise(SIGKILL);
    if (wants("crash")) {
      std::fputs("\nfake.c:7: Assertion `cases' failed.\n", stderr);
      std::abort();
    }
    const std::string hash = std::to_string(std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(info->pCode), info->codeSize}));
    std::error_code taken;
    create_symlink(hash, stateFile("culprit"), taken);
    holdsCulprit = read_symlink(stateFile("culprit")) == hash;
  }
  return ORIGINAL(vkCreateShaderModule)(device, info, allocator, module);
}

VkResult waitIdle(VkQueue queue) {
  const VkResult result = ORIGINAL(vkQueueWaitIdle)(queue);
  note("runs", ".");
  const bool strikes = holdsCulprit && !(wants("once") && countOf("resets") > 0);
  if (strikes && wants("stall")) {
    note("stalled", std::to_string(getpid()) + "\n");
    for (;;) pause();
  }
  if (!wants("lose")) return result;
  // The first run is a campaign's trivial test.
  while (wants("crowd") && countOf("resets") == 0 &&
         (strikes ? countOf("runs") < 4 : countOf("runs") > 1))
    usleep(1000);
  if (strikes && countOf("resets") == resetsAtOpening) note("resets", ".");
  if (countOf("resets") == resetsAtOpening) return result;
  note("losses", ".");
  return VK_ERROR_DEVICE_LOST;
}

PFN_vkVoidFunction getDeviceFunction(VkDevice device, const char* name);

PFN_vkVoidFunction intercepted(const std::string& name, PFN_vkVoidFunction original) {
  const auto erased = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  static const std::map<std::string, PFN_vkVoidFunction> kOurs{
      {"vkGetPhysicalDeviceProperties", erased(getProperties)},
      {"vkGetPhysicalDeviceProperties2", erased(getProperties2)},
      {"vkGetPhysicalDeviceQueueFamilyProperties", erased(getFamilies)},
      {"vkEnumerateDeviceExtensionProperties", erased(getExtensions)},
      {"vkCreateDevice", erased(createDevice)},
      {"vkGetDeviceProcAddr", erased(getDeviceFunction)},
      {"vkCreateRenderPass", erased(createRenderPass)},
      {"vkCreateShaderModule", erased(createModule)},
      {"vkQueueWaitIdle", erased(waitIdle)}};
  if (original == nullptr || !kOurs.contains(name)) return original;
  originals[name] = original;
  return kOurs.at(name);
}

PFN_vkVoidFunction getDeviceFunction(VkDevice device, const char* name) {
  return intercepted(name, ORIGINAL(vkGetDeviceProcAddr)(device, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader finds these by name.
extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  return exported<VkResult (*)(std::uint32_t*)>(__func__)(version);
}
extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return intercepted(name, exported<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}
// NOLINTEND(readability-identifier-naming)
