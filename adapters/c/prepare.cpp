#include "adapters/c/prepare.hpp"

#include <algorithm>

#include "adapters/c/plan.hpp"
#include "adapters/cache.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"

namespace understudy::c {
namespace {

using Words = std::vector<std::string>;

constexpr Seconds kLongestCompilation{600};

// What adapters/shims/c/reads.c stands in for.
constexpr std::array kReads = {"time",
                               "gettimeofday",
                               "clock_gettime",
                               "timespec_get",
                               "srand",
                               "srandom",
                               "srand48",
                               "rand",
                               "random",
                               "lrand48",
                               "drand48",
                               "arc4random",
                               "arc4random_uniform",
                               "arc4random_buf",
                               "getentropy",
                               "getrandom",
                               "uuid_generate",
                               "uuid_generate_random"};

// The functions that an external's operation may be, the likelier first: `mailer_send` and `send`.
Words functions_for(const std::string& target, const std::string& operation) {
  std::string prefix;
  for (const unsigned char c : target) prefix += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
  return {prefix + "_" + operation, operation};
}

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
    // The compiler must leave each call to an external as it is.
    for (const Value& external : given.setup["externals"].list()) {
      command_ = command_ + Words{"-fno-lto", "-U_FORTIFY_SOURCE"};
      for (const Value& name : external["operations"].list()) command_.push_back("-fno-builtin-" + name.string());
    }
  }

  // A linker looks in these only for what came before them.
  Words libraries;

