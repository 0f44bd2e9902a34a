#include "adapters/java.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "adapters/cache.hpp"
#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/lists.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using Words = std::vector<std::string>;

constexpr Seconds kCompiling{600};

// For a quick start, and no file in the system's temporary folder.
constexpr std::array kJvmFlags = {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
                                  "-Xshare:auto"};

// javac's own classes, as the JVM has loaded them. It starts sooner from this.
constexpr const char* kArchive = "javac.jsa";

constexpr std::array kTypeKeywords = {"class", "interface", "enum", "record"};

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

// What a source file declares at its top level.
struct Declared {
  Words package, types;
  std::string public_type;
};

Declared declared_in(const std::string& source) {
  // Comments and literals are passed over; what is captured is a name, or else one character.
  static const RE2 token(
      R"re((?s)\s+|//[^\n]*|/\*.*?\*/|"""(?:[^\\]|\\.)*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|([\w$\x80-\xff]+|.))re",
      RE2::Latin1);
  Declared declared;
  Words heading;  // the words since the last declaration ended
  int depth = 0;
  re2::StringPiece rest(source);
  for (std::string word; RE2::Consume(&rest, token, &word);) {
    depth += word == "{" || word == "(" ? 1 : word == "}" || word == ")" ? -1 : 0;
    if (depth > 0 || word.empty() || word == ".") continue;
    const auto is_last = [&](const char* keyword) { return !heading.empty() && heading.back() == keyword; };
    if (word == ";" || word == "}") {
      if (!heading.empty() && heading[0] == "package") declared.package.assign(heading.begin() + 1, heading.end());
      heading.clear();
      continue;
    }
    if (std::ranges::any_of(kTypeKeywords, is_last) && heading[0] != "package" && heading[0] != "import") {
      declared.types.push_back(word);
      if (std::ranges::count(heading, "public") > 0) declared.public_type = word;
    }
    heading.push_back(word);
  }
  return declared;
}

// A class file holds its own name, such as "com/acme/Pay", as a constant: a 1, two bytes of length, and the text.
std::optional<Words> package_of_class(const fs::path& file) {
  const std::string code = read_file(file);
  const fs::path folder = file.parent_path().relative_path();
  for (Words package(folder.begin(), folder.end());; package.erase(package.begin())) {
    const std::string name = joined(package, "/") + (package.empty() ? "" : "/") + file.stem().string();
    const std::string constant{'\1', static_cast<char>(name.size() >> 8), static_cast<char>(name.size())};
    if (code.find(constant + name) != std::string::npos) return package;
    if (package.empty()) return std::nullopt;
  }
}

// The folder in which a file's package starts, or its own folder if it does not lie in its package's.
fs::path package_root(const fs::path& file, const Words& package) {
  fs::path root = file.parent_path();
  for (auto part = package.rbegin(); part != package.rend(); ++part, root = root.parent_path()) {
    if (root.filename() != *part) return file.parent_path();
  }
  return root;
}

std::string full_name(Words package, const std::string& type) {
  package.push_back(type);
  return joined(package, ".");
}

struct Layout {
  const Preparation& given;
  Words sources, source_roots, class_path, jars;
  Record classes;                                // the top-level ones, each with its file
  std::map<std::string, std::string> originals;  // by the paths in the scratch folder that stand for them

  void add(const fs::path& file) {
    // module-info and package-info are no classes.
    if (file.stem().string().ends_with("-info")) return;
    if (file.extension() == ".jar") add_once(jars, file);
    if (file.extension() == ".java") add_source(file);
    if (file.extension() == ".class") add_class(file);
  }

  void add_source(const fs::path& file) {
    const std::string saved = read_file(file), text(without_byte_order_mark(saved));
    const bool marked = text.size() != saved.size();
    const auto [package, types, public_type] = declared_in(text);
    add_once(source_roots, package_root(file, package));
    for (const std::string& type : types) set(classes, full_name(package, type), file.string());
    // javac takes neither a byte-order mark, nor a public class in a file of another name.
    if (!marked && (public_type.empty() || public_type == file.stem())) return add_once(sources, file);
    const fs::path copy = stand_in_for(file, public_type.empty() ? file.filename().string() : public_type + ".java");
    write_file(copy, text);
    add_once(sources, copy);
  }

