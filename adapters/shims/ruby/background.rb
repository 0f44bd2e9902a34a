# frozen_string_literal: true

module Understudy
  # A thread that a call started. It may call out after the call has returned, and that counts for the call.
  class Background
    PATIENCE = 1.0 # seconds
    VARIABLE = :@understudy_background
    # The places of the blocks whose threads have outlasted that once.
    @endless = {}

    # Prepended to Thread.
    module Made
      # @return [void]
      def initialize(*, &block)
        Background.follow(self, block)
        super
      end
      ruby2_keywords(:initialize) if respond_to?(:ruby2_keywords, true)
    end

    # Prepended to Thread's singleton class; these two do not call `initialize`.
    module Started
      %i[start fork].each do |name|
        define_method(name) { |*args, &block| super(*args, &block).tap { |thread| Background.follow(thread, block) } }
        ruby2_keywords(name) if respond_to?(:ruby2_keywords, true)
      end
    end

    class << self
      # @return [Hash{Array => true}]
      attr_reader :endless

      # @return [void]
      def watch
        return if Thread.include?(Made)

        Call.following = true
        Thread.prepend(Made)
        Thread.singleton_class.prepend(Started)
      end

      # @param thread [Thread]
      # @param block [Proc, nil]
      # @return [void]
      def follow(thread, block)
        call = Call.observing
        call.background << thread.instance_variable_set(VARIABLE, new(call, thread, block)) if block && call&.patient?
      end

      # @return [Call, nil] the one that started the running thread, while that is still waited for
      def origin
        thread = Thread.current
        thread.instance_variable_get(VARIABLE).call if thread.instance_variable_defined?(VARIABLE)
      end
    end

    # @param (see .follow)
    # @param call [Call]
    def initialize(call, thread, block)
      @call = call
      @thread = thread
      @place = block.source_location
      @deadline = Surroundings::CLOCK.call(Process::CLOCK_MONOTONIC) + PATIENCE
    end

    # @return [Call, nil]
    def call
      @call if Surroundings::CLOCK.call(Process::CLOCK_MONOTONIC) < @deadline
    end

    # @return [Boolean]
    def running?
      @thread.alive?
    end

    # @return [void]
    def wait
      Thread.pass
      sleep(0.001) while running? && call && !Background.endless[@place]
      Background.endless[@place] = true if running?
      @call = nil
    end
  end
end
