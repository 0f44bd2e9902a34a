# frozen_string_literal: true

module Understudy
  # The protocol's two streams, moved to private descriptors. The program's stdin is empty, and its stdout is stderr.
  class Channel
    CHUNK = 1 << 15
    # Seconds for which a reply may wait for those that follow it.
    HOLD = 0.02

    def initialize
      @input = $stdin.dup.binmode
      @output = $stdout.dup.binmode
      @output.sync = true
      $stdin.reopen(File::NULL)
      $stdout.reopen($stderr)
      @replies = +''
      @process = Process.pid
      @due = 0.0
      watch_forks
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

    # Adds a reply, and sends those that have waited long enough.
    # @param reply [String]
    # @return [void]
    def <<(reply)
      @replies << reply
      flush if now > @due
    end

    private

    # A child must get to #flush before it answers another request.
    # @return [void]
    def watch_forks
      [Kernel, Kernel.singleton_class, Process.singleton_class].each do |home|
        Site.wrap(home, :fork, :channel) { |site, *call| site.proceed(*call).tap { |child| @due = 0.0 unless child } }
      end
    end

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
