#include "bundles/project.hpp"

namespace understudy {

fs::path Project::root_of(const fs::path& file) const {
  return file.parent_path().filename() == ".understudy" ? file.parent_path().parent_path() : root;
}

void Project::locate() {
  adapter_named = !adapter.empty();
  const fs::path here = fs::current_path();
  root = here;
  while (!fs::is_directory(folder()) && root.has_relative_path()) root = root.parent_path();
  if (!fs::is_directory(folder())) root = here;
  const bool in_project = fs::is_directory(here / ".understudy");
  for (fs::path* named : {&adapter, &corpus, &spec, &boundary}) {
    if (named->empty()) continue;
    *named = fs::absolute(*named).lexically_normal();
    if (!in_project) root = root_of(*named);
  }
  if (boundary.empty()) boundary = folder() / "boundary.yml";
  if (corpus.empty()) corpus = folder() / "corpus.jsonl";
  if (spec.empty()) spec = folder() / "spec_bundle.yml";
  if (adapter.empty()) adapter = folder() / "adapter.yml";
}

}  // namespace understudy
