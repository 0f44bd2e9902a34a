// A server skeleton: a language's templates, with the stubs and the build command put in.
#include <algorithm>
#include <array>

#include "adapters/embedded.hpp"
#include "bundles/error.hpp"
#include "record/skeleton.hpp"
#include "record/skeleton/stubs.hpp"
#include "record/templates.hpp"

namespace understudy {
namespace {

struct Toolchain {
  std::string_view language;
  StubSource (*source)(const std::vector<Stub>&);
  std::string_view build, start;  // for the shell, in which $out is the folder to build in
  std::string_view header;        // an embedded file that it needs beside its templates
};

constexpr std::string_view kExecutable = R"("$out/server")";
constexpr std::array<Toolchain, 4> kToolchains{{
    {"go", go_source, R"(go build -o "$out/server" ./*.go)", kExecutable},
    {"rust", rust_source, R"(rustc --edition 2021 -C opt-level=1 -o "$out/server" main.rs)", kExecutable},
    {"java", java_source, R"(javac -encoding UTF-8 -d "$out" ./*.java)", R"(java -cp "$out" Server)"},
    {"cpp", cpp_source, R"(c++ -std=c++17 -o "$out/server" ./*.cpp)", kExecutable, "cpp/understudy.hpp"},
}};

}  // namespace

std::vector<std::string> skeleton_languages() {
  std::vector<std::string> names(kToolchains.size());
  std::ranges::transform(kToolchains, names.begin(), &Toolchain::language);
  return names;
}

ServerSkeleton server_skeleton(BundleReader& bundle, const std::string& language) {
  const auto* toolchain = std::ranges::find(kToolchains, language, &Toolchain::language);
  if (toolchain == kToolchains.end()) fail("there is no skeleton for \"{}\"", language);
  const StubSource source = toolchain->source(stubs_of(bundle));
  ServerSkeleton skeleton;
  skeleton.files[".gitignore"] = ".build/\n";
  skeleton.files["run"] =
      replaced(replaced(template_named("skeleton/run"), "@BUILD@", toolchain->build), "@START@", toolchain->start);
  for (const auto& [name, bytes] : embedded_files()) {
    if (!name.starts_with("skeleton/" + language + "/") && name != toolchain->header) continue;
    if (!name.ends_with(".in")) {
      skeleton.files[fs::path(name).filename()] = bytes;
      continue;
    }
    // The template is cut before anything is put in, since a name may look like a marker.
    constexpr std::string_view kFunctions = "@FUNCTIONS@\n";
    const size_t cut = bytes.find(kFunctions);
    skeleton.to_fill_in = fs::path(name).stem();
    skeleton.files[skeleton.to_fill_in] = std::string(bytes.substr(0, cut)) + source.functions +
                                          replaced(bytes.substr(cut + kFunctions.size()), "@TABLE@", source.table);
  }
  return skeleton;
}

}  // namespace understudy
