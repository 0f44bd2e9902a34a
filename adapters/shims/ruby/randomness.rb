# frozen_string_literal: true

module Understudy
  # One use of a shared random generator inside a call. Where the request has no answer, the real method runs
  # with the caller's arguments, so that tests which seed it see the numbers that they always saw.
  class Randomness
    # A draw from more integers than this would not give the same one again, so it is kept as entropy.
    FINEST = 2**50

    # The `random:` that Array#sample and #shuffle are given: it draws what they would have drawn.
    Picker = Struct.new(:reads) do
      # @param bound [Integer]
      # @return [Integer]
      def rand(bound)
        bound == 1 ? 0 : Randomness.new(reads, [bound], -> { Random.rand(bound) }).rand
      end
    end

    # @param reads [Reads]
    # @param args [Array] with any keywords last
    # @param real [Proc]
    def initialize(reads, args, real)
      @reads = reads
      @args = args
      @real = real
    end

    # Kernel#rand, which drops the sign and the fraction of its limit.
    # @return [Numeric, nil]
    def kernel_rand
      limit = @args[0]
      limit = limit.to_i.abs if Numeric === limit
      draw([0, false].include?(limit) ? nil : limit)
    end

    # Random.rand, and the random_number methods.
    # @return [Numeric]
    def rand
      draw(@args[0] == 0 ? nil : @args[0])
    end

    # @return [Integer]
    def seed
      @reads.seeded = true unless @args.empty?
      @real.call
    end

    # @return [String]
    def bytes
      size = @args[0] || 16
      Integer === size ? @reads.entropy(size, &@real) : @real.call
    end

    # Random.new, which reads a seed unless it is given one.
    # @return [Random]
    def generator
      return @real.call unless @args.empty?

      @real.call([@reads.entropy(16) { Random.urandom(16) }.unpack1('H*').hex])
    end

    # Array#sample, #shuffle and #shuffle!.
    # @return [Object]
    def pick
      options = Hash === @args.last ? @args.last : {}
      return @real.call unless shared?(options.fetch(:random, Random))

      @real.call(@args.grep_v(Hash), options.merge(random: Picker.new(@reads)))
    end

    private

    # @param generator [Object]
    # @return [Boolean]
    def shared?(generator)
      Random.equal?(generator) || (Module === generator && Names.of(generator) == 'SecureRandom') ||
        (RUBY_VERSION < '3' && Random::DEFAULT.equal?(generator))
    end

    # @param limit [Numeric, Range, nil]
    # @return [Numeric, nil]
    def draw(limit)
      low, width = span(limit)
      return @real.call if @reads.seeded || !width&.positive? || @args.size > 1

      return low + wide_draw(low, width) if Integer === width && width > FINEST

      answer = @reads.draw
      return low + (Integer === width ? (answer.to_r * width).floor : answer * width) if answer

      @real.call.tap { |number| @reads.fresh('random', share(number, low, width)) }
    end

    # @param low [Integer]
    # @param width [Integer]
    # @return [Integer] below the width
    def wide_draw(low, width)
      size = ((width - 1).bit_length + 7) / 8
      @reads.entropy(size) { [(@real.call - low).to_s(16).rjust(2 * size, '0')].pack('H*') }.unpack1('H*').hex % width
    end

    # @param limit [Numeric, Range, nil]
    # @return [Array(Object, Numeric), nil] the least result, and how many integers or how wide an interval follow
    def span(limit)
      return [0, limit || 1.0] if limit.nil? || Integer === limit || Float === limit
      return unless Range === limit && limit.begin.respond_to?(:-) && limit.end.respond_to?(:-)

      width = limit.end - limit.begin
      return unless Integer === width || Float === width

      [limit.begin, Integer === width && !limit.exclude_end? ? width + 1 : width]
    end

    # @param number [Object]
    # @param low [Object]
    # @param width [Numeric]
    # @return [Float] the draw that gives the number again
    def share(number, low, width)
      guess = Integer === width ? Rational((2 * (number - low)) + 1, 2 * width).to_f : (number - low) / width
      near = Float === width ? [guess, guess.prev_float, guess.next_float] : []
      exact = near.find { |draw| low + (draw * width) == number }
      (exact || guess).clamp(0.0, 1.0.prev_float)
    end
  end
end
