# frozen_string_literal: true

module Understudy
  # Which lines and branches of the program's own files each call ran, from the interpreter's counters.
  class Coverage
    BUCKETS = 16

    def initialize
      require 'coverage.so'
      @counters = Object.__send__(:remove_const, :Coverage) # the program may have a class of that name
      @counters.start(lines: true, branches: true)
      @origins = Hash.new { |origins, file| origins[file] = origin(file) }
      @last = @at_load = nil
      spare_libraries
    end

    # Notes what loading the program ran.
    # @return [void]
    def loaded
      @at_load = @counters.peek_result
    end

    # @param measured [Boolean] whether #after_call follows
    # @return [void]
    def before_call(measured)
      @last = measured ? @last || counts : nil
    end

    # @return [Array<Integer>] one number for each line and branch that ran, and its count's power of two
    def after_call
      before = @last
      @last = counts
      @last.each_with_object([]) { |(file, now), pieces| add_pieces(@origins[file], before[file] || [], now, pieces) }
    end

    # @return [Hash{String => Hash}] the reply to $coverage
    def missed
      @counters.peek_result.select { |file, _| @origins[file] }.map do |file, now|
        loading = @at_load[file] || { lines: [], branches: {} }
        lines = now[:lines].each_index.select { |index| now[:lines][index] && (loading[:lines][index] || 0) == 0 }
        unreached = lines.select { |index| now[:lines][index] == 0 }.map(&:succ)
        [Setup.real(file),
         { 'lines' => lines.size, 'missed_lines' => unreached, 'missed_branches' => missed_branches(now, loading) }]
      end.to_h
    end

    private

    # Reading the counters takes time for every file that has any. A library compiled like this has none, or on some
    # versions those of the last source that had its name.
    # @return [void]
    def spare_libraries
      origins = @origins
      RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |file|
        compile_file(file).tap { compile('nil', file, file) } unless origins[file]
      end
    end

    # @return [Hash{String => Array}] the counters of each of the program's own files
    def counts
      @counters.peek_result.each_with_object({}) do |(file, result), own|
        next unless @origins[file]

        own[file] = result[:branches].each_value.with_object(result[:lines].dup) do |arms, all|
          all.concat(arms.values)
        end
      end
    end

    # @param file [String]
    # @return [Integer, nil] where its numbers start, the same in every process; nil unless it is the program's
    def origin(file)
      return unless Setup.own?(file) || Setup.entry_for(file)

      Setup.relative(file).each_byte.reduce(0) { |hash, byte| ((hash * 257) + byte) * 48_271 % 2_000_000_011 }
    end

    # @param origin [Integer]
    # @param before [Array<Integer, nil>]
    # @param now [Array<Integer, nil>]
    # @param pieces [Array<Integer>]
    # @return [void]
    def add_pieces(origin, before, now, pieces)
      index = now == before ? 0 : now.size
      while (index -= 1) >= 0
        next if now[index] == before[index]

        hits = now[index] - (before[index] || 0)
        pieces << (origin + (index * BUCKETS) + [hits.bit_length, BUCKETS].min - 1) if hits > 0
      end
    end

    # A condition that only loading evaluated is none that a call could reach.
    # @param now [Hash]
    # @param loading [Hash]
    # @return [Array<Integer>]
    def missed_branches(now, loading)
      missed = now[:branches].select do |condition, arms|
        arms.value?(0) && !(arms == loading[:branches][condition] && arms.values.any?(&:positive?))
      end
      missed.keys.map { |_kind, _number, line| line }.uniq.sort
    end
  end
end
