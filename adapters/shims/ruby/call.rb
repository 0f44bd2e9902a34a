# frozen_string_literal: true

module Understudy
  # One observed call while it runs: what it prints, reads and asks of callbacks and externals.
  class Call
    include Outcalls

    NO_REQUEST = {}.freeze
    EXTERNALS = !Setup['externals'].empty?
    OWN = :understudy_call
    PAUSED = :understudy_paused
    # A block that leaves by `break`, `return` or `throw` answers with this error, and so then does its call.
    BREAK = '$break'
    BROKEN_OFF = '"error":{"type":"$break","message":""}'
    INTERRUPTED = '"return":{"$opaque":"throw"}'

    class << self
      # @return [Call, nil] the call being served, on whatever thread, or the one recorded on the main fiber
      attr_accessor :outermost
      # @return [Boolean] whether threads are watched
      attr_writer :following

      # @return [Call, nil] the call that the running code is part of
      def current
        thread = Thread.current
        thread[OWN] || (@outermost if @outermost && (!Setup.output || thread.equal?(Thread.main)))
      end

      # @return [Call, nil] the current call, unless a callback, an external or the shim itself is running
      def observing
        call = (Background.origin if @following && !Thread.current[OWN]) || current
        call if call && !call.equal?(Thread.current[PAUSED])
      end
    end
    @outermost = @following = nil

    # @return [Boolean] whether there is anything for #write_events to write
    attr_reader :eventful

    # @param request [Hash] where a served call's answers and reads come from
    def initialize(request = NO_REQUEST)
      @request = request
      @encoder = nil
      @eventful = false
    end

    # @return [Encoder]
    def encoder
      @encoder ||= Encoder.new
    end

    # Runs the block unobserved.
    # @return [Object] what the block returns
    def aside
      before = Thread.current[PAUSED]
      Thread.current[PAUSED] = self
      yield
    ensure
      Thread.current[PAUSED] = before
    end

    # @return [Boolean] whether its threads have an external or a callback to call
    def patient?
      EXTERNALS || (@eventful && @events.key?(:patient))
    end

    # @return [Array<Background>] the threads that it started
    def background
      events[:background] ||= []
    end

    # @return [Reads]
    def reads
      events[:reads] ||= Reads.new(@request['reads'])
    end

    # @param stream [Symbol] :stdout or :stderr
    # @param text [String]
    # @return [void]
    def printed(stream, text)
      (events[stream] ||= ''.b) << text.b
    end

    # @yieldreturn [String] JSON
    # @return [String] that, or an opaque value if the program's own methods kept it from being encoded
    def safely
      yield
    rescue StandardError, SystemStackError, ScriptError => e
      encoder.opaque("a value whose encoding raised #{e.class}", +'')
    end

    # Compares @args and @kwargs with their texts from before the call, which are in @before and @named.
    # @param out [String]
    # @return [void]
    def write_changes(out)
      changes = @before.each_with_index.map { |text, index| change(index, text, @args[index]) }
      @named&.each { |name, text| changes << change(name, text, @kwargs[name]) }
      out << ',"changed":{' << changes.compact.join(',') << '}' if changes.any?
    end

    # @param out [String]
    # @return [void]
    def write_events(out)
      out << ',"calls":[' << @events[:calls].join(',') << ']' if @events[:calls]
      %i[stdout stderr].each { |stream| out << %(,"#{stream}":) << output(@events[stream]) if @events[stream] }
      out << ',"answers":[' << @events[:answers].join(',') << ']' if @events[:answers]
      encoder.write(@events[:parameters], out << ',"parameters":', 0) if @events[:parameters]
      encoder.write(@events[:reads].made, out << ',"reads":', 0) if @events[:reads]&.unanswered
    end

    # @param object [Object]
    # @param members [Array<String>] methods, or else instance variables; those that it lacks are left out
    # @param out [String]
    # @return [void]
    def write_state(object, members, out)
      texts = members.map do |name|
        text = safely { probe(object, name) }
        "#{Strings.text(name)}:#{text}" if text
      end
      out << ',"self":{' << texts.compact.join(',') << '}' if texts.any?
    end

    private

    # @param block [Proc, nil]
    # @return [void]
    def follow_threads(block)
      return unless block || [*@before, *@named&.values].any? { |text| text.include?('{"$callback":') }

      Background.watch
      events[:patient] = true
    end

    # @param key [Integer, Symbol]
    # @param before [String]
    # @param argument [Object]
    # @return [String, nil] a member of `changed`
    def change(key, before, argument)
      after = safely { encoder.text(argument) }
      "#{Strings.readable(key.to_s)}:#{after}" unless after == before
    end

    # @return [Hash{Symbol => Object}]
    def events
      @events = {} unless @eventful
      @eventful = true
      @events
    end

    # @param bytes [String]
    # @return [String] JSON
    def output(bytes)
      text = bytes.dup.force_encoding('UTF-8')
      Strings.text(text.valid_encoding? ? text : bytes)
    end

    # @param object [Object]
    # @param name [String]
    # @return [String, nil] JSON
    def probe(object, name)
      reader = Names.method_in(Names.singleton_of(object), name.to_sym)
      return encoder.text(object.__send__(name)) if reader && reader.owner != Kernel

      variable = :"@#{name.delete_prefix('@')}"
      return unless Forms::VARIABLES.bind(object).call.include?(variable)

      encoder.text(Forms::VARIABLE.bind(object).call(variable))
    end
  end
end
