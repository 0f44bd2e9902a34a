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
    Module.prepend(Missing) unless Setup.output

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
          holders(target, instances.select { |object| instance?(object, target, external) }).each do |holder|
            operations(external, holder).each { |name| wrap(external, holder, name) }
          end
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
      # @return [Object] the recorded answer, or that of the block, which calls the real one
      def intercept(external, name, args, kwargs, &real)
        call = Call.observing
        live = real && (Setup.output || Setup['live'])
        return (yield if live || (real && Call.current)) unless call

        # Ruby 2.5 cannot tell keywords from a hash that comes last, and a stand-in has no parameters to ask.
        *args, kwargs = args if !kwargs && keywords?(args.last)
        to = "#{external.name}.#{name}"
        live ? call.forward(to, args, kwargs, &real) : call.ask(to, args, kwargs)
      end

      private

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
        (external.operations&.map(&:to_sym) || holder.public_instance_methods(false)).select do |name|
          owner = Names.method_in(holder, name)&.owner
          owner && (owner == holder || name == :new || !Class.ancestors.include?(owner))
        end
      end

      # @param external [External]
      # @param holder [Module]
      # @param name [Symbol]
      # @return [void]
      def wrap(external, holder, name)
        Site.wrap(holder, name, :external) do |site, receiver, args, kwargs, block|
          intercept(external, name, args, kwargs) { site.proceed(receiver, args, kwargs, block) }
        end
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
  end
end
