# frozen_string_literal: true

module Understudy
  # The JSON of Ruby's strings, which are bytes with an encoding that they need not be valid in.
  module Strings
    ESCAPES = (0..31).map { |code| [code.chr, Kernel.format('\\u%04x', code)] }.to_h.merge(
      '"' => '\"', '\\' => '\\\\', "\b" => '\\b', "\f" => '\\f', "\n" => '\\n', "\r" => '\\r', "\t" => '\\t'
    ).freeze
    # What String#dump, which is far quicker than gsub, escapes in another way than JSON does.
    UNLIKE_DUMP = /[^ -~\t\n\r]|#[{$@]/.freeze
    SURROGATE = /\xED[\xA0-\xBF][\x80-\xBF]/n.freeze
    SPLIT_PAIR = /\xED[\xA0-\xAF][\x80-\xBF]\xED[\xB0-\xBF]/n.freeze

    class << self
      # @param value [Object]
      # @return [Boolean] whether it is a string that JSON holds as it is
      def text?(value)
        String === value && value.instance_of?(String) &&
          (value.ascii_only? || (value.encoding == Encoding::UTF_8 && value.valid_encoding?))
      end

      # @param string [String]
      # @return [String]
      def text(string)
        return string.dump if string.ascii_only? && !UNLIKE_DUMP.match?(string)
        return tagged(string) unless text?(string)

        %("#{Encoder::ESCAPED.match?(string) ? string.gsub(Encoder::ESCAPED, ESCAPES) : string}")
      end

      # @param symbol [Symbol]
      # @return [String]
      def symbol(symbol)
        name = symbol.to_s
        text?(name) ? %({"$symbol":#{text(name)}}) : %({"$typed":["Symbol",#{tagged(name)}]})
      end

      # @param string [String]
      # @return [String] a JSON string in any case, with stray bytes spelt out
      def readable(string)
        text(String.new(string).force_encoding('UTF-8').scrub { |bytes| bytes.b.dump[1..-2] })
      end

      # @param units [Array<Integer>] UTF-16
      # @return [String] UTF-8, in which a lone surrogate takes three bytes
      def from_utf16(units)
        groups = units.chunk_while { |high, low| high >> 10 == 0x36 && low >> 10 == 0x37 }
        groups.map { |high, low| low ? 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff) : high }.pack('U*')
      end

      private

      # @param string [String]
      # @return [String]
      def tagged(string)
        return %({"$utf16":[#{utf16(string).join(',')}]}) if lone_surrogates?(string)

        bytes = %({"$bytes":"#{[string].pack('m0')}"})
        string.encoding == Encoding::BINARY ? bytes : %({"$typed":["#{string.encoding.name}",#{bytes}]})
      end

      # @param string [String]
      # @return [Boolean] whether nothing else keeps it from being UTF-8
      def lone_surrogates?(string)
        string.encoding == Encoding::UTF_8 && !SPLIT_PAIR.match?(string.b) &&
          string.b.gsub(SURROGATE, '?').force_encoding('UTF-8').valid_encoding?
      end

      # @param string [String]
      # @return [Array<Integer>]
      def utf16(string)
        string.unpack('U*').flat_map { |code| code > 0xffff ? [0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff)] : code }
      end
    end
  end
end
