#include "adapters/c/prepare.hpp"

#include <algorithm>

#include "adapters/c/plan.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"

namespace understudy::c {
namespace {

using Words = std::vector<std::string>;

constexpr Seconds kLongestCompilation{600};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_library(const std::string& word) {
  const fs::path extension = fs::path(word).extension();
  return word.starts_with("-l") ||
         (!word.starts_with('-') && (extension == ".a" || extension == ".so" || extension == ".o"));
}

// The user's compiler command, run in the project's folder.
class Compiler {
 public:
  explicit Compiler(const Preparation& given) : program_(given.program) {
    for (const std::string& word : given.runtime_or("cc")) (is_library(word) ? libraries : command_).push_back(word);
    if (command_.empty() || find_executable(command_[0], program_.root).empty()) {
      fail("{}: there is no C compiler \"{}\"; install it, or name one in `runtime:`", program_.place,
           given.runtime_or("cc")[0]);
    }
    for (const fs::path file : given.required) {
      if (file.extension() == ".h") command_.push_back("-I" + file.parent_path().string());
    }
  }

  // A linker looks in these only for what came before them.
  Words libraries;

  // Warnings are off, so that the user's -Werror does not judge the shim or the glue.
  std::string run(const Words& words) const {
    const Finished done =
        run_to_end({.words = command_ + Words{"-w"} + words, .folder = program_.root}, "", kLongestCompilation);
    if (done.succeeded()) return done.output;
    fail("{}: {} did not compile ({} {}):\n{}", program_.place, program_.description(), command_[0], done.description,
         abridged(trimmed(done.errors), 4000));
  }

 private:
  const Program& program_;
  Words command_;
};

// Relative paths keep this machine's folders out of __FILE__. Headers are compiled only if there is nothing else.
std::vector<Unit> units_of(const Preparation& given) {
  const auto is_header = [](const fs::path& file) { return file.extension() == ".h"; };
  const bool only_headers = std::ranges::all_of(given.required, is_header);
  std::vector<Unit> units;
  for (const fs::path file : given.required) {
    if (!fs::is_regular_file(file)) fail("{}: {} is no C source file", given.program.place, shown(file));
    if (only_headers || !is_header(file)) units.push_back({"." / file.lexically_relative(given.program.root)});
  }
  return units;
}

class Build {
 public:
  explicit Build(const Preparation& given)
      : given_(given), compiler_(given), shim_(given.unpack("c")), units_(units_of(given)) {}

  Command run() {
    const std::string banner = compiler_.run({"--version"});
    in_parallel(2, [&](size_t job) { job == 0 ? build_program(banner.substr(0, banner.find('\n'))) : build_shim(); });
    return {.words = {shim_ / "serve", shim_ / "program.so", shim_ / "plan.json"}};
  }

 private:
  void build_shim() const {
    std::string whole = "#define _GNU_SOURCE 1\n";
    for (const fs::directory_entry& entry : fs::directory_iterator(shim_)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".c") whole += fmt::format("#include \"{}\"\n", file.filename().string());
    }
    write_file(shim_ / "whole", whole);
    // It starts sooner unoptimised. The user's flags stay for the sake of the target and of sanitizers.
    compiler_.run({"-std=gnu11", "-O0", "-fno-fast-math", "-xc", shim_ / "whole", "-o", shim_ / "serve", "-ldl"});
  }

  void build_program(const std::string& version) {
    read_units({});
    if (!has_all_listed(units_, given_.setup)) {
      // Unused static functions are compiled only on demand, as not all that system headers define will compile.
      read_units({version.find("clang") != version.npos ? "-femit-all-decls" : "-fkeep-inline-functions"});
    }
    const Plan plan = make_plan(units_, given_.setup, version);
    write_file(shim_ / "plan.json", to_json(plan.description));
    Words objects(units_.size());
    for_each_in_parallel(units_.size(), core_count(), [&](size_t i, size_t) {
      write_file(product(i, "glue"), plan.glue[i]);
      objects[i] = product(i, "o");
      compiler_.run({"-c", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-include",
                     units_[i].source, "-xc", product(i, "glue"), "-o", objects[i]});
    });
    compiler_.run(Words{"-shared", "-Wl,--gc-sections,-Bsymbolic", "-o", shim_ / "program.so"} + objects +
                  compiler_.libraries + Words{"-lm"});
  }

  void read_units(const Words& flags) {
    for_each_in_parallel(units_.size(), core_count(), [&](size_t i, size_t) {
      const Words readable = {"-g", "-O0", "-fno-lto", "-gno-split-dwarf", "-fPIC", "-shared", "-nostdlib"};
      compiler_.run(readable + flags + Words{"-xc", units_[i].source, "-o", product(i, "so")});
      units_[i].definitions = read_definitions(product(i, "so"), given_.program.root / units_[i].source);
    });
  }

  std::string product(size_t unit, std::string_view extension) const {
    return shim_ / fmt::format("{}.{}", unit, extension);
  }

  const Preparation& given_;
  Compiler compiler_;
  fs::path shim_;
  std::vector<Unit> units_;
};

}  // namespace

Shim prepare(const Preparation& given) {
  if (given.setup["externals"] != List()) {
    fail("{}: a C program's `externals` cannot be intercepted; make it a `server:` that answers them",
         given.program.place);
  }
  return {Build(given).run()};
}

}  // namespace understudy::c
