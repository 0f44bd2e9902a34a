# frozen_string_literal: true

module Understudy
  # Writes the values of one place, such as an operation's results, where that runs none of the program's code:
  # strings, symbols, numbers, and shallow lists and tables of them. The text is the Encoder's. Once it has seen
  # many values, it compiles a method for their shape.
  class Writer
    LESSONS = 300

    # Gives up where the Encoder would look at a class.
    class Plain < Encoder
      # @param value [Object]
      # @param depth [Integer]
      # @return [String, nil]
      def text(value, depth = 0)
        Kernel.catch(self) { write(value, +'', depth) }
      end

      private

      # @return [void]
      def other(*)
        Kernel.throw(self)
      end
    end
    PLAIN = Plain.new

    # @return [Array<Writer>] one for each position in a call's arguments, of all but the longest calls
    def self.for_arguments
      Array.new(8) { new }
    end

    def initialize
      @seen = @bytes = 0
    end

    # @param value [Object]
    # @return [String, nil] JSON, or nil if the value needs the Encoder
    def text(value)
      text = PLAIN.text(value)
      return unless text

      @seen += 1
      @bytes += text.bytesize
      # A short value may have an empty list where others show what it holds.
      instance_eval(Shape.new(value).source, __FILE__, __LINE__) if @seen > LESSONS && text.bytesize * @seen >= @bytes
      text
    end
  end
end
