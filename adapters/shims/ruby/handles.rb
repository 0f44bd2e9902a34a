# frozen_string_literal: true

module Understudy
  # The numbers by which subject objects and callbacks are known in this process.
  class Handles
    # @return [Hash{Class => String}] the subject that each class is
    SUBJECTS = {}.compare_by_identity

    def initialize
      @numbers = {}.compare_by_identity
      @objects = {}
      @last = 0
    end

    # @param object [Object]
    # @return [Integer, nil]
    def number_of(object)
      @numbers[object]
    end

    # @param object [Object]
    # @return [Integer] its number, which is the next one if it had none
    def enrol(object)
      @numbers[object] ||= (@last += 1)
    end

    # @param number [Integer]
    # @param object [Object]
    # @return [Object] the object
    def bind(number, object)
      @numbers[object] = number
      @objects[number] = object
    end

    # @param number [Integer]
    # @return [Object, nil]
    def [](number)
      @objects[number]
    end

    # @param number [Integer]
    # @return [Object] the subject object
    def object(number)
      @objects.fetch(number) { raise ArgumentError, "no object has the number #{number}" }
    end

    # @param number [Integer]
    # @return [void]
    def drop(number)
      object = @objects.delete(number)
      @numbers.delete(object) if @numbers[object] == number
    end

    OBJECTS = new
    CALLBACKS = new
  end
end
