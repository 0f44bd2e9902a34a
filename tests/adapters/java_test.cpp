#include <catch2/catch.hpp>

#include "adapters/host.hpp"

namespace understudy {

TEST_CASE("Java answers in the sandbox, and writes only to its temporary folder") {
  const ScratchFolder root;
  write_file(root.path() / "Notes.java", R"(
    import java.nio.file.*;
    public class Notes {
      public static long draft() throws Exception {
        return Files.size(Files.write(Files.createTempFile("draft", null), new byte[3]));
      }
      public static void save() throws Exception { Files.write(Paths.get("notes.txt"), new byte[3]); }
    })");
  const Host host({"the legacy", {.words = {"Notes.java"}, .root = root.path()}, {{.name = "Notes"}}});
  Batch batch;
  for (const std::string op : {"draft", "save"}) {
    batch.begin_unit(batch.units.size(), true);
    batch.text() += R"("subject":"Notes","args":[],"op":")" + op + '"';
    batch.end_request();
  }
  host.open(Inputs::Invented)->run(batch);

  REQUIRE(batch.units[0].fate == Fate::Answered);
  CHECK(batch.reply(0) == R"("return":3)");
  CHECK(batch.units[1].fate == Fate::Denied);
  CHECK_FALSE(fs::exists(root.path() / "notes.txt"));
}

}  // namespace understudy
