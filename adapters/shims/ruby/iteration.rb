# frozen_string_literal: true

module Understudy
  # What an enumerator that a call returned gives: drawn from it when serving, and watched when recording.
  class Iteration
    LIMIT = 10_000

    # @return [Exception, nil]
    attr_reader :error

    # @param call [Call]
    def initialize(call)
      @call = call
      @items = []
      @error = nil
      @ended = @endless = @started = false
    end

    # @param enumerator [Enumerator]
    # @param count [Integer, nil]
    # @return [void]
    def take(enumerator, count)
      return if count == 0

      enumerator.each do |*values|
        add(values)
        @endless = !count && @items.size > LIMIT
        break if @endless || @items.size == count
      end
    rescue Exception => e
      @error = e
    end

    # @param enumerator [Enumerator]
    # @yield once the first pass over it is over
    # @return [Enumerator] one like it, for the caller
    def watch(enumerator, &finished)
      watched = Enumerator.new(-> { enumerator.size }) do |consumer|
        next enumerator.each { |*values| consumer.yield(*values) } if @started

        first_pass(enumerator, consumer, finished)
      end
      watched = watched.lazy if Enumerator::Lazy === enumerator
      watched.define_singleton_method(:inspect) { enumerator.inspect }
      watched
    end

    # @return [Integer] how many items were asked for
    def taken
      @items.size + (@ended || @error ? 1 : 0)
    end

    # @return [String] the members `return` and `error`
    def outcome
      return %("return":{"$opaque":"more than #{LIMIT} items"}) if @endless

      items = %("return":{"$iterator":[#{@items.join(',')}]})
      @error ? %(#{items},"error":#{Errors.text(@error)}) : items
    end

    private

    # @param values [Array] what was yielded at once
    # @return [void]
    def add(values)
      @items << @call.aside { @call.safely { @call.encoder.text(values.size > 1 ? values : values[0]) } }
    end

    # The enumerator's code is part of the call, and the consumer's is not.
    # @param enumerator [Enumerator]
    # @param consumer [Enumerator::Yielder]
    # @param finished [Proc]
    # @return [Object]
    def first_pass(enumerator, consumer, finished)
      @started = true
      outer = Thread.current[Call::OWN]
      Thread.current[Call::OWN] = @call
      enumerator.each { |*values| give(values, consumer, outer) }.tap { @ended = true }
    rescue Exception => e
      @error = e if Thread.current[Call::OWN].equal?(@call)
      raise
    ensure
      Thread.current[Call::OWN] = outer
      finished.call
    end

    # @param values [Array]
    # @param consumer [Enumerator::Yielder]
    # @param outer [Call, nil] the call that the consumer is part of
    # @return [Object] what the consumer's block returns
    def give(values, consumer, outer)
      add(values)
      Thread.current[Call::OWN] = outer
      consumer.yield(*values).tap { Thread.current[Call::OWN] = @call }
    end
  end
end
