# frozen_string_literal: true

module Understudy
  # Turns parsed JSON with tags into the Ruby values that it stands for.
  module Decoder
    FLOATS = { 'NaN' => Float::NAN, 'Infinity' => Float::INFINITY, '-Infinity' => -Float::INFINITY }.freeze
    SET_VARIABLE = Kernel.instance_method(:instance_variable_set)
    ALLOCATE = Class.instance_method(:allocate)

    TAGS = {
      '$int' => ->(digits) { Integer(digits, 10) },
      '$bigint' => ->(digits) { Integer(digits, 10) },
      '$float' => ->(text) { FLOATS.fetch(text) { Float(text) } },
      '$decimal' => ->(text) { decimal(text) },
      '$rational' => ->(text) { Rational(text) },
      '$bytes' => ->(base64) { base64.unpack1('m') },
      '$utf16' => ->(units) { Strings.from_utf16(units) },
      '$unicode' => ->(text) { value(text) },
      '$symbol' => ->(name) { value(name).to_sym },
      '$undefined' => ->(_) {},
      '$time' => ->(text) { Times.parse(text) },
      '$tuple' => ->(items) { value(items) },
      '$set' => ->(items) { library('set', :Set).new(value(items)) },
      '$map' => ->(pairs) { value(pairs).to_h },
      '$record' => ->(pairs) { value(pairs).to_h },
      '$symbols' => ->(members) { record(members).transform_keys(&:to_sym) },
      '$typed' => ->((name, inner)) { typed(name, value(inner)) },
      '$object' => ->(object) { instance(object['class'], record(object['fields'] || {})) },
      '$ref' => ->(reference) { Handles::OBJECTS.object(reference['id']) },
      '$callback' => ->(number) { Callbacks.stand_in(number) },
      '$block' => ->(number) { Callbacks.stand_in(number) },
      '$iterator' => ->(items) { value(items).each },
      '$opaque' => ->(what) { raise ArgumentError, "an opaque value (#{what}) cannot be passed" }
    }.freeze

    TYPED = {
      'Symbol' => :to_sym.to_proc,
      'Complex' => ->(parts) { Complex.rectangular(*parts) },
      'BigDecimal' => ->(number) { decimal(number.to_s) },
      'Time' => ->((seconds, zone)) { zone == 'UTC' ? Time.at(seconds).utc : Time.at(seconds).getlocal(zone) },
      'DateTime' => ->(time) { Times.to_date_time(time) },
      'Range' => ->(parts) { Range.new(*parts) },
      'Regexp' => ->(parts) { Regexp.new(*parts) },
      'Pathname' => ->(path) { library('pathname', :Pathname).new(path) },
      'StringIO' => ->((string, pos)) { library('stringio', :StringIO).new(string).tap { |io| io.pos = pos } },
      'Encoding' => ->(name) { Encoding.find(name) },
      'Module' => ->(name) { Names.resolve(name) || StandIns.borrow(name, Object) }
    }.freeze

    class << self
      # @param json [Object]
      # @return [Object] a new value, which shares nothing with the JSON
      def value(json)
        case json
        when String then json.dup
        when Array then json.map { |item| value(item) }
        when Hash
          tag = TAGS[json.keys[0]] if json.size == 1
          tag ? tag.call(json.values[0]) : json.transform_values { |member| value(member) }
        else json
        end
      end

      # @param json [Hash] what is known to be a record
      # @return [Hash{String => Object}]
      def record(json)
        json.size == 1 && json.key?('$record') ? value(json) : json.transform_values { |member| value(member) }
      end

      private

      # @param feature [String]
      # @param name [Symbol]
      # @return [Class]
      def library(feature, name)
        require feature unless Object.const_defined?(name)
        Object.const_get(name)
      end

      # @param text [String]
      # @return [BigDecimal]
      def decimal(text)
        library('bigdecimal', :BigDecimal)
        BigDecimal(text)
      end

      # @param name [String]
      # @param inner [Object]
      # @return [Object]
      def typed(name, inner)
        return TYPED[name].call(inner) if TYPED.key?(name)
        return inner.force_encoding(name) if String === inner && Encoding.name_list.include?(name)

        variant(name, inner)
      end

      # @param name [String] a subclass of a built-in class
      # @param inner [Object] an instance of the built-in class
      # @return [Object]
      def variant(name, inner)
        base = Names.class_of(inner)
        return inner unless Forms::BUILT_IN.key?(base.name) && !(Numeric === inner) && name.match?(/\A[[:upper:]]/)

        type = Names.resolve(name)
        type = StandIns.borrow(name, base) unless Class === type && type <= base
        fill(ALLOCATE.bind(type).call, inner, base)
      end

      # @param copy [Object] a blank instance of a subclass
      # @param inner [Object]
      # @param base [Class]
      # @return [Object] the copy
      def fill(copy, inner, base)
        variables = inner.instance_variables
        variables.each { |name| SET_VARIABLE.bind(copy).call(name, inner.instance_variable_get(name)) }
        base.instance_method(:initialize_copy).bind(copy).call(inner) if variables.empty?
        copy
      end

      # @param name [String]
      # @param fields [Hash{String => Object}]
      # @return [Object] made without running its constructor
      def instance(name, fields)
        object = fields.key?(Forms::CONTENTS) ? variant(name, fields.delete(Forms::CONTENTS)) : blank(name, fields)
        fields.each { |field, member| SET_VARIABLE.bind(object).call("@#{field}", member) }
        object
      end

      # @param name [String]
      # @param fields [Hash{String => Object}] loses those that are no instance variables
      # @return [Object]
      def blank(name, fields)
        library('ostruct', :OpenStruct) if name == 'OpenStruct'
        type = Names.resolve(name)
        return StandIns.with_fields(name, fields.keys) if !(Class === type) || Names::BORROWED.key?(type)

        case Forms.kind_of(type)
        when 'Exception' then Errors.build(type, fields.delete('message'))
        when 'Struct', 'Data' then with_members(type, type.members.map { |key| [key, fields.delete(key.to_s)] }.to_h)
        else ALLOCATE.bind(type).call
        end
      end

      # @param type [Class] a Struct or a Data
      # @param members [Hash{Symbol => Object}]
      # @return [Object]
      def with_members(type, members)
        object = ALLOCATE.bind(type).call
        if type < Struct
          members.each { |key, member| Struct.instance_method(:[]=).bind(object).call(key, member) }
        else
          Data.instance_method(:initialize).bind(object).call(**members)
        end
        object
      end
    end
  end
end
