# frozen_string_literal: true

module Understudy
  # The tagged forms of values other than JSON's own. Library classes are known by name, so none gets loaded.
  module Forms
    VARIABLES = Kernel.instance_method(:instance_variables)
    VARIABLE = Kernel.instance_method(:instance_variable_get)
    # The field of an $object that holds the string, list or table that it also is.
    CONTENTS = '(contents)'

    # For each built-in class, a value's tag and payload. Without a tag, the payload is a plain copy.
    BUILT_IN = {
      'String' => ->(string) { [nil, String.new(string)] },
      'Array' => ->(array) { [nil, [].replace(array)] },
      'Hash' => ->(hash) { [nil, {}.replace(hash)] },
      'Set' => ->(set) { ['$set', set.to_a] },
      'Rational' => ->(number) { ['$rational', number.to_s] },
      'Complex' => ->(number) { ['$typed', ['Complex', number.rectangular]] },
      'BigDecimal' => lambda do |number|
        next ['$typed', ['BigDecimal', number.to_f]] unless number.finite?

        ['$decimal', number.to_s(number.exponent.abs > 1000 ? 'E' : 'F')]
      end,
      'Time' => lambda do |time|
        text = Times.text(time)
        if text
          ['$time', text]
        else
          ['$typed', ['Time', [time.to_r, time.utc? ? 'UTC' : time.utc_offset]]]
        end
      end,
      'Date' => ->(date) { ['$time', date.gregorian.strftime('%Y-%m-%d')] },
      'DateTime' => ->(moment) { ['$typed', ['DateTime', Times.from_date_time(moment)]] },
      'Range' => ->(range) { ['$typed', ['Range', [range.begin, range.end, range.exclude_end?]]] },
      'Regexp' => ->(regexp) { ['$typed', ['Regexp', [regexp.source, regexp.options]]] },
      'Pathname' => ->(path) { ['$typed', ['Pathname', path.to_s]] },
      'StringIO' => ->(io) { ['$typed', ['StringIO', [io.string, io.pos]]] },
      'Encoding' => ->(encoding) { ['$typed', ['Encoding', encoding.name]] },
      'Module' => ->(mod) { Names.of(mod) ? ['$typed', ['Module', Names.of(mod)]] : ['$opaque', 'anonymous class'] }
    }.freeze
    # The instance variables in which Ruby's own library keeps the contents.
    INNER = { 'Set' => ['hash'], 'Pathname' => ['path'] }.freeze

    @kinds = {}.compare_by_identity

    class << self
      # @param encoder [Encoder]
      # @param value [Object]
      # @param type [Class]
      # @param out [String]
      # @param depth [Integer]
      # @return [String] out
      def write(encoder, value, type, out, depth)
        name = Names.of(type)
        kind = kind_of(type)
        return built_in(encoder, value, kind, out, depth) if BUILT_IN.key?(kind) && (kind == name || kind == 'Module')
        return encoder.opaque(name || 'instance of an anonymous class', out) unless name && kind
        return variant(encoder, value, type, out, depth) if BUILT_IN.key?(kind)

        out << %({"$object":{"class":#{Strings.readable(name)},"fields":)
        encoder.table(fields(value, kind), out, depth) << '}}'
      end

      # @param type [Class]
      # @return [String, nil] the built-in class that holds its instances' data, or nil if that is out of sight
      def kind_of(type)
        @kinds.fetch(type) { @kinds[type] = find_kind(type) }
      end

      # @param object [Object]
      # @return [Hash{String => Object}] Struct members, and instance variables with a public reader
      def public_fields(object)
        type = Names.class_of(object)
        fields(object, kind_of(type)).select { |name, _| type.public_method_defined?(name) }
      end

      private

      # @param type [Class]
      # @return [String, nil]
      def find_kind(type)
        classes = type.ancestors.grep(Class) - [Object, BasicObject]
        names = classes.map { |mod| Names.of(mod) }
        return if names.any? { |name| name&.start_with?('RSpec::Mocks::', 'Minitest::Mock', 'Mocha::') }

        names.find { |name| BUILT_IN.key?(name) } || %w[Struct Exception].find { |name| names.include?(name) } ||
          plain_kind(classes, names)
      end

      # @param classes [Array<Class>]
      # @param names [Array<String>]
      # @return [String, nil]
      def plain_kind(classes, names)
        return 'Data' if names.last == 'Data' && classes.last.respond_to?(:define)

        'Object' if (classes - [Numeric]).none? { |mod| native?(mod) }
      end

      # @param type [Class]
      # @return [Boolean] whether it is written in C, and so keeps its data elsewhere than in instance variables
      def native?(type)
        (type.instance_methods(false) + type.private_instance_methods(false)).any? do |name|
          method = type.instance_method(name)
          method.owner == type && method.original_name == name && !Names.source_of(method)
        end
      end

      # @param object [Object]
      # @param kind [String, nil]
      # @return [Hash{String => Object}]
      def fields(object, kind)
        variables = VARIABLES.bind(object).call.map { |name| [name[1..-1], VARIABLE.bind(object).call(name)] }.to_h
        case kind
        when 'Struct', 'Data'
          Object.const_get(kind).instance_method(:to_h).bind(object).call.transform_keys(&:to_s).merge(variables)
        when 'Exception' then variables.merge('message' => Errors.message(object))
        else variables.reject { |name, _| INNER[kind]&.include?(name) }
        end
      end

      # @param (see .write)
      # @return [String] out
      def built_in(encoder, value, kind, out, depth)
        tag, payload = BUILT_IN[kind].call(value)
        tag ? encoder.write(payload, out << %({"#{tag}":), depth) << '}' : encoder.write(payload, out, depth)
      end

      # Writes an instance of a built-in class's subclass.
      # @param (see .write)
      # @return [String] out
      def variant(encoder, value, type, out, depth)
        name = Strings.readable(Names.of(type))
        kind = kind_of(type)
        extra = fields(value, kind)
        return built_in(encoder, value, kind, out << %({"$typed":[#{name},), depth) << ']}' if extra.empty?

        encoder.table(extra, out << %({"$object":{"class":#{name},"fields":), depth)
        built_in(encoder, value, kind, out.chop! << %(,"#{CONTENTS}":), depth) << '}}}'
      end
    end
  end
end