  // What tells it from other compilers. Nothing if it has flags, since they may name files that change.
  std::optional<std::string> identity() const {
    if (command_.size() > 1) return std::nullopt;
    const fs::path file = fs::canonical(find_executable(command_[0], program_.root));
    return fmt::format("{} {} {}", file.string(), fs::file_size(file),
                       fs::last_write_time(file).time_since_epoch().count());
  }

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
    in_parallel(
        2, [&](size_t job) { job == 0 ? build_program(banner.substr(0, banner.find('\n'))) : provide_shim(banner); });
    return {.words = {shim_ / "serve", shim_ / "program.so", shim_ / "plan.json"}};
  }

 private:
  void provide_shim(const std::string& banner) const {
    const std::optional<std::string> compiler = compiler_.identity();
    if (!compiler) return build_shim(shim_);
    const fs::path folder =
        cached_folder(shim_name("c", *compiler + banner), shim_, [&](const fs::path& into) { build_shim(into); });
    if (folder != shim_) fs::copy_file(folder / "serve", shim_ / "serve");
  }

  void build_shim(const fs::path& folder) const {
    fs::create_directories(folder);
    std::string whole = "#define _GNU_SOURCE 1\n";
    for (const fs::directory_entry& entry : fs::directory_iterator(shim_)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".c") whole += fmt::format("#include \"{}\"\n", file.filename().string());
    }
    write_file(shim_ / "whole", whole);
    // It starts sooner unoptimised. The user's flags stay for the sake of the target and of sanitizers.
    compiler_.run({"-std=gnu11", "-O0", "-fno-fast-math", "-fvisibility=hidden", "-rdynamic", "-pthread", "-xc",
                   shim_ / "whole", "-o", folder / "serve", "-ldl"});
  }

  void build_program(const std::string& version) {
    read_units({});
    if (!has_all_listed(units_, given_.setup)) {
      // Unused static functions are compiled only on demand, as not all that system headers define will compile.
      read_units({version.find("clang") != version.npos ? "-femit-all-decls" : "-fkeep-inline-functions"});
    }
    const std::vector<Intercepted> externals = find_externals();
    const Plan plan = make_plan(units_, externals, given_.setup, version);
    write_file(shim_ / "plan.json", to_json(plan.description));
    Words objects(units_.size());
    for_each_in_parallel(units_.size(), core_count(), [&](size_t i, size_t) {
      write_file(product(i, "glue"), plan.glue[i]);
      objects[i] = product(i, "o");
      // A weak definition is never inlined, and the linker can put the stub in its place.
      std::string weakened;
      for (const Intercepted& external : externals) {
        if (external.is_defined && external.unit == i) weakened += "#pragma weak " + external.signature.name + "\n";
      }
      write_file(product(i, "weak"), weakened);
      compiler_.run({"-c", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-include",
                     product(i, "weak"), "-include", units_[i].source, "-xc", product(i, "glue"), "-o", objects[i]});
    });
    compiler_.run(Words{"-shared", "-Wl,--gc-sections,-Bsymbolic", "-o", shim_ / "program.so"} + diversions(externals) +
                  objects + compiler_.libraries + Words{"-lm"});
  }

  const Definition* definition_in(size_t unit, const std::string& name) const {
    const auto found = std::ranges::find(units_[unit].definitions, name, &Definition::name);
    return found == units_[unit].definitions.end() ? nullptr : &*found;
  }

  // The linker's options that send calls to the stubs and to the shim.
  Words diversions(const std::vector<Intercepted>& externals) const {
    Words options;
    for (const auto& [to, unit, signature, is_defined] : externals) {
      options.push_back(is_defined ? fmt::format("-Wl,--defsym={0}=__wrap_{0}", signature.name)
                                   : "-Wl,--wrap=" + signature.name);
    }
    for (const std::string name : kReads) {
      bool is_own = false;
      for (size_t i = 0; i < units_.size(); ++i) is_own = is_own || definition_in(i, name);
      if (!is_own) options.push_back("-Wl,--wrap=" + name);
    }
    return options;
  }

  std::vector<Intercepted> find_externals() const {
    std::vector<Intercepted> found;
    for (const Value& external : given_.setup["externals"].list()) {
      for (const Value& operation : external["operations"].list()) {
        const std::string to = external["target"].string() + "." + operation.string();
        const Words functions = functions_for(external["target"].string(), operation.string());
        std::optional<Intercepted> one = intercepted(to, functions[0]);
        if (!one) one = intercepted(to, functions[1]);
        const auto is_same = [&](const Intercepted& other) { return other.signature.name == one->signature.name; };
        if (one && std::ranges::none_of(found, is_same)) found.push_back(*one);
        // A misspelt name would leave the real thing to be called on every replay. A replacement may have dropped it.
        if (!one && given_.setup["live"] == true) {
          fail("{}: the external {} is neither defined nor called, as {}", given_.program.place, to,
               joined(functions, " or "));
        }
      }
    }
    return found;
  }

  std::optional<Intercepted> intercepted(const std::string& to, const std::string& function) const {
    std::optional<Intercepted> found;
    for (size_t i = 0; i < units_.size(); ++i) {
      const Definition* own = definition_in(i, function);
      if (own && own->is_static) {
        fail("{}: the external {} is static, so its calls cannot be intercepted; give it external linkage", own->place,
             to);
      }
      if (own || (!found && read_symbols(product(i, "so")).contains(function))) found = {to, i, {}, own != nullptr};
    }
    if (!found) return found;
    write_file(product(found->unit, "probe"), probe_for(function));
    build_readable({"-include", units_[found->unit].source}, product(found->unit, "probe"), shim_ / "probe.so");
    found->signature = read_probe(shim_ / "probe.so", function);
    // A type does not name its parameters, but a definition does.
    const Definition* own = definition_in(found->unit, function);
    for (size_t i = 0; own && i < std::min(own->parameters.size(), found->signature.parameters.size()); ++i)
      found->signature.parameters[i].name = own->parameters[i].name;
    if (!found->signature.obstacle.empty()) {
      fail("{}: the external {} cannot be intercepted, because {}; list a function that wraps it instead",
           given_.program.place, to, found->signature.obstacle);
    }
    return found;
  }

  void build_readable(const Words& flags, const std::string& source, const std::string& library) const {
    const Words readable = {"-g", "-O0", "-fno-lto", "-gno-split-dwarf", "-fPIC", "-shared", "-nostdlib"};
    compiler_.run(readable + flags + Words{"-xc", source, "-o", library});
  }

  void read_units(const Words& flags) {
    for_each_in_parallel(units_.size(), core_count(), [&](size_t i, size_t) {
      build_readable(flags, units_[i].source, product(i, "so"));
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

Shim prepare(const Preparation& given) { return {Build(given).run()}; }

}  // namespace understudy::c
