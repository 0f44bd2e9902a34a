# frozen_string_literal: true

module Understudy
  # Loads the copies of the program's files that `probed` names, and counts their probes; docs/shims.md describes them.
  class Probes
    # @param copies [Hash{String => String}]
    def initialize(copies)
      @counts = Hash.new(0)
      @operands = {}
      Understudy.const_set(:P, self)
      RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |file|
        copy = copies[Setup.real(file)]
        compile(File.read(copy, encoding: 'UTF-8'), file, file) if copy
      end
    end

    # @param probe [Integer]
    # @param value [Object]
    # @return [Object] the value
    def t(probe, value)
      @counts[value ? probe + 1 : probe] += 1
      value
    end

    # (see #t)
    def l(probe, value)
      @operands[probe] = value
    end

    # (see #t)
    def r(probe, value)
      apart = distance(@operands[probe - 4], value)
      @counts[-(probe + apart.to_i + 2)] = 1 if [0, 1, -1].include?(apart)
      value
    end

    # @return [void]
    def loaded; end

    # @param _measured [Boolean]
    # @return [void]
    def before_call(_measured)
      @counts.clear
    end

    # @return [Array<Integer>]
    def after_call
      @counts.map { |way, count| (way * 32) + count.bit_length - 1 }
    end

    # @return [Hash]
    def missed
      {}
    end

    private

    # @param left [Object]
    # @param right [Object]
    # @return [Numeric, nil]
    def distance(left, right)
      return left - right if [left, right].all? { |side| Integer === side || Float === side }

      0 if (String === left || Time === left || Numeric === left) && left.instance_of?(right.class) && left == right
    end
  end
end
