# frozen_string_literal: true

module Understudy
  # What the calls of one operation have in common.
  class Route
    # @return [Subject]
    attr_reader :subject
    # @return [String] how their lines start
    attr_reader :head
    # @return [Symbol] :function, :method, :initialize, or :new for a class's own `new`
    attr_reader :kind
    # @return [Array<Writer>, nil] for the arguments, unless their calls always have more to write than a result
    attr_reader :arguments
    # @return [Writer]
    attr_reader :results

    # @param subject [Subject]
    # @param operation [Subject::Operation]
    def initialize(subject, operation)
      @subject = subject
      @head = %({"subject":#{Strings.text(subject.name)},"op":#{Strings.text(operation.op)})
      @kind = operation.receiver ? :function : :method
      @kind = operation.name if operation.op == '$new'
      @arguments = (Writer.for_arguments if operation.op != '$new' && subject.state.empty?)
      @results = Writer.new
    end
  end

  # A wrapped method of the legacy. Its receiver decides which subject a call belongs to, if any: several may
  # inherit it, and an instance of a subclass is not the subject's.
  class OperationSite < Site
    # @return [Route, nil] for any other receiver
    attr_writer :default

    def initialize(*)
      @by_receiver = {}.compare_by_identity
      @by_class = {}.compare_by_identity
      @default = nil
      super
    end

    # @param route [Route]
    # @param receiver [Object, nil] nil for the target's instances
    # @param target [Object]
    # @return [void]
    def add(route, receiver, target)
      return @default ||= route if Names::MAIN.equal?(receiver)

      receiver ? @by_receiver[receiver] ||= route : @by_class[target] ||= route
    end

    # @param (see Site#call)
    # @return [Object]
    def call(receiver, args, kwargs, block)
      route = @by_receiver[receiver] || @default || @by_class[Names.class_of(receiver)] unless Call.current
      route ? RecordedCall.new(route, args, kwargs).run(self, receiver, block) : proceed(receiver, args, kwargs, block)
    end
  end
end
