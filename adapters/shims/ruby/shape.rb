# frozen_string_literal: true

module Understudy
  # The source of a Writer#text that checks and writes values like a sample in one pass. A value of another shape goes
  # the general way. Keys get into the source only through String#dump.
  class Shape
    WIDEST = 40
    # As a UTF-8 pattern it raises on broken text, and on other encodings unless they hold only ASCII.
    ESCAPED = /["\\\x00-\x1f]/u.freeze
    ESCAPED_BUT_QUOTES = /[\\\x00-\x1f]/u.freeze

    # @param sample [Object] a value that Writer::PLAIN can write
    def initialize(sample)
      @lines = []
      @variables = 0
      @lines << %("#{template(sample, 'top', 0)}")
    end

    # @return [String]
    def source
      <<~RUBY
        # frozen_string_literal: true
        def text(value)
          top = value
          #{@lines.join("\n")}
        rescue ArgumentError, EncodingError
          Writer::PLAIN.text(value)
        end
      RUBY
    end

    private

    # Adds the lines that check a variable and prepare it for interpolation.
    # @param sample [Object]
    # @param name [String] a variable whose value is probably like the sample
    # @param depth [Integer]
    # @return [String] the inside of a string literal that then gives the value's JSON
    def template(sample, name, depth)
      return string(name) if Strings.text?(sample)
      return list(sample, name, depth) if Array === sample && !sample.empty?
      return table(sample, name, depth) if Hash === sample && record?(sample.keys)

      small = " unless ::Integer === #{name} && #{name} < #{2**53} && #{name} > #{-(2**53)}" if Integer === sample
      @lines << "(#{name} = Writer::PLAIN.text(#{name}, #{depth}) or return)#{small}"
      "\#{#{name}}"
    end

    # @param keys [Array]
    # @return [Boolean]
    def record?(keys)
      keys.size.between?(1, WIDEST) && (keys.all?(Symbol) || keys.all?(String)) && keys.uniq == keys &&
        keys.all? { |key| Strings.text?(key.to_s) && !key.to_s.start_with?('$') }
    end

    # @return [String] a new variable's name
    def fresh
      "v#{@variables += 1}"
    end

    # @param condition [String]
    # @return [void]
    def expect(condition)
      @lines << "return Writer::PLAIN.text(value) unless #{condition}"
    end

    # @param type [Class]
    # @param name [String]
    # @return [String] a condition
    def exactly(type, name)
      "::#{type} === #{name} && #{name}.instance_of?(::#{type})"
    end

    # @param name [String]
    # @return (see #template)
    def string(name)
      expect(exactly(String, name))
      @lines << "#{name} = Strings.text(#{name})[1..-2] if Shape::ESCAPED.match?(#{name})"
      %(\\"\#{#{name}}\\")
    end

    # @param (see #template)
    # @return (see #template)
    def list(sample, name, depth)
      return strings(name) if sample.all?(String)

      texts = fresh
      @lines << "#{texts} = []"
      each_item(name) { |item| @lines << %(#{texts} << "#{template(sample[0], item, depth + 1)}") }
      "[\#{#{texts}.join(',')}]"
    end

    # One search of the joined strings is quicker than one of each.
    # @param name [String]
    # @return (see #template)
    def strings(name)
      text = fresh
      each_item(name) { |item| expect(exactly(String, item)) }
      @lines << %(#{text} = #{name}.join('","'); #{name} = #{name}.size)
      expect(%(!Shape::ESCAPED_BUT_QUOTES.match?(#{text}) && (#{name} == 0 || #{text}.count('"') == 2 * #{name} - 2)))
      @lines << %(#{name} = #{name} == 0 ? '' : '"')
      "[\#{#{name}}\#{#{text}}\#{#{name}}]"
    end

    # Adds a loop over a list, and the block adds its body.
    # @param name [String]
    # @yieldparam item [String] a variable
    # @return [void]
    def each_item(name)
      index, item = Array.new(2) { fresh }
      expect(exactly(Array, name))
      @lines << "#{index} = -1" << "while (#{index} += 1) < #{name}.size" << "#{item} = #{name}[#{index}]"
      yield item
      @lines << 'end'
    end

    # @param (see #template)
    # @return (see #template)
    def table(sample, name, depth)
      keys = sample.keys.map { |key| [key, fresh, fresh] }
      expect("#{exactly(Hash, name)} && #{name}.size == #{keys.size}")
      @lines << "#{keys.flat_map { |_, *variables| variables }.join(', ')} = #{name}.flatten"
      members = keys.map do |key, label, item|
        expect(same_key(key, label))
        "#{Strings.text(key.to_s).dump[1..-2]}:#{template(sample[key], item, depth + 1)}"
      end
      Symbol === keys[0][0] ? %({\\"$symbols\\":{#{members.join(',')}}}) : "{#{members.join(',')}}"
    end

    # Ruby shares the frozen strings that it uses as keys, so they are most often the very same.
    # @param key [String, Symbol]
    # @param name [String]
    # @return [String] a condition
    def same_key(key, name)
      text = key.to_s.dump
      return ":#{text} == #{name}" if Symbol === key

      "#{text}.equal?(#{name}) || #{exactly(String, name)} && #{text} == #{name}"
    end
  end
end
