#include <catch2/catch.hpp>

#include "adapters/host.hpp"

using namespace understudy;

TEST_CASE("a C program answers inside the sandbox, which refuses its writes") {
  const ScratchFolder root;
  write_file(root.path() / "old.c", R"(
    #include <stdio.h>
    int next(int n) { printf("at %d", n); return n + 1; }
    int save(void) { return fopen("saved", "w") != NULL; }
  )");
  const Host host({.role = "the legacy", .program = {.words = {"old.c"}, .root = root.path()}, .subjects = {{"S"}}});
  Batch batch;
  for (const char* request : {R"("subject":"S","op":"next","args":[1])", R"("subject":"S","op":"save","args":[])"}) {
    batch.begin_unit(0, false);
    batch.text() += request;
    batch.end_request();
  }
  host.open(Inputs::Invented)->run(batch);
  REQUIRE(batch.units[0].fate == Fate::Answered);
  CHECK(batch.reply(0) == R"("return":2,"stdout":"at 1")");
  CHECK(batch.units[1].fate == Fate::Denied);
  CHECK_FALSE(fs::exists(root.path() / "saved"));
}
