# What Ruby's core and standard library do. docs/effects.md gives the keys.

# What the language calls by itself, and what a built-in may call on its receiver and arguments.
- {names: <mutable>}  # strings can be changed in place
- {names: <text>, implicit: to_s $maybe inspect $elements}
- {names: <key>, implicit: "$maybe hash eql?"}
- {names: <equal>, implicit: == $maybe <=> $elements}
- {names: <iterate>, implicit: each}
- {names: <index>, implicit: "[]"}
- {names: <store>, implicit: "[]="}
- {names: <missing>, implicit: method_missing}
- {names: <write>, implicit: $maybe method_missing}
- {names: <receiver>, implicit: $maybe each method_missing}
- {names: <any>, implicit: $maybe <text> <key> <equal> === + coerce to_str to_int to_ary to_hash to_path to_json}

# What can raise, besides input and output.
- {of: <fails>, names: Integer Float JSON.parse Date.parse}

- {names: puts print p pp warn printf $>.* $stdout.* $stderr.* STDOUT.* STDERR.*, effect: Console}
- {names: rand Random.rand SecureRandom.*, effect: Random, returns: Scalar}
- {of: "Array#", names: sample shuffle, effect: Random, returns: unknown, guess: true}
- {names: Time.now Date.today DateTime.now Process.clock_gettime, effect: Clock, returns: Scalar}
- {names: Time, effect: Clock, bare: true, returns: Scalar}
- {names: sleep, effect: Timer}
- {names: "ENV.fetch ENV.key? ENV.include?", effect: Env<$0>, returns: Scalar}
- {names: ENV.*, read: Env<$name>, write: Env<$name>, effect: Env, value: Scalar}
- {of: File IO Dir, names: "read readlines foreach binread exist? file? directory? size glob entries", effect: FsRead<$0>}
- {names: File.write File.binwrite IO.write File.delete File.unlink Dir.mkdir FileUtils.*, effect: FsWrite<$0>}
- {names: File File.open, effect: "Open<$0, $1:mode>", returns: File, release: close}
- {of: "File#", names: "read gets readlines each_line eof?", effect: FsRead, shared: true}
- {of: "File#", names: write puts print << flush, effect: FsWrite, shared: true}
- {names: "File#close"}
- {of: "Scalar# Object#", names: send __send__ public_send instance_eval instance_exec method then yield_self display to_proc, effect: Unknown, returns: unknown}
- {names: ARGV.* ARGF.* STDIN.* $stdin.*, read: Unknown, effect: Unknown, returns: unknown}
- {names: system exec spawn IO.popen Open3.*, effect: Run<$0>, returns: unknown}
- {names: Net.HTTP Net.HTTP.* URI.open TCPSocket TCPSocket.*, effect: Net<$0>, returns: unknown}
- {names: Socket.gethostname Process.pid Dir.pwd, effect: Sys<$name>}

- {names: Exception Comparable Enumerable, returns: instance}
- {names: StandardError ScriptError SystemExit Interrupt, returns: instance, base: Exception}
- {names: NotImplementedError LoadError, returns: instance, base: ScriptError}
- {names: NoMethodError, returns: instance, base: NameError}
- {names: ArgumentError TypeError RuntimeError RangeError IndexError ZeroDivisionError IOError NameError FrozenError, returns: instance, base: StandardError}
- {names: KeyError StopIteration, returns: instance, base: IndexError}
- names: >-
    Integer Float String Rational BigDecimal format sprintf loop block_given? private public protected module_function
    private_constant private_class_method deprecate_constant __method__ __FILE__ __LINE__ __dir__ Regexp Regexp.* Range
    Complex Time.gm Time.local Time.mktime caller File.extname CGI.escape CGI.escapeHTML JSON.pretty_generate Math.* Date Date.parse Time.utc Time.at URI File.join File.basename File.dirname JSON.generate
    Digest.* Base64.* Scalar#*
  returns: Scalar