  void add_class(const fs::path& file) {
    const std::optional<Words> package = package_of_class(file);
    if (!package) fail("{}: {} does not lie in the folders of its package", given.program.place, shown(file));
    add_once(class_path, package_root(file, *package));
    // A nested class is found through its outer one.
    const std::string name = full_name(*package, file.stem());
    if (name.find('$') == std::string::npos && !find(classes, name)) set(classes, name, file.string());
  }

  fs::path stand_in_for(const fs::path& original, const std::string& name) {
    fs::path path = given.scratch / "sources" / to_hex(hash_of(original.string())) / name;
    originals[path] = original;
    return path;
  }

  // If javac saw a module-info.java here, it would compile a module, to which the class path is closed.
  fs::path without_module(const fs::path& root) {
    if (!fs::exists(root / "module-info.java")) return root;
    fs::path view = stand_in_for(root, "root");
    fs::create_directories(view);
    for (const fs::path& entry : fs::directory_iterator(root)) {
      if (entry.filename() != "module-info.java") fs::create_symlink(entry, view / entry.filename());
    }
    return view;
  }

  std::string shown_source(std::string path) const {
    for (const auto& [stand_in, original] : originals) {
      if (path.starts_with(stand_in)) return shown(path.replace(0, stand_in.size(), original));
    }
    return shown(path);
  }
};

Layout layout_of(const Preparation& given) {
  Layout layout{given};
  for (const std::string& required : given.required) {
    if (!required.starts_with('/')) {
      set(layout.classes, required, {});
    } else if (fs::is_directory(required)) {
      for (const fs::path& file : files_below(required)) layout.add(file);
      add_once(layout.class_path, required);
    } else {
      layout.add(required);
    }
  }
  if (layout.classes.empty() && layout.jars.empty()) {
    fail("{}: there is no Java class in {}", given.program.place, given.program.description());
  }
  for (const std::string& entry : layout.jars) add_once(layout.class_path, entry);
  for (std::string& root : layout.source_roots) root = layout.without_module(root);
  // For the resources that lie beside the sources.
  for (const std::string& entry : layout.source_roots) add_once(layout.class_path, entry);
  return layout;
}

// That of the same JDK. Java 8 has a second `java`, in jre/bin.
std::string compiler_for(const std::string& java, const Program& program) {
  const fs::path found = find_executable(java, program.root);
  if (found.empty()) fail("{}: there is no executable \"{}\"; install a JDK, or set `runtime:`", program.place, java);
  const fs::path bin = fs::canonical(found).parent_path();
  for (const fs::path& javac : {bin / "javac", bin / "../../bin/javac", found.parent_path() / "javac"}) {
    if (fs::exists(javac)) return javac;
  }
  fail("{}: there is no javac beside {}; install a JDK, or name its `java` in `runtime:`", program.place,
       found.string());
}

void compile(const Preparation& given, const Words& javac, const Layout& layout, const fs::path& output) {
  Words words = javac;
  for (const char* flag : kJvmFlags) words.push_back(fmt::format("-J{}", flag));
  words.insert(words.end(),
               {"-encoding", "UTF-8", "-parameters", "-nowarn", "-Xmaxerrs", "5", "-Xprefer:source", "-implicit:class",
                "-d", output, "-classpath", joined(layout.class_path, ":"), "-sourcepath",
                layout.source_roots.empty() ? output.string() : joined(layout.source_roots, ":")});
  words.insert(words.end(), layout.sources.begin(), layout.sources.end());
  fs::create_directories(output);
  if (layout.sources.empty()) return;
  // In another locale javac would translate its messages, or not find a file whose name is not ASCII.
  const Finished finished = run_to_end({words, output, {{"LC_ALL", "C.UTF-8"}}}, "", kCompiling);
  if (finished.succeeded()) return;
  Words lines = split(trimmed(finished.errors), '\n');
  for (std::string& line : lines) {
    const size_t end = line.find(':');
    if (line.starts_with('/')) line.replace(0, end, layout.shown_source(line.substr(0, end)));
  }
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("Note: "); });
  fail("{}: {} does not compile: javac {}\n{}", given.program.place, given.program.description(), finished.description,
       joined(lines, "\n"));
}

