# frozen_string_literal: true

module Understudy
  # Makes the call that a request asks for, and writes the members of its reply.
  class ServedCall < Call
    # @param request [Hash]
    # @param subject [Subject, nil]
    # @param functions [Hash{String => Subject::Operation}] those of the subject that were looked up before
    # @param coverage [Coverage, nil]
    def initialize(request, subject, functions, coverage)
      super(Encoder.new(request['binds'] || []), request)
      @subject = subject
      @functions = functions
      @coverage = coverage
      @args = @kwargs = @block = @before = @receiver = @error = nil
    end

    # @param out [String]
    # @return [void]
    def answer(out)
      @coverage&.before_call(@request['cover'])
      out << outcome
      write_changes(@before, @args, @kwargs, out) if @before
      write_events(out) if eventful
      covered = @coverage.after_call if @coverage && @request['cover']
      write_state(@receiver, @subject.state, out) if @receiver && !@subject.state.empty?
      @coverage&.before_call(false) if @receiver && !@subject.state.empty?
      out << ',"coverage":[' << covered.join(',') << ']' if covered
      place = Errors.place(@error) if @error && @request['cover']
      encoder.write(place, out << ',"raised_at":', 0) if place
    end

    private

    # @return [String] the members `return` and `error`
    def outcome
      raise ArgumentError, "there is no subject #{@request['subject'].inspect}" unless @subject&.target

      decode
      result = observed { @request['op'] == '$new' ? construct : invoke(*destination) }
      Enumerator === result ? iterate(result) : %("return":#{safely { encoder.text(result) }})
    rescue Exception => e
      %("error":#{Errors.text(@error = e)})
    end

    # @return [Object] what the block returns
    def observed
      Surroundings.prepare
      Call.outermost = self
      yield
    ensure
      Call.outermost = nil
    end

    # @return [void]
    def decode
      json = @request['args'] || []
      @args = Decoder.value(json)
      @block = @args.pop if Proc === @args.last && json.last.key?('$block')
      @kwargs = Decoder.record(@request['kwargs']).transform_keys(&:to_sym) if @request['kwargs']&.any?
      @before = {}
      @args.each_with_index { |arg, index| @before[index] = encoder.text(arg) }
      @kwargs&.each { |name, arg| @before[name] = encoder.text(arg) }
    end

    # @return [Array(Object, Symbol)] the receiver and the method
    def destination
      op = @request['op']
      return [@receiver = Handles::OBJECTS.object(@request['on']), op.split('.').last.to_sym] if @request['on']

      function = (@functions[op] ||= @subject.lookup(op).find(&:receiver))
      @receiver = @subject.target
      return [function.receiver, function.name] if function

      @args.unshift(op)
      @before = nil
      [@receiver, :public_send]
    end

    # The object has its number before `initialize` runs, which may pass it to a block.
    # @return [nil]
    def construct
      type = @subject.target
      on = @request['on']
      @receiver = if Names.source_of(type.singleton_class.instance_method(:new))
                    Handles::OBJECTS.bind(on, invoke(type, :new))
                  else
                    Handles::OBJECTS.bind(on, Decoder::ALLOCATE.bind(type).call).tap { |new| invoke(new, :initialize) }
                  end
      nil
    ensure
      Handles::OBJECTS.drop(on) unless @receiver
    end

    # @param receiver [Object]
    # @param name [Symbol]
    # @return [Object]
    def invoke(receiver, name)
      args = @args
      block = @block
      *args, block = args if !block && Proc === args.last && !room_for?(receiver, name, args.size)
      @kwargs ? receiver.__send__(name, *args, **@kwargs, &block) : receiver.__send__(name, *args, &block)
    end

    # @param receiver [Object]
    # @param name [Symbol]
    # @param count [Integer]
    # @return [Boolean] whether the method takes that many positional arguments
    def room_for?(receiver, name, count)
      kinds = Names.method_in(Names.singleton_of(receiver), name)&.parameters&.map(&:first) || [:rest]
      kinds.include?(:rest) || kinds.count(:req) + kinds.count(:opt) >= count
    end

    # @param enumerator [Enumerator]
    # @return [String] the members `return` and `error`
    def iterate(enumerator)
      iteration = Iteration.new(self)
      observed { iteration.take(enumerator, @request['take']) }
      @error = iteration.error
      iteration.outcome
    end
  end
end
