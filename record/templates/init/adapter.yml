# What the replacement is, and how its names and shapes map to the legacy's. Where they are the same,
# `understudy verify --require FILE` needs nothing from this file.
# While it is as `init` wrote it, `understudy init --from-spec BUNDLE` may replace it with the bundle's own names.

# replacement:
#   require: [src/words.js]       # or program:, server: or command:, as in boundary.yml

# subjects:
#   Main:
#     target: Tokenizer
#     operations:
#       split: { call: tokenize, args: ["{text: args[0]}"], result: result.tokens }

# The legacy's error type, with the replacement's. The messages are then not compared.
# errors:
#   ValueError: SyntaxError

# classes:
#   Point: Vector

# externals:
#   mailer.send: { call: Outbox.post, args: ["args[0].to", "args[0].body"] }