// It is compiled once for each JDK.
fs::path compiled_shim(const Preparation& given, const std::string& javac) {
  // Where `javac` is a script, it may stand for another JDK each time.
  const fs::path compiler = fs::canonical(javac), release = compiler.parent_path().parent_path() / "release";
  fs::path spare = given.scratch / "shim";
  const auto fill = [&](const fs::path& folder) {
    Layout shim{.given = given, .class_path = {folder}};
    for (const fs::path& file : files_below(given.unpack("java"))) shim.sources.push_back(file);
    if (folder == spare) return compile(given, {javac}, shim, folder);
    try {
      compile(given, {javac, "-J-XX:ArchiveClassesAtExit=" + (folder / kArchive).string()}, shim, folder);
    } catch (const Error&) {
      // Some JVMs refuse to write one.
      fs::remove(folder / kArchive);
      compile(given, {javac}, shim, folder);
    }
  };
  if (!fs::is_regular_file(release)) {
    fill(spare);
    return spare;
  }
  return cached_folder(shim_name("java", compiler.string() + read_file(release) + kArchive), spare, fill);
}

}  // namespace

Shim prepare_java(const Preparation& given) {
  Layout layout = layout_of(given);
  const Words runtime = given.runtime_or("java");
  const fs::path classes = given.scratch / "classes";
  layout.class_path.insert(layout.class_path.begin(), classes);
  const std::string javac = compiler_for(runtime[0], given.program);
  const fs::path shim = compiled_shim(given, javac);
  Words compiler{javac};
  if (fs::exists(shim / kArchive)) compiler.push_back("-J-XX:SharedArchiveFile=" + (shim / kArchive).string());
  compile(given, compiler, layout, classes);
  layout.class_path.insert(layout.class_path.begin(), shim);

  const auto sets_locale = [](const std::string& word) { return word.starts_with("-Duser.language="); };
  write_file(given.scratch / "java.json",
             to_json(Record{{"classes", layout.classes},
                            {"jar", layout.classes.empty() ? Value(layout.jars[0]) : Value()},
                            {"locale", std::ranges::none_of(runtime, sets_locale)}}));
  const fs::path temporary = given.scratch / "writable";  // also in the sandbox
  fs::create_directories(temporary);
  // The JVM's encoding of paths and text would be ASCII wherever the stored locale is not installed. So it starts in
  // one that always is, and the shim applies the stored one.
  Words words{"sh", "-c", R"(UNDERSTUDY_LC_ALL=$LC_ALL LC_ALL=C.UTF-8 exec "$@")", "sh", runtime[0]};
  words.insert(words.end(), kJvmFlags.begin(), kJvmFlags.end());
  // An exception's message must depend neither on how often it was thrown, nor on the names of local variables.
  words.insert(words.end(),
               {"-XX:-OmitStackTraceInFastThrow", "-XX:-ShowCodeDetailsInExceptionMessages",
                "-XX:ErrorFile=" + (temporary / "crash.log").string(), "-Djava.io.tmpdir=" + temporary.string()});
  words.insert(words.end(), runtime.begin() + 1, runtime.end());
  words.insert(words.end(),
               {"-cp", joined(layout.class_path, ":"), "understudy.shim.Server", given.scratch / "java.json"});
  return {{.words = std::move(words), .streams = Command::Streams::Private}, {}};
}

}  // namespace understudy