- {names: JSON.parse}
- {names: $1 $2 $3 $4 $5 $6 $7 $8 $9 $~ $& $` $' RUBY_VERSION, value: Scalar}
- {names: exit abort, effect: Throw<SystemExit>}

- {names: Hash, returns: any, stores: all}
- {names: Set, returns: any, stores: elements}
- {names: Array, returns: any, stores: all, shares: true}
- {names: Logger, returns: instance}
- {of: "Logger#", names: debug info warn error fatal, effect: Console | Unknown}
- {of: Digest.MD5 Digest.SHA1 Digest.SHA256 Digest.SHA512, names: file, effect: FsRead<$0>, returns: Scalar}
- {of: "Object#", names: to_s to_str, returns: Scalar, shares: true, guess: true}
- {of: "Object#", names: to_a to_ary to_h to_set, returns: copy, shares: true, implicit: $maybe each method_missing <key>, guess: true}
- of: "Object#"
  names: >-
    to_i to_f to_r to_sym inspect size length empty? strip lstrip rstrip chomp chop upcase downcase capitalize
    swapcase start_with? end_with? sub gsub match match? tr squeeze ljust rjust center delete_prefix delete_suffix ord
    chr hex oct b bytesize encoding encode valid_encoding? ascii_only? casecmp casecmp? succ pred abs round
    floor ceil truncate divmod fdiv pow gcd lcm zero? nonzero? positive? negative? even? odd? nan? finite? integer? times
    upto downto step each_char each_byte each_line strftime iso8601 year mon month day hour sec wday yday utc_offset usec unpack1 pack
    quo div modulo remainder numerator denominator bit_length infinite? abs2 conj conjugate real? getbyte byteslice
    unicode_normalize scrub exclude_end? message backtrace
  returns: Scalar
  guess: true
- of: "Object#"
  names: nil? is_a? kind_of? instance_of? respond_to? frozen? equal? object_id
  returns: Scalar
  implicit: none
  guess: true
- of: "Object#"
  names: hash eql? include? member? cover? key? has_key? value? any? all? none? one? count sum join index rindex find_index between? clamp
  returns: Scalar
  implicit: $maybe each <any>
  guess: true
- {of: "Object#", names: split chars bytes codepoints digits lines scan unpack keys, returns: Array, guess: true}
- {of: "Object#", names: each each_with_index each_index each_key each_value each_pair reverse_each freeze tap itself, returns: receiver, guess: true}
- of: "Object#"
  names: >-
    dup clone select reject filter grep sort sort_by reverse rotate uniq compact values values_at take drop
    take_while drop_while merge slice except find_all grep_v minmax union intersection difference
  returns: copy
  implicit: $maybe each initialize_copy method_missing <key> <equal>
  guess: true
- {of: "Object#", names: map collect filter_map transform_values, returns: mapped, callback: now, guess: true}
- {of: "Object#", names: flat_map flatten each_slice each_cons tally invert transform_keys transpose, returns: any, stores: unknown, guess: true}
- {of: "Object#", names: group_by zip partition product chunk_while slice_when, returns: nested, guess: true}
- {of: "Object#", names: each_with_object, returns: first, callback: memo, guess: true}
- {of: "Object#", names: first last fetch dig detect min max min_by max_by, returns: element, implicit: $maybe each <equal>, guess: true}
- {of: "Object#", names: reduce inject, returns: folded, callback: fold, implicit: $maybe each + (*), guess: true}
- of: "Object#"
  names: >-
    << push unshift concat clear sort! sort_by! map! collect! select! filter! reject! delete_if keep_if merge! uniq!
    compact! flatten! reverse! gsub! sub! tr! strip! chomp! chop! squeeze! upcase! downcase! capitalize! delete! lstrip! rstrip!
    encode! force_encoding setbyte rotate! transform_values! transform_keys!
  effect: Mutate<$this>
  stores: last
  returns: receiver
  guess: true
- {of: "Object#", names: pop shift delete_at slice!, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array# Hash# any#", names: delete insert store append prepend replace update add, effect: Mutate<$this>, stores: last, returns: element}
- {of: "Scalar#", names: insert prepend replace, effect: Mutate<$this>, returns: receiver}
- {of: "Array# Hash# any#", names: find, returns: element}
