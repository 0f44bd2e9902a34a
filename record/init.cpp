#include "record/init.hpp"

#include "bundles/bundle.hpp"
#include "bundles/error.hpp"
#include "record/skeleton.hpp"
#include "record/templates.hpp"
#include "record/timecapsule.hpp"

namespace understudy {
namespace {

// A link that leads nowhere is the user's too.
bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::string wrote(const fs::path& path, std::string_view content) {
  replace_file(path, content);
  return fmt::format("Wrote {}\n", shown(path));
}

std::string kept(const fs::path& path) { return fmt::format("Kept {}, which is there already\n", shown(path)); }

std::string offer(const fs::path& path, std::string_view content) {
  return is_taken(path) ? kept(path) : wrote(path, content);
}

std::string templates(const Project& project) {
  std::string done = offer(project.boundary, template_named("init/boundary.yml"));
  return done + offer(project.adapter, template_named("init/adapter.yml"));
}

std::string next_steps(const Project& project) {
  const char* const first =
      is_unwritten(project.boundary, "boundary.yml")
          ? "  understudy discover --require OLD_FILE -- TEST_COMMAND   fill boundary.yml in; or edit it yourself\n"
          : "";
  return fmt::format(
      "\nNext:\n{}"
      "  understudy record                                        observe the legacy\n"
      "  understudy synthesize                                    freeze what it did into a bundle\n"
      "  understudy verify --require NEW_FILE                     check the replacement\n"
      "`understudy doctor` checks the set-up at any point.\n",
      first);
}

std::string skeletons(const Project& project, const InitOptions& options) {
  BundleReader bundle(options.from_spec);
  const fs::path folder = project.root_of(project.adapter) / "replacement";
  std::string done;
  std::vector<std::string> server;
  std::string next =
      fmt::format("name the replacement in {}, and map what is named differently", shown(project.adapter));
  if (!options.language.empty()) {
    const ServerSkeleton skeleton = server_skeleton(bundle, options.language);
    // Half of one skeleton, among other files, would not build.
    for (const auto& [name, content] : skeleton.files) {
      if (name != "run" || !is_taken(folder / name) || read_file(folder / name) == content) continue;
      fail("{}: this starts another server; move {} away first", shown(folder / name), shown(folder));
    }
    for (const auto& [name, content] : skeleton.files) done += offer(folder / name, content);
    server = {"sh", "replacement/run"};
    next = fmt::format("fill in the functions of {}", shown(folder / skeleton.to_fill_in));
  }
  const std::string adapter = adapter_skeleton(bundle.head(), server);
  const bool as_generated =
      fs::exists(project.adapter) && read_file(project.adapter) == adapter_skeleton(bundle.head(), {});
  if (is_unwritten(project.adapter, "adapter.yml") || (as_generated && !server.empty())) {
    done += wrote(project.adapter, adapter);
  } else {
    done += kept(project.adapter);
    if (read_file(project.adapter) != adapter) done += "Take what it lacks from this:\n\n" + adapter;
  }
  const bool usual = fs::absolute(options.from_spec).lexically_normal() == project.folder() / "spec_bundle.yml";
  return fmt::format("{}\nNext: {}, and run\n  understudy verify{}\n", done, next,
                     usual ? "" : " --spec " + for_shell(options.from_spec));
}

}  // namespace

bool is_unwritten(const fs::path& file, const std::string& name) {
  return !is_taken(file) || (fs::is_regular_file(file) && read_file(file) == template_named("init/" + name));
}

bool ignore_last_report(const Project& project) {
  const fs::path path = project.folder() / ".gitignore";
  if (is_taken(path)) return false;
  replace_file(path, project.last_report().filename().string() + "\n");
  return true;
}

std::string init(const Project& project, const InitOptions& options) {
  if (!options.language.empty() && options.from_spec.empty()) {
    fail("--language goes with --from-spec BUNDLE, which says what operations the server has");
  }
  // First what may fail, so that a failure leaves nothing behind.
  const std::string dockerfile = options.timecapsule ? timecapsule(project, options.require) : "";
  const std::string main = options.from_spec.empty() ? templates(project) : skeletons(project, options);
  std::string done =
      ignore_last_report(project) ? fmt::format("Wrote {}\n", shown(project.folder() / ".gitignore")) : "";
  if (options.timecapsule) done += offer(project.folder() / "Dockerfile", dockerfile);
  return done + main + (options.from_spec.empty() ? next_steps(project) : "");
}

}  // namespace understudy
