# frozen_string_literal: true

module Understudy
  # The procs, methods and blocks that a caller passes: observed when recording, and stood in for when serving.
  module Callbacks
    # Extends a function that the caller passed, so that calling it is observed wherever it is kept.
    module Observed
      %i[call [] yield ===].each do |name|
        define_method(name) { |*args, &block| Callbacks.invoke(self, args) { super(*args, &block) } }
        ruby2_keywords(name) if respond_to?(:ruby2_keywords, true)
      end

      # @param other [Object]
      # @return [Boolean]
      def ==(other)
        super(Callbacks.original(other))
      end

      # @param other [Object]
      # @return [Boolean]
      def eql?(other)
        super(Callbacks.original(other))
      end
    end

    # Prepended to Proc, so that a proxy describes itself as the proc behind it. A proxy cannot be extended instead:
    # Method#call would pass on a plain copy of it.
    module Proxy
      %i[arity parameters source_location binding hash inspect to_s == eql?].each do |name|
        define_method(name) do |*args|
          original = Callbacks.original(self)
          equal?(original) ? super(*args) : original.__send__(name, *args.map { |arg| Callbacks.original(arg) })
        end
        ruby2_keywords(name) if respond_to?(:ruby2_keywords, true)
      end
    end

    @proxies = {}.compare_by_identity
    @originals = {}.compare_by_identity
    @makers = {}
    @lent = {}.compare_by_identity

    class << self
      # @param number [Integer]
      # @return [Proc] answers from the request of whichever call is being served
      def stand_in(number)
        Handles::CALLBACKS[number] ||
          Handles::CALLBACKS.bind(number, proc { |*args| Call.observing&.ask(number, args) })
      end

      # @param function [Proc, Method]
      # @return [Integer, nil]
      def number_of(function)
        Handles::CALLBACKS.number_of(original(function))
      end

      # Starts to observe a function that the caller passed.
      # @param function [Proc, Method]
      # @return [Integer]
      def enrol(function)
        function = original(function)
        function.extend(Observed) if Setup.output && !function.frozen?
        Handles::CALLBACKS.enrol(function)
      end

      # @param value [Object]
      # @return [Object] the proc behind it, if it is a proxy
      def original(value)
        @originals.fetch(value, value)
      end

      # Yielding to a proc calls none of its methods, so the subject is handed another in its place.
      # @param value [Object]
      # @return [Object] a proxy if it is a proc, and else the value
      def proxy(value)
        return value unless Proc === value && !@originals.key?(value)

        Proc.prepend(Proxy) if @proxies.empty?
        @proxies[value] ||= maker(value).call(value).tap do |proxy|
          proxy.ruby2_keywords if proxy.respond_to?(:ruby2_keywords) && !fixed?(value)
          @originals[proxy] = value
        end
      end

      # @param function [Proc, Method]
      # @param args [Array]
      # @return [Object] what the block, which calls the function, returns
      def invoke(function, args, &real)
        call = Call.observing
        number = number_of(function) if call
        number ? call.forward(number, args, &real) : yield
      end

      # What a proxy does. `instance_eval` and `class_eval` give it another self, which it passes on.
      # @param function [Proc]
      # @param context [Object] the proxy's self
      # @param args [Array]
      # @param block [Proc, nil]
      # @return [Object]
      def relay(function, context, args, block)
        return announce(function, args) { invoke(function, args) { function.call(*args, &block) } } if equal?(context)

        in_class = Module === context && !caller_locations(2, 1)[0].label.to_s.include?('instance_e')
        invoke(function, args) { context.__send__(in_class ? :class_exec : :instance_exec, *args, &function) }
      end

      # Has the listener run around each call of a block, for as long as an external is given that.
      # @param function [Proc, nil]
      # @param listener [Proc] takes the arguments, and a block that makes the call
      # @yieldparam proxy [Proc, nil]
      # @return [Object] what the block returns
      def lend(function, listener)
        @lent[original(function)] = listener if function
        yield proxy(function)
      ensure
        @lent.delete(original(function))
      end

      private

      # @param (see .invoke)
      # @return [Object]
      def announce(function, args, &real)
        @lent.key?(function) ? @lent[function].call(args, &real) : yield
      end

      # @param function [Proc]
      # @return [Boolean] whether it is a lambda with required parameters only
      def fixed?(function)
        function.lambda? && function.parameters.all? { |kind, _| %i[req block].include?(kind) }
      end

      # Hash#map and Proc#curry look at a lambda's arity, so its proxy has the same.
      # @param function [Proc]
      # @return [Proc] makes a proxy for functions like this one
      def maker(function)
        names = fixed?(function) ? Array.new(function.arity) { |index| "arg#{index}" } : ['*args']
        kind = function.lambda? ? 'lambda' : 'proc'
        @makers[[kind, names]] ||= instance_eval(<<-RUBY, __FILE__, __LINE__ + 1)
          # lambda do |target|
          #   proc { |*args, &block| Callbacks.relay(target, self, [*args], block) }
          # end
          lambda do |target|
            #{kind} { |#{[*names, '&block'].join(', ')}| Callbacks.relay(target, self, [#{names.join(', ')}], block) }
          end
        RUBY
      end
    end
  end
end
