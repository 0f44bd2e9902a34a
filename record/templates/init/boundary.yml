# What the legacy is, and which of its behaviour to record. Paths start from the folder that holds .understudy/.
# While this file is as `init` wrote it, `understudy discover` may replace it with a proposal.

legacy:
  # Give one of these four:
  # require: [lib/words.py]       # source files; or installed modules, with `language: python`
  # program: [./payroll]          # a command-line program: argv, stdin and files in; output, status and files out
  # server: [./words-server]      # a process that speaks the protocol
  # command: [./words-once]       # run once a call: a JSON request in, a JSON reply out
  #
  # runtime: [python2]            # the interpreter for `require:`, if it is not the usual one

subjects:
  Main:                           # any name; without a target, it is the top-level functions
    # operations: [split, quote]  # every public one, if this is left out
  # Cache:
  #   target: LruCache            # a class, module or exported object
  #   state: self.size            # compared after each call
  # Registry:
  #   target: registry
  #   stateful: true              # its calls depend on earlier ones, and form one ordered trace

# What `understudy record` runs, unless it is given a command or --inputs.
# driver: [python3, -m, unittest]

# contracts:
#   Main.quote:
#     requires: ["args[0].length < 4096"]
#     ensures: ["result.length >= args[0].length"]

# Dependencies whose calls are recorded, and answered from the recording on replay.
# externals:
#   - { target: mailer, operations: [send] }

# Looser comparison: tolerance, or unordered, ignore or placeholder: true.
# compare:
#   - { op: Main.split, path: "return[*].weight", tolerance: 0.01 }

# Secrets, beside those that are known by their names and shapes.
# redact:
#   - { path: "args[0].card_number" }

# Where the legacy may write when it is given invented inputs.
# sandbox: { writable: [.cache] }
