# What Ruby's core and standard library do. docs/effects.md gives the keys.
- {names: puts print p pp warn printf $stdout.* $stderr.* STDOUT.* STDERR.*, effect: Console}
- {names: rand Random.rand SecureRandom.*, effect: Random, returns: Scalar}
- {of: "Array#", names: sample shuffle, effect: Random, returns: unknown, guess: true}
- {names: Time.now Date.today DateTime.now Process.clock_gettime, effect: Clock, returns: Scalar}
- {names: Time, effect: Clock, bare: true, returns: Scalar}
- {names: sleep, effect: Timer}
- {names: "ENV.fetch ENV.key? ENV.include?", effect: Env<$0>, returns: Scalar}
- {names: ENV.*, read: Env<$name>, write: Env<$name>, effect: Env, value: Scalar}
- {of: File IO Dir, names: "read readlines foreach binread exist? file? directory? size glob entries", effect: FsRead<$0>}
- {names: File.write File.binwrite IO.write File.delete File.unlink Dir.mkdir FileUtils.*, effect: FsWrite<$0>}
- {names: File File.open, effect: "Open<$0, $1>", returns: File, release: close}
- {of: "File#", names: read gets readlines each_line write puts close}
- {names: system exec spawn IO.popen Open3.*, effect: Run<$0>, returns: unknown}
- {names: Net.HTTP Net.HTTP.* URI.open TCPSocket TCPSocket.*, effect: Net<$0>, returns: unknown}
- {names: Socket.gethostname Process.pid Dir.pwd, effect: Sys<$name>}

- {names: Exception StandardError, returns: instance}
- {names: ArgumentError TypeError RuntimeError RangeError IndexError ZeroDivisionError IOError, returns: instance, base: StandardError}
- {names: KeyError, returns: instance, base: IndexError}
- names: >-
    Integer Float String Rational BigDecimal format sprintf loop block_given? private public protected module_function
    private_constant Math.* Date Date.parse Time.utc Time.at URI File.join File.basename File.dirname JSON.generate
    Digest.* Base64.* Scalar#*
  returns: Scalar
- {names: JSON.parse}
- {names: Array Hash Set, returns: any, stores: all}
- of: "Object#"
  names: >-
    nil? is_a? kind_of? respond_to? frozen? to_s to_i to_f to_sym inspect class hash eql? size length empty? include? key?
    any? all? none? count sum join index strip upcase downcase start_with? end_with? sub gsub match? tr ljust rjust abs
    round floor ceil zero? positive? negative? even? odd? between? clamp times upto each_char strftime
  returns: Scalar
  guess: true
- {of: "Object#", names: split chars lines scan keys, returns: Array, guess: true}
- {of: "Object#", names: each each_with_index each_value each_pair freeze tap, returns: receiver, guess: true}
- of: "Object#"
  names: dup to_a to_h select reject filter sort sort_by reverse uniq compact values take drop merge
  returns: copy
  guess: true
- {of: "Object#", names: map collect filter_map, returns: mapped, guess: true}
- {of: "Object#", names: flat_map flatten group_by zip partition each_slice, returns: unknown, guess: true}
- {of: "Object#", names: first last fetch dig detect min max min_by max_by, returns: element, guess: true}
- {of: "Object#", names: reduce inject, returns: folded, callback: fold, guess: true}
- of: "Object#"
  names: << push unshift concat clear sort! sort_by! map! select! reject! merge! uniq! reverse! gsub! sub! strip!
  effect: Mutate<$this>
  stores: last
  returns: receiver
  guess: true
- {of: "Object#", names: pop shift delete_at, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array# Hash#", names: delete insert store, effect: Mutate<$this>, stores: last, returns: element}
- {of: "Array# Hash#", names: find, returns: element}
