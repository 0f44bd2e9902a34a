// Finds the directives in a file's comments, and parses each as an effect bound or as an expression.
#include "bundles/expression.hpp"
#include "sources/directives.hpp"
#include "sources/effects/effect.hpp"
#include "sources/grammar.hpp"
#include "tests/fuzz/target.hpp"

void understudy::fuzz(std::string_view input) {
  for (const char* name : {"lib.ts", "lib.py"}) {
    const SourceFile source(*grammar_of(name), std::string(input));
    for (const Directive& directive : directives_in(source, name)) {
      require(directive.line > 0 && directive.column > 0, "a directive has a place");
      if (!directive.name.ends_with("effect")) {
        const Expression parsed(directive.text, {"n", "xs", "result"});
        continue;
      }
      for (const effects::Allowance& allowance : effects::parse_bound(directive.text)) {
        for (const effects::Effect& effect : allowance.effects()) effects::fit(effect, allowance, name);
      }
    }
  }
}
