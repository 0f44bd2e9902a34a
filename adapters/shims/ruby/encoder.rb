# frozen_string_literal: true

module Understudy
  # Writes the values of one call as tagged JSON. It does without the json gem, which a recorded process may
  # not have asked for, and which erases the difference between symbols, strings and other keys.
  class Encoder
    SAFE_INTEGER = (2**53) - 1
    ESCAPED = /["\\\x00-\x1f]/.freeze
    # Cycles are looked for from this depth on, which spares ordinary values the search.
    WATCHED_DEPTH = 6
    MAX_DEPTH = 200

    # The text of keys seen before, by identity: Ruby shares the frozen strings that it uses as keys.
    STRING_KEYS = {}.compare_by_identity
    SYMBOL_KEYS = {}.compare_by_identity

    # @return [Array<Integer>, nil] the numbers given to the objects that the call handed out
    attr_reader :bound
    # @return [Boolean, nil] whether a subject object was met
    attr_reader :referred
    # @return [Array<Proc, Method>, nil] the functions that the caller passed
    attr_reader :callbacks

    # @param binds [Array<Integer>, nil] the numbers for new objects, or nil to count on
    def initialize(binds = nil)
      @binds = binds
      @incoming = @bound = @referred = @callbacks = @enclosing = nil
    end

    # @param value [Object]
    # @return [String]
    def text(value)
      write(value, +'', 0)
    end

    # @param value [Object] something that the call is given rather than hands out
    # @return [String]
    def incoming(value)
      @incoming = true
      write(value, +'', 0)
    ensure
      @incoming = false
    end

    # @param value [Object]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def write(value, out, depth)
      case value
      when String
        return other(value, out, depth) unless value.instance_of?(String)
        return out << '"' << value << '"' if value.ascii_only? && !ESCAPED.match?(value)

        out << Strings.text(value)
      when Integer then out << (value > SAFE_INTEGER || value < -SAFE_INTEGER ? %({"$int":"#{value}"}) : value.to_s)
      when Hash, Array then container(value, out, depth)
      when Float then out << (value.finite? ? value.to_s : %({"$float":"#{value}"}))
      when nil then out << 'null'
      when true then out << 'true'
      when false then out << 'false'
      when Symbol then out << Strings.symbol(value)
      else other(value, out, depth)
      end
    end

    # @param items [Array]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def list(items, out, depth)
      return out << '[]' if items.empty?

      index = 0
      while index < items.size
        write(items[index], out << (index == 0 ? '[' : ','), depth + 1)
        index += 1
      end
      out << ']'
    end

    # @param hash [Hash]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def table(hash, out, depth)
      keys = hash.keys
      return out << '{}' if keys.empty?

      symbols = Symbol === keys[0]
      known = symbols ? SYMBOL_KEYS : STRING_KEYS
      labels = known.values_at(*keys) if keys.size < 100
      labels = keys.map { |key| label(key, known) } unless labels&.all?
      return pairs(hash, out, depth) if !labels.all? || (hash.compare_by_identity? && keys.uniq.size < keys.size)

      members(labels, hash.values, symbols ? out << '{"$symbols":' : out, depth)
      symbols ? out << '}' : out
    end

    # @param what [String]
    # @param out [String]
    # @return [String] out
    def opaque(what, out)
      out << '{"$opaque":' << Strings.readable(what) << '}'
    end

    private

    # @param (see #write)
    # @return [String] out
    def container(value, out, depth)
      return other(value, out, depth) if depth >= WATCHED_DEPTH
      return list(value, out, depth) if value.instance_of?(Array)

      value.instance_of?(Hash) ? table(value, out, depth) : other(value, out, depth)
    end

    # @param labels [Array<String>] the keys, each between a comma and a colon
    # @param values [Array]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def members(labels, values, out, depth)
      start = out.bytesize
      index = 0
      while index < labels.size
        write(values[index], out << labels[index], depth + 1)
        index += 1
      end
      out.setbyte(start, 0x7b)
      out << '}'
    end

    # @param key [Object]
    # @param known [Hash]
    # @return [String, nil] nil unless it can be a record's key, of the kind that `known` holds
    def label(key, known)
      name = known.equal?(SYMBOL_KEYS) ? (key.to_s if Symbol === key) : key
      return unless Strings.text?(name) && !name.start_with?('$')

      known.clear if known.size > 5000
      label = ",#{Strings.text(name)}:"
      key.frozen? ? known[key] = label : label
    end

    # @param hash [Hash]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def pairs(hash, out, depth)
      record = hash.keys.all? { |key| Strings.text?(key) } && hash.keys.uniq.size == hash.size
      out << (record ? '{"$record":[' : '{"$map":[')
      hash.to_a.each_with_index { |pair, index| list(pair, index == 0 ? out : out << ',', depth) }
      out << ']}'
    end

    # Writes what may hold itself, and all that is not one of JSON's own types.
    # @param value [Object]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def other(value, out, depth)
      return function(value, out) if Proc === value || Method === value

      type = Names.class_of(value)
      return reference(value, Handles::SUBJECTS[type], out, depth) if Handles::SUBJECTS.key?(type)

      enclosed(value, out, depth) do
        next list(value, out, depth) if Array.equal?(type)

        Hash.equal?(type) ? table(value, out, depth) : Forms.write(self, value, type, out, depth)
      end
    end

    # @param value [Object]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def enclosed(value, out, depth)
      @enclosing ||= {}.compare_by_identity
      return opaque('cycle', out) if @enclosing.key?(value)
      return opaque("nesting past #{MAX_DEPTH} levels", out) if depth >= MAX_DEPTH

      begin
        @enclosing[value] = true
        yield
      ensure
        @enclosing.delete(value)
      end
    end

    # @param function [Proc, Method]
    # @param out [String]
    # @return [String] out
    def function(function, out)
      if @incoming
        (@callbacks ||= []) << function
        number = Callbacks.enrol(function)
      else
        number = Callbacks.number_of(function)
      end
      number ? out << %({"$callback":#{number}}) : opaque(function.class.name, out)
    end

    # @param object [Object]
    # @param subject [String]
    # @param out [String]
    # @param depth [Integer]
    # @return [String] out
    def reference(object, subject, out, depth)
      @referred = true
      known = @incoming ? Handles::OBJECTS.enrol(object) : Handles::OBJECTS.number_of(object)
      out << %({"$ref":{"id":#{known || hand_out(object)},"subject":#{Strings.text(subject)})
      enclosed(object, out << ',"fields":', depth) { table(Forms.public_fields(object), out, depth) } unless known
      out << '}}'
    end

    # @param object [Object]
    # @return [Integer]
    def hand_out(object)
      return Handles::OBJECTS.enrol(object).tap { |number| (@bound ||= []) << number } unless @binds

      number = @binds.shift || 0
      Handles::OBJECTS.bind(number, object) unless number == 0
      number
    end
  end
end
