#include "reports/drawing.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <tinyxml2.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "bundles/cleanup.hpp"
#include "bundles/files.hpp"

namespace understudy {
namespace {

constexpr std::array<std::string_view, 7> kElements = {"svg", "g", "path", "polygon", "polyline", "ellipse", "text"};
constexpr std::array<std::string_view, 18> kAttributes = {
    "width", "height", "viewBox", "transform", "d",      "points",       "cx",          "cy",          "rx",
    "ry",    "x",      "y",       "fill",      "stroke", "stroke-width", "text-anchor", "font-family", "font-size"};

bool run_dot(const fs::path& graph, const fs::path& svg) {
  const std::array<const char*, 8> words = {"timeout", "20", "dot", "-Tsvg", "-o", svg.c_str(), graph.c_str(), nullptr};
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, words[0], &quiet, nullptr, const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&quiet);
  return status == 0 && waitpid(child, &status, 0) == child && status == 0;
}

void copy_shapes(const tinyxml2::XMLElement& element, tinyxml2::XMLPrinter& printer) {
  if (std::ranges::count(kElements, element.Name()) == 0) return;
  printer.OpenElement(element.Name(), true);
  for (const auto* attribute = element.FirstAttribute(); attribute; attribute = attribute->Next()) {
    if (std::ranges::count(kAttributes, attribute->Name()) > 0)
      printer.PushAttribute(attribute->Name(), attribute->Value());
  }
  if (element.GetText()) printer.PushText(element.GetText());
  for (const auto* child = element.FirstChildElement(); child; child = child->NextSiblingElement())
    copy_shapes(*child, printer);
  printer.CloseElement(true);
}

}  // namespace

std::optional<std::string> svg_of(const std::string& graph) {
  const ScratchFolder folder;
  write_file(folder.path() / "graph.dot", graph);
  if (!run_dot(folder.path() / "graph.dot", folder.path() / "graph.svg")) return std::nullopt;
  tinyxml2::XMLDocument document;
  if (document.LoadFile((folder.path() / "graph.svg").c_str()) != tinyxml2::XML_SUCCESS || !document.RootElement())
    return std::nullopt;
  tinyxml2::XMLPrinter printer(nullptr, true);
  copy_shapes(*document.RootElement(), printer);
  return std::string(printer.CStr()) + '\n';
}

}  // namespace understudy
