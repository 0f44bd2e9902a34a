# frozen_string_literal: true

module Understudy
  # Lets one outermost call of the legacy run, and writes its line.
  class RecordedCall < Call
    MAIN_FIBER = :understudy_main_fiber

    @started = 0

    # @return [Integer] counts calls in the order they start
    def self.next_number
      @started += 1
    end

    # @param route [Route]
    # @param args [Array]
    # @param kwargs [Hash, nil]
    def initialize(route, args, kwargs)
      super()
      @route = route
      @args = args
      @kwargs = kwargs
      @number = RecordedCall.next_number
      @test = Recorder.journal.test
      @on = @receiver = @named = @iteration = @line = nil
    end

    # @param site [Site]
    # @param receiver [Object]
    # @param block [Proc, nil]
    # @return [Object] what the caller is to get
    def run(site, receiver, block)
      enter
      plain = plain_arguments unless block || @kwargs
      plain ? begin_plain(receiver, plain) : aside { begin_line(receiver, block) }
      outcome = INTERRUPTED
      result = plain ? site.proceed(receiver, @args, nil, nil) : site.proceed(receiver, *arguments(block))
    rescue Exception => e
      outcome &&= %("error":#{aside { Errors.text(e) }})
      @receiver = nil if constructor?
      raise
    else
      outcome = nil
      plain && write_plain(result, plain) ? result : aside { finish(result) }
    ensure
      aside { write(outcome == INTERRUPTED && broken_off? ? BROKEN_OFF : outcome, effects) } if outcome
      leave
    end

    # Writes the line with the items that have been taken from its enumerator so far, or what its threads have done.
    # @return [void]
    def abandon
      write(@iteration.outcome, @effects) if !@line && Recorder.journal.resume(self)
      end_line(@line) if @line && Recorder.journal.resume(self)
    end

    private

    # @return [void]
    def enter
      thread = Thread.current
      thread[OWN] = self
      Call.outermost = self if thread[MAIN_FIBER]
    end

    # @return [void]
    def leave
      Thread.current[OWN] = nil
      Call.outermost = nil if Call.outermost.equal?(self)
    end

    # @return [Boolean] whether a block has left by `break`, `return` or `throw`
    def broken_off?
      eventful && @events.fetch(:answers, []).any? { |answer| answer.end_with?(",#{BROKEN_OFF}}") }
    end

    # @return [Boolean]
    def constructor?
      @route.kind == :initialize || @route.kind == :new
    end

    # @return [Array<String>, nil] the text of each argument, if all are plain
    def plain_arguments
      writers = @route.arguments
      index = -1
      @args.map { |arg| writers[index += 1]&.text(arg) or break } if writers
    end

    # @param receiver [Object]
    # @param texts [Array<String>]
    # @return [void]
    def begin_plain(receiver, texts)
      aside { Surroundings.prepare } unless Surroundings.prepared?
      @on = Handles::OBJECTS.enrol(receiver) if @route.kind == :method
      @before = texts
      @input = %(,"args":[#{texts.join(',')}])
    end

    # The short way, for a call that only gives a plain value.
    # @param result [Object]
    # @param before [Array<String>]
    # @return [Boolean] whether it was one, and its line is written
    def write_plain(result, before)
      text = @route.results.text(result) unless @eventful
      return false unless text && plain_arguments == before

      order = %(#{%(,"on":#{@on}) if @on},"n":#{@number}) if @on || @route.subject.stateful?
      Recorder.journal.call(%(#{@route.head}#{@input},"return":#{text}#{order}}\n), @test)
      true
    end

    # @param result [Object]
    # @return [Object] what the caller is to get
    def finish(result)
      result = Callbacks.original(result) if Proc === result
      return postpone(result) if enumerator?(result)

      write(returned(result), effects)
      result
    end

    # @param receiver [Object]
    # @param block [Proc, nil]
    # @return [void]
    def begin_line(receiver, block)
      Surroundings.prepare
      @receiver = @route.kind == :function ? @route.subject.target : receiver
      @on = Handles::OBJECTS.enrol(receiver) if @route.kind == :method || @route.kind == :initialize
      @before = @args.map { |arg| safely { encoder.incoming(arg) } }
      texts = block ? [*@before, %({"$block":#{Callbacks.enrol(block)}})] : @before
      @input = %(,"args":[#{texts.join(',')}]#{keywords if @kwargs})
      follow_threads(block)
    end

    # @return [String]
    def keywords
      return ',"kwargs":{"**":{"$opaque":"keywords that are no symbols"}}' unless @kwargs.keys.all?(Symbol)

      @named = @kwargs.transform_values { |arg| safely { encoder.incoming(arg) } }
      texts = @named.map { |name, text| "#{Strings.readable(name.to_s)}:#{text}" }
      %(,"kwargs":{#{texts.join(',')}})
    end

    # @param block [Proc, nil]
    # @return [Array] the arguments, keywords and block that the legacy gets
    def arguments(block)
      return [@args, @kwargs, block && Callbacks.proxy(block)] unless encoder.callbacks

      proxy = Callbacks.method(:proxy)
      [@args.map(&proxy), @kwargs&.transform_values(&proxy), proxy.call(block)]
    end

    # @param result [Object]
    # @return [Boolean] whether another enumerator can take its place
    def enumerator?(result)
      Enumerator === result && !constructor? && [Enumerator, Enumerator::Lazy].include?(result.class)
    end

    # @param result [Object]
    # @return [String] the member `return`
    def returned(result)
      return %("return":#{safely { encoder.text(result) }}) unless constructor?

      @on ||= Handles::OBJECTS.enrol(@receiver = result)
      '"return":null'
    end

    # @param enumerator [Enumerator]
    # @return [Enumerator]
    def postpone(enumerator)
      @effects = effects
      @iteration = Iteration.new(self)
      Recorder.journal.postpone(self)
      @iteration.watch(enumerator) do
        Recorder.quietly { write(@iteration.outcome, effects) if Recorder.journal.resume(self) }
      end
    end

    # @return [String] the members `changed` and `self`
    def effects
      out = +''
      write_changes(out)
      write_state(@receiver, @route.subject.state, out) if @receiver && !@route.subject.state.empty?
      out
    end

    # @param outcome [String]
    # @param effects [String]
    # @return [void]
    def write(outcome, effects)
      @on ||= Handles::OBJECTS.enrol(Object.new) if constructor?
      line = +"#{@route.head}#{%(,"on":#{@on}) if @on}#{@input},#{outcome}#{effects}"
      return end_line(line) unless eventful && background.any?(&:running?)

      @line = line
      Recorder.journal.postpone(self)
    end

    # @param line [String]
    # @return [void]
    def end_line(line)
      write_events(line) if eventful
      line << %(,"take":#{@iteration.taken}) if @iteration
      line << %(,"binds":[#{encoder.bound.join(',')}]) if encoder.bound
      line << %(,"n":#{@number}) if @on || encoder.referred || @route.subject.stateful?
      Recorder.journal.call(line << "}\n", @test)
    end
  end
end
