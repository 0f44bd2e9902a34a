# frozen_string_literal: true

module Understudy
  # Makes the call that a request asks for, and writes its reply.
  class ServedCall < Call
    # @param subject [Subject, nil]
    # @param request [Hash]
    # @param coverage [Coverage, nil]
    def initialize(subject, request = NO_REQUEST, coverage = nil)
      super(request)
      @encoder = Encoder.new(request['binds'] || [])
      @subject = subject
      @coverage = coverage
      @args = @kwargs = @block = @before = @named = @receiver = @error = nil
    end

    # @return [String] the reply's line
    def reply
      @coverage&.before_call(@request['cover'])
      complete(outcome)
    end

    # Takes over a call that PlainCalls has made.
    # @param request [Hash] with the arguments as they were
    # @param args [Array] as the call left them
    # @param result [Object]
    # @param error [Exception, nil]
    # @return [String] the reply's line
    def reply_after(request, args, result, error)
      @request = request
      decode
      @args = args
      complete(error ? raised(error) : returned(result))
    end

    private

    # @param outcome [String] the members `return` and `error`
    # @return [String] the reply's line
    def complete(outcome)
      out = +%({"id":#{@request['id']},#{outcome})
      write_changes(out) if @before
      if eventful
        background.each(&:wait)
        write_events(out)
      end
      write_coverage(out) if @request['cover']
      write_state(@receiver, @subject.state, out) if @receiver && !@subject.state.empty?
      out << ',"selves":[' << selves.join(',') << ']' if @request['probe']
      @coverage&.before_call(false) if @request['probe'] || (@receiver && !@subject.state.empty?)
      out << "}\n"
    end

    # @return [Array<String>] the state of the objects that the request asks about
    def selves
      @request['probe'].map do |number|
        object = Handles::OBJECTS[number]
        subject = Handles::SUBJECTS[Names.class_of(object)]
        next unless subject

        out = +%({"id":#{number},"subject":#{Strings.text(subject)})
        write_state(object, Setup['subjects'][subject]['state'], out)
        out << '}'
      end.compact
    end

    # @param out [String]
    # @return [void]
    def write_coverage(out)
      covered = @coverage&.after_call
      out << ',"coverage":[' << covered.join(',') << ']' if covered&.any?
      place = Errors.place(@error) if @error
      encoder.write(place, out << ',"raised_at":', 0) if place
    end

    # @return [String] the members `return` and `error`
    def outcome
      raise ArgumentError, "there is no subject #{@request['subject'].inspect}" unless @subject&.target

      decode
      Kernel.catch(self) { return returned(observed { @request['op'] == '$new' ? construct : invoke(*destination) }) }
      BROKEN_OFF
    rescue Exception => e
      raised(e)
    end

    # @param result [Object]
    # @return [String] the members `return` and `error`
    def returned(result)
      Enumerator === result ? iterate(result) : %("return":#{safely { encoder.text(result) }})
    end

    # @param error [Exception]
    # @return [String] the member `error`
    def raised(error)
      %("error":#{Errors.text(@error = error)})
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
      @before = @args.map { |arg| encoder.text(arg) }
      @named = @kwargs&.transform_values { |arg| encoder.text(arg) }
      follow_threads(@block)
    end

    # @return [Array(Object, Symbol)] the receiver and the method
    def destination
      op = @request['op']
      return [@receiver = Handles::OBJECTS.object(@request['on']), op.split('.').last.to_sym] if @request['on']

      function = @subject.function(op)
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
