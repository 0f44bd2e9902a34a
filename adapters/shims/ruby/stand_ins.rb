# frozen_string_literal: true

module Understudy
  # Classes that take the place of ones that the served program lacks: a retired external, its errors and results,
  # or a class from the legacy's tests. The module itself extends the stand-ins for externals.
  module StandIns
    @borrowed = {}

    class << self
      # @param name [String]
      # @param base [Class]
      # @return [Class] a subclass that is encoded under that name
      def borrow(name, base)
        @borrowed[[name, base]] ||= Class.new(base).tap do |type|
          Names::BORROWED[type] = name
          %i[name to_s].each { |reader| type.define_singleton_method(reader) { name } }
        end
      end

      # @param name [String]
      # @param fields [Array<String>]
      # @return [Object] has an accessor for each field
      def with_fields(name, fields)
        type = borrow(name, Object)
        fields.each { |field| type.attr_accessor(field) unless type.method_defined?("#{field}=") }
        type.new
      end

      # @param name [String]
      # @return [Class] the one that `rescue` finds under that name, if it lies in a retired external
      def error_class(name)
        outer, _, last = name.rpartition('::')
        Externals.stand_in_for(Object, name[/\A\w*/]) unless Setup['externals'].empty?
        scope = Names.resolve(outer) if outer.match?(/\A[[:upper:]]/)
        self === scope && !scope.const_defined?(last, false) ? scope.const_missing(last) : borrow(name, StandardError)
      end

      # Defines the external's constant, and any that are missing around it.
      # @param external [Externals::External]
      # @return [Class]
      def external(external)
        *outer, last = external.path
        scope = outer.reduce(Object) do |mod, name|
          mod.const_defined?(name, false) ? mod.const_get(name, false) : mod.const_set(name, Module.new.extend(self))
        end
        type = scope.const_set(last, Class.new { define_method(:initialize) { |*| nil } }.extend(self))
        [type, type.singleton_class].each { |holder| answer(holder, external, type) }
        type
      end

      private

      # A method that is not among the operations was not recorded. It does nothing, and returns an instance, so
      # that `Mailer.configure(...)` and `Mailer.client.deliver(...)` work.
      # @param holder [Module]
      # @param external [Externals::External]
      # @param type [Class]
      # @return [void]
      def answer(holder, external, type)
        external.operations&.each do |name|
          holder.define_method(name) { |*args, &block| Externals.intercept(external, name, args, nil, block) }
        end
        holder.define_method(:respond_to_missing?) { |*| false }
        holder.define_method(:method_missing) do |name, *args, &block|
          external.operations ? type.allocate : Externals.intercept(external, name, args, nil, block)
        end
      end
    end

    # @param name [Symbol]
    # @return [Module] another external, or else an error class, since `rescue` is what names most others
    def const_missing(name)
      external = Externals.stand_in_for(self, name.to_s)
      return external if external

      const_set(name, Class.new(StandardError).extend(StandIns)).tap { |type| Names::BORROWED[type] = type.name }
    end
  end
end
