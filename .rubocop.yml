AllCops:
  TargetRubyVersion: 2.5
  NewCops: enable
  SuggestExtensions: false
  Exclude: ["build*/**/*", "node_modules/**/*", "tests/prove/cases/**/*", "tests/prove/{effects,contracts}/*"]

# The shim handles objects whose methods the program may have overridden or removed. `String === value` and
# `count == 0` call none of them.
Style/CaseEquality: { Enabled: false }
Style/NumericPredicate: { Enabled: false }

# Whatever a call raises is its result, an exit too.
Lint/RescueException:
  Exclude: ["adapters/shims/**/*"]
# RuboCop 1.39 crashes on Proc#ruby2_keywords.
Lint/UselessRuby2Keywords: { Enabled: false }

Metrics/AbcSize: { Max: 40 }
Metrics/ClassLength: { Max: 160 }
Metrics/CyclomaticComplexity: { Max: 18 }
Metrics/MethodLength: { Max: 22 }
Metrics/ModuleLength: { Max: 160 }
Metrics/PerceivedComplexity: { Max: 18 }
