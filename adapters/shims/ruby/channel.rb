# frozen_string_literal: true

module Understudy
  # The protocol's two streams, moved to private descriptors. The program's stdin is empty, and its stdout is stderr.
  class Channel
    CHUNK = 1 << 15
    # Seconds for which a reply may wait for those that follow it.
    HOLD = 0.02

    # @return [String] the replies that are yet to be sent
    attr_reader :replies

    def initialize
      @input = $stdin.dup.binmode
      @output = $stdout.dup.binmode
      @output.sync = true
      $stdin.reopen(File::NULL)
      $stdout.reopen($stderr)
      @replies = +''
      @process = Process.pid
      @due = 0.0
    end

    # @yieldparam lines [String] all the whole lines that have arrived
    # @return [void]
    def each_chunk
      rest = ''.b
      while (chunk = read)
        last = chunk.rindex("\n")
        next rest << chunk unless last

        @due = now + HOLD
        yield((rest << chunk.byteslice(0, last)).force_encoding('UTF-8'))
        rest = chunk.byteslice(last + 1, CHUNK)
        flush
      end
      yield(rest.force_encoding('UTF-8')) unless rest.empty?
      flush
    end

    # Sends the replies if they have waited long enough.
    # @return [void]
    def replied
      flush if Surroundings::CLOCK.call(Process::CLOCK_MONOTONIC) > @due
    end

    private

    # @return [String, nil]
    def read
      @input.readpartial(CHUNK)
    rescue EOFError
      nil
    end

    # @return [Float]
    def now
      Surroundings::CLOCK.call(Process::CLOCK_MONOTONIC)
    end

    # @return [void]
    def flush
      exit!(0) unless Process.pid == @process # a child that the program forked has returned into the shim
      @output.write(@replies)
      @replies.clear
      @due = now + HOLD
    end
  end
end
