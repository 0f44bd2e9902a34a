# frozen_string_literal: true

module Understudy
  # The file that one process records into. It takes no lock, since a signal handler may call a subject: each
  # line is added by a single String#<<, and each batch by a single write.
  class Journal
    BATCH = 1 << 16
    # Lines are written at once until there are this many, so a short process loses none however it ends.
    UNBUFFERED = 200
    TEST = :understudy_test

    def initialize
      @loaded = []
      @test = %({"test":#{Strings.readable(Setup.relative($PROGRAM_NAME))}}\n)
      @parallel = false
      @unfinished = {}.compare_by_identity
      begin_file(UNBUFFERED)
    end

    # @param file [String]
    # @return [void]
    def loaded(file)
      return if @loaded.include?(file)

      check_process
      @loaded << file
      add(loaded_line(file))
    end

    # Attributes the calls that the block makes, on its thread and on any that run no test of their own.
    # @param name [String]
    # @return [Object] what the block returns
    def during_test(name)
      outer = @test
      @parallel ||= !Thread.current.equal?(Thread.main)
      Thread.current[TEST] = line = %({"test":#{Strings.readable(name)}}\n)
      @test = line if Thread.current.equal?(Thread.main)
      yield
    ensure
      Thread.current[TEST] = nil
      @test = outer if Thread.current.equal?(Thread.main)
      flush
    end

    # @return [String] the line that names the running test
    def test
      (@parallel && Thread.current[TEST]) || @test
    end

    # @param line [String]
    # @param test [String]
    # @return [void]
    def call(line, test)
      check_process
      line = test + line unless test.equal?(@written)
      @written = test
      add(line)
    end

    # @param call [RecordedCall] waits for its enumerator, and is written when the process ends at the latest
    # @return [void]
    def postpone(call)
      check_process
      @unfinished[call] = true
    end

    # @param call [RecordedCall]
    # @return [Boolean] whether it was still waiting
    def resume(call)
      check_process
      @unfinished.delete(call) || false
    end

    # Writes all that waits, and from now on each line at once: exit handlers may yet make calls.
    # @return [void]
    def close
      check_process
      @unbuffered = Float::INFINITY
      @unfinished.dup.each_key(&:abandon)
      flush
    end

    private

    # @param unbuffered [Numeric]
    # @return [void]
    def begin_file(unbuffered)
      @process = Process.pid
      @unbuffered = unbuffered
      @file = @written = nil
      @lines = +@loaded.map { |file| loaded_line(file) }.join.force_encoding('UTF-8')
      @unfinished.clear
    end

    # A forked child leaves its parent's lines to the parent. It may well be killed, so it holds none back.
    # @return [void]
    def check_process
      begin_file(Float::INFINITY) unless Process.pid == @process
    end

    # @param file [String]
    # @return [String]
    def loaded_line(file)
      %({"loaded":#{Strings.readable(file)},"language":"ruby"}\n)
    end

    # @param line [String]
    # @return [void]
    def add(line)
      @lines << line
      flush if (@unbuffered -= 1) >= 0 || @lines.bytesize > BATCH
    end

    # @return [void]
    def flush
      check_process
      lines = @lines
      @lines = +''
      lines = lines.byteslice((@file ||= create).syswrite(lines)..-1) until lines.empty?
    rescue SystemCallError, IOError => e
      STDERR.syswrite("understudy: calls were not recorded: #{e.message}\n") # rubocop:disable Style/GlobalStdStream
      mark_loss
    end

    # @return [void]
    def mark_loss
      IO.new(IO.sysopen("#{Setup.output}/ruby.lost", 'a'), 'ab').close
    rescue SystemCallError
      nil
    end

    # @return [IO]
    def create
      name = "ruby-#{@process}-#{Surroundings::CLOCK.call(Process::CLOCK_REALTIME, :nanosecond)}.jsonl"
      IO.new(IO.sysopen("#{Setup.output}/#{name}", 'a'), 'ab')
    end
  end
end
