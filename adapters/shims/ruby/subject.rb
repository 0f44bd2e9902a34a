# frozen_string_literal: true

module Understudy
  # A subject of the setup: its target, and the methods that its operations stand for.
  class Subject
    # The method `name` in `holder`. `receiver` is nil for a method of the subject's instances.
    Operation = Struct.new(:op, :holder, :name, :receiver) do
      # @return [UnboundMethod]
      def definition
        holder.instance_method(name)
      end
    end

    # @return [String]
    attr_reader :name
    # @return [Array<String>] the members to read after each call
    attr_reader :state

    # @return [Array<Subject>]
    def self.all
      @all ||= Setup['subjects'].map { |name, settings| new(name, settings) }
    end

    # @param name [String]
    # @param settings [Hash]
    def initialize(name, settings)
      @name = name
      @path, @listed, @state, @stateful = settings.values_at('target', 'operations', 'state', 'stateful')
      @target = nil
      @functions = {}
    end

    # @return [Boolean]
    def stateful?
      @stateful
    end

    # @return [Object, nil]
    def target
      @target || find_target
    end

    # Looks again, as tests may have reloaded a class.
    # @return [Object, nil]
    def find_target
      return @target if @target && !(Module === @target)

      @target = @path ? Names.resolve(@path) : Names::MAIN
      Handles::SUBJECTS[@target] ||= @name if Class === @target
      @target
    end

    # @return [Array<Operation>] those that the setup asks to observe
    def observed
      [*constructor, *(@listed ? listed : public_operations)]
    end

    # @return [Array<Operation>] every public one, and every listed one that exists
    def offered
      [*constructor, *public_operations, *listed]
    end

    # @param name [String] a method's name, or a dotted path to one
    # @return [Array<Operation>] the function of that name, then the instance method
    def lookup(name)
      path, _, last = name.rpartition(/\.|::/)
      scope = path.empty? ? target : Names.resolve(path, target) || Names.resolve(path)
      return [] unless scope

      found = candidates(scope, name, last.to_sym).select { |operation| exists?(operation, scope) }
      Class === scope ? found : found.first(1)
    end

    # @param name [String]
    # @return [Operation, nil] what a request without an object calls
    def function(name)
      @functions[name] ||= lookup(name).find(&:receiver)
    end

    private

    # @return [Array<Operation>]
    def constructor
      return [] unless Class === target

      custom = Operation.new('$new', target.singleton_class, :new, target)
      own = Names.method_in(custom.holder, :new)
      [own && Names.source_of(own) ? custom : Operation.new('$new', target, :initialize, nil)]
    end

    # @return [Array<Operation>]
    def listed
      (@listed || []).flat_map { |name| lookup(name) }
    end

    # @return [Array<Operation>]
    def public_operations
      return top_level_functions unless @path

      functions = defined_in(Names.singleton_of(target), target).reject { |operation| operation.name == :new }
      return functions + defined_in(target, nil) if Class === target

      functions.empty? && Module === target ? defined_in(target, mixed_in(target)) : functions
    end

    # @return [Array<Operation>]
    def top_level_functions
      holder = target.singleton_class
      names = Object.private_instance_methods(false) + Object.instance_methods(false) + target.singleton_methods
      names.uniq.map { |name| Operation.new(name.to_s, holder, name, target) }
           .select { |operation| Setup.required?(Names.source_of(operation.definition)) }
    end

    # @param holder [Module]
    # @param receiver [Object, nil]
    # @return [Array<Operation>]
    def defined_in(holder, receiver)
      owners = holder.ancestors.take_while { |mod| mod != Object.singleton_class } - Class.ancestors
      names = owners.flat_map { |owner| owner.public_instance_methods(false) }.uniq
      names.select { |name| holder.public_method_defined?(name) && users?(holder.instance_method(name), holder) }
           .map { |name| Operation.new(name.to_s, holder, name, receiver) }
    end

    # @param method [UnboundMethod]
    # @param holder [Module]
    # @return [Boolean] whether the target defines it, or inherits it from the user's code
    def users?(method, holder)
      source = Names.source_of(method)
      return holder <= Struct && holder.members.include?(method.name.to_s.chomp('=').to_sym) if !source && struct?

      [holder, target].any? { |mod| method.owner.equal?(mod) } ||
        (source && (Setup.own?(source) || !Setup.installed?(Setup.real(source))))
    end

    # @return [Boolean]
    def struct?
      Class === target && target < Struct
    end

    # @param scope [Object]
    # @param operation [String]
    # @param name [Symbol]
    # @return [Array<Operation>]
    def candidates(scope, operation, name)
      function = Operation.new(operation, Names.singleton_of(scope), name, scope)
      return [function] unless Module === scope

      method = Operation.new(operation, scope, name, Class === scope ? nil : mixed_in(scope))
      return [function, method] unless Names.method_in(scope, name)

      # Every class answers to `name` and `to_s`, which does not make them the subject's class methods.
      Names.method_in(function.holder, name)&.owner&.>=(Class) ? [method] : [function, method]
    end

    # Kernel's private functions, such as `format`, are visible in every object and belong to none.
    # @param operation [Operation]
    # @param scope [Object]
    # @return [Boolean]
    def exists?(operation, scope)
      method = Names.method_in(operation.holder, operation.name)
      return false unless method
      return method.owner != Kernel && !Names.source_of(method).nil? if Names::MAIN.equal?(scope)

      operation.holder.method_defined?(operation.name) || !(method.owner >= Object)
    end

    # @param mixin [Module]
    # @return [Object] something to call its instance methods on
    def mixed_in(mixin)
      @mixed_in ||= {}.compare_by_identity
      @mixed_in[mixin] ||= Object.new.tap { |object| mixin.__send__(:extend_object, object) }
    end
  end
end
