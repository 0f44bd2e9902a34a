// Reads a bundle. The input gets a right checksum, or nothing past that check would be reached.
#include "bundles/bundle.hpp"

#include <sys/mman.h>

#include "bundles/example.hpp"
#include "tests/fuzz/target.hpp"

void understudy::fuzz(std::string_view input) {
  static const fs::path file = fmt::format("/proc/self/fd/{}", memfd_create("bundle", 0));
  const std::string text = std::string(input) + "\n";
  Sha256 sum;
  sum.add(text);
  write_file(file, text + "checksum: " + sum.finish() + "\n");
  BundleReader bundle(file);
  ExampleText pieces;
  for (std::string block; bundle.next_block(block);) {
    for (std::string_view rest = block; !rest.empty();) {
      const std::string_view line = take_example(rest);
      pieces.scan(line);
      parse_example(line);
    }
  }
}
