# frozen_string_literal: true

module Understudy
  # The server's short way with one operation, for requests that have only arguments without tags. If a call turns out
  # to do more than return a plain value, its ServedCall finishes the reply.
  class PlainCalls
    # @param subject [Subject]
    # @param name [String]
    def initialize(subject, name)
      @subject = subject
      function = subject.function(name)
      @receiver = function&.receiver
      @function = function&.name
      @method = name.split('.').last.to_sym
      @arguments = Writer.for_arguments
      @results = Writer.new
      @call = ServedCall.new(subject)
    end

    # @param request [Hash]
    # @param line [String] its text
    # @return [String, nil] the reply, or nil if the request is not for it and nothing has run
    def reply(request, line)
      return unless request['args']
      return @function && run(@receiver, @function, request, line) if request.size == 4

      object = Handles::OBJECTS[request['on']] if request.size == 5
      run(object, @method, request, line) if object
    end

    private

    # @param receiver [Object]
    # @param name [Symbol]
    # @param (see #reply)
    # @return [String]
    def run(receiver, name, request, line)
      args = request['args']
      Surroundings.prepare
      Call.outermost = @call
      result = receiver.__send__(name, *args)
    rescue Exception => e
      finish(args, line, nil, e)
    else
      Call.outermost = nil
      text = @results.text(result) unless @call.eventful
      text && unchanged?(args, line) ? %({"id":#{request['id']},"return":#{text}}\n) : finish(args, line, result, nil)
    end

    # The arguments come last in a request, so those that are still written as its end have not changed.
    # @param args [Array]
    # @param line [String]
    # @return [Boolean] false if in doubt
    def unchanged?(args, line)
      texts = +',"args":['
      index = -1
      while (index += 1) < args.size
        text = @arguments[index]&.text(args[index])
        return false unless text

        (index == 0 ? texts : texts << ',') << text
      end
      line.end_with?(texts << ']}')
    end

    # @param args [Array]
    # @param line [String]
    # @param result [Object]
    # @param error [Exception, nil]
    # @return [String]
    def finish(args, line, result, error)
      Call.outermost = nil
      call = @call
      @call = ServedCall.new(@subject)
      call.reply_after(JSON.parse(line, max_nesting: false), args, result, error)
    end
  end
end
