# frozen_string_literal: true

module Understudy
  # One call's reads of the clock and of random generators. The request's `reads` answer as many as they can.
  class Reads
    # @return [Hash{String => Array}] every read so far
    attr_reader :made
    # @return [Boolean] whether the real clock or a real generator answered any
    attr_reader :unanswered
    # @return [Boolean] whether the call seeded the shared generator, whose numbers then follow from its code
    attr_accessor :seeded

    # @param given [Hash{String => Array}, nil]
    def initialize(given)
      @given = given || {}
      @made = {}
      @unanswered = @seeded = false
    end

    # @return [Integer] microseconds since 1970
    def clock
      answer = given('clock') || @given['clock']&.last
      answer ? note('clock', Decoder.value(answer)) : fresh('clock', next_microsecond)
    end

    # @param moment [Time, Date, Object] what a test's stub gave as the present
    # @return [Object] the same
    def stubbed(moment)
      time = Time === moment || !moment.respond_to?(:to_time) ? moment : moment.to_time
      fresh('clock', (time.to_r * 1_000_000).floor) if Time === time
      moment
    end

    # @return [Numeric, nil] the request's next draw
    def draw
      answer = given('random')
      note('random', answer) if answer
    end

    # @param size [Integer]
    # @yieldreturn [String] that many real random bytes
    # @return [String]
    def entropy(size)
      answer = given('entropy')
      return [note('entropy', answer)].pack('H*') if answer&.size == size * 2

      yield.tap { |bytes| fresh('entropy', bytes.unpack1('H*')) }
    end

    # Notes a read that the request did not answer.
    # @param kind [String]
    # @param value [Object]
    # @return [Object] the value
    def fresh(kind, value)
      @unanswered = true
      note(kind, value)
    end

    private

    # @param kind [String]
    # @return [Object, nil]
    def given(kind)
      @given[kind]&.at(@made[kind]&.size || 0)
    end

    # @param (see #fresh)
    # @return [Object] the value
    def note(kind, value)
      (@made[kind] ||= []) << value
      value
    end

    # Waits for the tick, lest dropping the nanoseconds put this time before one that a test has just read.
    # @return [Integer]
    def next_microsecond
      start = Surroundings::CLOCK.call(Process::CLOCK_REALTIME, :microsecond)
      100.times do
        now = Surroundings::CLOCK.call(Process::CLOCK_REALTIME, :microsecond)
        return now if now != start
      end
      start
    end
  end
end
