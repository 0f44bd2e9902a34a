# frozen_string_literal: true

module Understudy
  # Wraps an external's operations as they are defined, before a `Method` or an alias can be taken of them, and
  # wherever they are: in an anonymous subclass, on one instance, in a mixin, or in a class that the external hands out.
  module Definitions
    # Part of every module.
    module OfModules
      private

      # @param name [Symbol]
      # @return [void]
      def method_added(name)
        super
        Definitions.added(self, self, name) if LISTED.key?(name)
      end
    end

    # Part of every object.
    module OfObjects
      private

      # @param name [Symbol]
      # @return [void]
      def singleton_method_added(name)
        super
        Definitions.added(self, Names.singleton_of(self), name) if LISTED.key?(name)
      end
    end

    LISTED = Externals::ALL.flat_map { |external| external.operations.to_a.map { |name| [name.to_sym, true] } }.to_h

    # The methods of an external's library that have an operation's name.
    @neighbours = []

    class << self
      # @return [void]
      def watch
        Module.prepend(OfModules)
        Object.include(OfObjects)
      end

      # @param owner [Object] the module, or the object that got a method of its own
      # @param holder [Module]
      # @param name [Symbol]
      # @return [void]
      def added(owner, holder, name)
        Externals::ALL.each do |external|
          target = external.target if external.operations&.include?(name.to_s)
          if target.equal?(owner)
            Externals.wrap(external, holder, name) unless StandIns === target
          elsif Class === target && (holder < target || holder < target.singleton_class)
            Externals.wrap_override(external, holder, name) unless Module === owner && Externals.subject?(owner)
          elsif neighbour?(external, owner, name)
            @neighbours << [external, holder, name]
          end
        end
      end

      # Wraps what can be told only once a file has loaded.
      # @param external [Externals::External]
      # @param target [Object, nil]
      # @return [void]
      def complete(external, target)
        return if !(Module === target) || StandIns === target

        holders = [target, target.singleton_class]
        lacking = external.operations.to_a.map(&:to_sym).select { |name| holders.none? { |mod| own?(mod, name) } }
        holders.product(lacking) { |holder, name| make_up(holder, name) if own?(holder, :method_missing) }
        @neighbours.each do |owner, holder, name|
          next unless owner.equal?(external)

          if lacking.include?(name) && Names.of(holder).to_s.start_with?("#{Names.of(target)}::")
            Externals.wrap_override(external, holder, name)
          elsif Class === target && !(Class === holder)
            Externals.wrap_override(external, holder, name, target)
          end
        end
      end

      private

      # @param external [Externals::External]
      # @param owner [Object]
      # @param name [Symbol]
      # @return [Boolean]
      def neighbour?(external, owner, name)
        external.operations&.include?(name.to_s) && Module === owner && !Externals.subject?(owner) &&
          Names.of(owner).to_s.downcase.start_with?("#{external.path[0].downcase}::")
      end

      # @param holder [Module]
      # @param name [Symbol]
      # @return [Boolean] whether it has that method, other than as every object or class does
      def own?(holder, name)
        owner = Names.method_in(holder, name)&.owner
        owner && (name == :new || !Class.ancestors.include?(owner))
      end

      # @param (see .own?)
      # @return [void]
      def make_up(holder, name)
        return if holder.frozen? || Names.method_in(holder, name)

        holder.__send__(:define_method, name) { |*args, &block| method_missing(name, *args, &block) }
      end
    end
  end
end
