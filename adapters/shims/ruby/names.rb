# frozen_string_literal: true

module Understudy
  # Finds objects by name and names of objects, without trusting methods that a program may override.
  module Names
    MAIN = TOPLEVEL_BINDING.receiver
    CLASS = Kernel.instance_method(:class)
    NAME = Module.instance_method(:name)

    # @return [Hash{Class => String}] the names of the classes made up for ones that this program lacks
    BORROWED = {}.compare_by_identity

    class << self
      # @param object [Object]
      # @return [Class]
      def class_of(object)
        CLASS.bind(object).call
      end

      # @param object [Object]
      # @return [Class]
      def singleton_of(object)
        class << object
          self
        end
      end

      # @param mod [Module]
      # @return [String, nil]
      def of(mod)
        name = BORROWED[mod] || NAME.bind(mod).call
        name unless name&.start_with?('#')
      end

      # @param path [String] names with "." or "::" between them
      # @param scope [Object]
      # @return [Object, nil]
      def resolve(path, scope = Object)
        path.split(/::|\./).reject(&:empty?).reduce(scope) { |outer, name| member(outer, name) or break }
      end

      # @param holder [Module]
      # @param name [Symbol]
      # @return [UnboundMethod, nil] the instance method, whatever its visibility
      def method_in(holder, name)
        holder.instance_method(name) if holder.method_defined?(name) || holder.private_method_defined?(name)
      end

      # @param method [Method, UnboundMethod]
      # @return [String, nil] its source file, unless it is part of the interpreter or an extension
      def source_of(method)
        file, = method.source_location
        file unless file&.start_with?('<internal:')
      end

      private

      # @param outer [Object]
      # @param name [String]
      # @return [Object, nil]
      def member(outer, name)
        return constant(outer, name) if Module === outer && name.match?(/\A[[:upper:]][[:word:]]*\z/)

        outer = MAIN if Object.equal?(outer)
        reader = method_in(singleton_of(outer), name.to_sym)
        outer.__send__(name) if reader && source_of(reader) && [0, -1].include?(reader.arity) && reader.owner != Kernel
      end

      # A recorder waits for the tests to trigger an autoload.
      # @param outer [Module]
      # @param name [String]
      # @return [Object, nil]
      def constant(outer, name)
        return if Setup.output && outer.autoload?(name)

        outer.const_get(name, false) if outer.const_defined?(name, false)
      end
    end
  end
end
