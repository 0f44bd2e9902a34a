# frozen_string_literal: true

module Understudy
  # The services that a program calls out to. Their calls are logged; when serving, the request answers them.
  module Externals
    # Part of an external's instances and of RSpec's verifying doubles, to notice when a test stubs one.
    module Stubbed
      private

      # @param name [Symbol]
      # @return [void]
      def singleton_method_added(name)
        Externals.stubbed[self] = true
        super
      end
    end

    # Makes a missing external's constant when the program first mentions it.
    module Missing
      # @param name [Symbol]
      # @return [Object]
      def const_missing(name)
        Externals.stand_in_for(self, name.to_s) || super
      end
    end

    # `name` is as the setup spells it, and `operations` is nil for every public one.
    External = Struct.new(:name, :operations) do
      # @return [Array<Class>] those of the target that have been defined so far
      def subclasses
        @subclasses ||= []
      end

      # @return [Array<String>] its constant's path, also where it goes by a file's name, such as "net/http"
      def path
        name.split(%r{::|\.|/}).map { |part| part.gsub(/(?:\A|[_-])([a-z])/) { Regexp.last_match(1).upcase } }
      end

      # @return [Object, nil]
      def target
        Names.resolve(name) || path.reduce(Object) do |outer, part|
          known = outer.constants(false).find { |constant| constant.to_s.casecmp?(part) } if name.match?(/\A[a-z]/)
          inner = Names.resolve(known.to_s, outer) if known
          Module === inner ? inner : break
        end
      end
    end

    ALL = Setup['externals'].map { |external| External.new(*external.values_at('target', 'operations')) }.freeze

    @stubbed = {}.compare_by_identity
    Background.watch unless ALL.empty?
    Module.prepend(Missing) unless Setup.output
    TracePoint.new(:end) { |point| defined(point.self, point.path) }.enable

    class << self
      # @return [Hash{Object => true}] the instances that got a method of their own since the last refresh
      attr_reader :stubbed

      # Wraps the operations that have been defined or stubbed since the last time.
      # @return [void]
      def refresh
        watch(Names.resolve('RSpec::Mocks::InstanceVerifyingDouble'))
        instances = @stubbed.keys
        ALL.each do |external|
          target = external.target
          watch(target)
          Definitions.complete(external, target)
          holders(target, instances.select { |object| instance?(object, target, external) }).each do |holder|
            operations(external, holder).each { |name| wrap(external, holder, name) }
          end
          external.subclasses.each { |type| wrap_overrides(external, type) }
        end
        instances.each { |object| @stubbed.delete(object) }
      end

      # @param feature [String, nil] what `require` did not find
      # @return [Boolean] whether, by its name, it would have defined an external; that is then stood in for
      def retired?(feature)
        return false unless feature

        stem = squeeze(feature.start_with?('/') ? Setup.relative(feature) : feature)
        last = squeeze(File.basename(feature, '.rb'))
        named = ALL.select do |external|
          stem.include?(squeeze(external.path[0])) || squeeze(external.name).include?(last)
        end
        named.map { |external| external.target || StandIns.external(external) }.any? { |target| StandIns === target }
      end

      # @param scope [Module]
      # @param name [String] a constant that it lacks
      # @return [Module, nil]
      def stand_in_for(scope, name)
        ALL.each do |external|
          index = external.path.index(name)
          outer = Names.resolve(external.path.first(index).join('::')) if index
          next unless outer && (index == 0 || outer.equal?(scope)) && !external.target

          StandIns.external(external)
          return outer.const_get(name, false)
        end
        nil
      end

      # @param external [External]
      # @param name [Symbol]
      # @param args [Array]
      # @param kwargs [Hash, nil]
      # @param block [Proc, nil] the program's
      # @return [Object] the recorded answer, or that of the block, which calls the real one with the block it is given
      def intercept(external, name, args, kwargs, block, &real)
        call = Call.observing
        live = real && (Setup.output || Setup['live'])
        return (yield block if live || (real && Call.current)) unless call

        # Ruby 2.5 cannot tell keywords from a hash that comes last, and a stand-in has no parameters to ask.
        *args, kwargs = args if !kwargs && keywords?(args.last)
        to = "#{external.name}.#{name}"
        live ? call.forward(to, args, kwargs, block, &real) : call.ask(to, args, kwargs, block)
      end

      # @param type [Module]
      # @return [Boolean]
      def subject?(type)
        name = Names.of(type)
        !name.nil? && Setup['subjects'].each_value.any? { |subject| subject['target']&.gsub('.', '::') == name }
      end

      # @param external [External]
      # @param holder [Module]
      # @param name [Symbol]
      # @param only [Class] for other receivers, the method is no operation
      # @return [void]
      def wrap(external, holder, name, only = BasicObject)
        [*aliases(external, holder, name), name].each do |each|
          Site.wrap(holder, each, :external) do |site, receiver, args, kwargs, block|
            next site.proceed(receiver, args, kwargs, block) unless only === receiver

            Call.observing&.name_parameters("#{external.name}.#{name}", site.original)
            intercept(external, name, args, kwargs, block) { |given| site.proceed(receiver, args, kwargs, given) }
          end
        end
      end

      # An override in the program's own code that calls `super` is part of the program. Any other is the external's.
      # @param (see .wrap)
      # @return [void]
      def wrap_override(external, holder, name, only = BasicObject)
        method = Names.method_in(holder, name)
        return if method&.owner != holder || Site::BY_WRAPPER.key?(method.original_name)

        own = Setup.own?(Names.source_of(method))
        wrap(external, holder, name, only) unless own && (!external.operations || calls_super?(method))
      end

      private

      # The rest of a file may use an external that it has just defined.
      # @param mod [Module] whose body has run
      # @param file [String]
      # @return [void]
      def defined(mod, file)
        names = (Class === mod ? mod.ancestors.grep(Class) : [mod]).map { |each| Names.of(each)&.downcase }
        ALL.each do |external|
          index = names.index(external.path.join('::').downcase)
          next unless index

          external.subclasses << mod unless index == 0 || external.subclasses.include?(mod) || subject?(mod)
          refresh if Setup.own?(file)
        end
      end

      # @param external [External]
      # @param type [Class] a subclass
      # @return [void]
      def wrap_overrides(external, type)
        [type, type.singleton_class].each do |holder|
          operations(external, holder).each { |name| wrap_override(external, holder, name) }
        end
      end

      # @param method [UnboundMethod]
      # @return [Boolean]
      def calls_super?(method)
        RubyVM::InstructionSequence.of(method)&.disasm&.include?('invokesuper')
      end

      # @param type [Object]
      # @return [void]
      def watch(type)
        type.include(Stubbed) if Setup.output && Class === type && !type.frozen? && !(type < Stubbed)
      end

      # @param target [Object, nil]
      # @param instances [Array]
      # @return [Array<Module>]
      def holders(target, instances)
        return [] if !target || StandIns === target

        [target, *instances].map { |object| Names.singleton_of(object) } + (Module === target ? [target] : [])
      end

      # @param object [Object]
      # @param target [Object]
      # @param external [External]
      # @return [Boolean] whether it is one of the external's instances, or an `instance_double` for one
      def instance?(object, target, external)
        (Class === target && target === object) ||
          Forms::VARIABLE.bind(object).call(:@doubled_module)&.description == external.path.join('::')
      end

      # Every object has `send` and `open`. They are the external's only where it defines them.
      # @param external [External]
      # @param holder [Module]
      # @return [Array<Symbol>]
      def operations(external, holder)
        (external.operations&.map(&:to_sym) || public_names(holder)).select do |name|
          owner = Names.method_in(holder, name)&.owner
          owner && (owner == holder || name == :new || !Class.ancestors.include?(owner))
        end
      end

      # @param external [External]
      # @param holder [Module]
      # @param name [Symbol]
      # @return [Array<Symbol>] the unlisted names of a listed method that is not wrapped yet
      def aliases(external, holder, name)
        original = holder.instance_method(name).original_name
        return [] if !external.operations || Site::BY_WRAPPER.key?(original)

        unlisted = holder.instance_methods(false) - external.operations.map(&:to_sym)
        unlisted.select { |other| holder.instance_method(other).original_name == original }
      end

      # @param holder [Module]
      # @return [Array<Symbol>] with the private copies that `module_function` leaves for those who include it
      def public_names(holder)
        holder.public_instance_methods(false) | (holder.private_instance_methods(false) & holder.singleton_methods)
      end

      # @param value [Object]
      # @return [Boolean]
      def keywords?(value)
        Hash === value && value.instance_of?(Hash) && !value.empty? && value.keys.all?(Symbol)
      end

      # @param name [String]
      # @return [String] its letters and digits, in lower case
      def squeeze(name)
        name.downcase.delete('^a-z0-9')
      end
    end

    Definitions.watch
  end
end
