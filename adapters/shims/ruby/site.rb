# frozen_string_literal: true

module Understudy
  # A method that the shim has replaced by a wrapper with the same parameters, visibility and source location.
  # The wrapper takes the method's own place: a prepended module would break `any_instance` stubs and alias chains.
  class Site
    ALL = [] # rubocop:disable Style/MutableConstant
    BY_WRAPPER = {} # rubocop:disable Style/MutableConstant
    UNSET = Object.new.freeze
    BIND_CALL = UnboundMethod.method_defined?(:bind_call)

    # @return [UnboundMethod]
    attr_reader :original
    # @return [Array] the holder of the wrapper, its name and its purpose
    attr_reader :key

    # Wraps a method, unless it is wrapped for this purpose already.
    # @param home [Module] gets the wrapper
    # @param name [Symbol]
    # @param purpose [Object]
    # @yieldparam site [Site] followed by the parameters of #call
    # @return [Site, nil] nil if there is no such method, or it cannot be replaced
    def self.wrap(home, name, purpose, &handler)
      method = Names.method_in(home, name)
      return if !method || home.frozen?

      home = method.owner if home.ancestors.take_while { |mod| !mod.equal?(home) }.include?(method.owner)
      key = [home, name, purpose]
      site = BY_WRAPPER[method.original_name]
      site = BY_WRAPPER[site.original.original_name] while site && site.key != key
      site || new(key, method, handler)
    end

    # @param key [Array]
    # @param original [UnboundMethod]
    # @param handler [Proc, nil]
    def initialize(key, original, handler)
      @key = key
      @original = original
      @handler = handler
      @number = ALL.size
      ALL << self
      BY_WRAPPER[wrapper_name] = self
      install(*key.first(2))
    end

    # What the wrapper calls.
    # @param receiver [Object]
    # @param args [Array]
    # @param kwargs [Hash, nil]
    # @param block [Proc, nil]
    # @return [Object]
    def call(receiver, args, kwargs, block)
      @handler.call(self, receiver, args, kwargs, block)
    end

    # Calls the method that was replaced.
    # @param (see #call)
    # @return [Object]
    def proceed(receiver, args, kwargs, block)
      return @original.bind(receiver).call(*args, **kwargs, &block) if kwargs

      BIND_CALL ? @original.bind_call(receiver, *args, &block) : @original.bind(receiver).call(*args, &block)
    end

    # @param args [Array]
    # @return [Array] without the optional arguments that the caller left out
    def self.given(args)
      args.reject { |arg| UNSET.equal?(arg) }
    end

    # @param kwargs [Hash]
    # @return [Hash, nil] without the optional keywords that the caller left out
    def self.named(kwargs)
      given = kwargs.reject { |_, arg| UNSET.equal?(arg) }
      given unless given.empty?
    end

    private

    # @return [Symbol]
    def wrapper_name
      :"understudy_#{@number}"
    end

    # @param home [Module]
    # @param name [Symbol]
    # @return [void]
    def install(home, name)
      visibility = %w[private protected].find { |kind| home.__send__("#{kind}_method_defined?", name) }
      verbose = $VERBOSE
      $VERBOSE = nil
      home.__send__(:define_method, name, wrapper)
      home.__send__(visibility || :public, name)
    ensure
      $VERBOSE = verbose
    end

    # @return [UnboundMethod]
    def wrapper
      signature = Signature.new(@original.parameters)
      source = "def #{wrapper_name}(#{signature.declaration}); " \
               "::Understudy::Site::ALL[#{@number}].call(self, #{signature.arguments}); end"
      holder = Module.new
      holder.module_eval(source, *(@original.source_location || ['<internal:understudy>', 1]))
      # Before 3.1, and for C methods, the parameters do not show whether a splat passes keywords on.
      hidden = signature.bare_splat? && (RUBY_VERSION < '3.1' || !Names.source_of(@original))
      holder.__send__(:ruby2_keywords, wrapper_name) if hidden && holder.respond_to?(:ruby2_keywords, true)
      holder.instance_method(wrapper_name)
    end

    # The source text that declares a method's parameters again, and passes them on.
    class Signature
      DECLARATIONS = {
        req: '%s', opt: '%s = ::Understudy::Site::UNSET', rest: '*%s', keyreq: '%s:',
        key: '%s: ::Understudy::Site::UNSET', keyrest: '**%s', nokey: '**nil%.0s', block: '&%s'
      }.freeze

      # @param parameters [Array<Array>] as Method#parameters gives them
      def initialize(parameters)
        parameters += [%i[block understudy_block]] unless parameters.assoc(:block)
        @parameters = parameters.each_with_index.map do |(kind, name), index|
          usable = name&.match?(/\A[[:word:]]+\z/) && parameters.one? { |_, other| other == name }
          [kind, usable && !name.match?(/\A_\d\z/) ? name : :"understudy_#{index}"]
        end
      end

      # @return [String]
      def declaration
        @parameters.map { |kind, name| Kernel.format(DECLARATIONS[kind], name) }.join(', ')
      end

      # @return [String] the positional arguments, the keyword arguments and the block
      def arguments
        args = "[#{of(:req, :opt, :rest).map { |kind, name| kind == :rest ? "*#{name}" : name }.join(', ')}]"
        "#{of(:opt).empty? ? args : "::Understudy::Site.given(#{args})"}, #{keywords}, #{of(:block)[0][1]}"
      end

      # @return [Boolean]
      def bare_splat?
        of(:rest).any? && of(:keyreq, :key, :keyrest, :nokey).empty?
      end

      private

      # @param kinds [Array<Symbol>]
      # @return [Array<Array>]
      def of(*kinds)
        @parameters.select { |kind, _| kinds.include?(kind) }
      end

      # A keyword may be a reserved word, such as `if`, which only a binding can read.
      # @return [String]
      def keywords
        pairs = of(:keyreq, :key, :keyrest).map do |kind, name|
          kind == :keyrest ? "**#{name}" : "#{name}: ::Kernel.binding.local_variable_get(:#{name})"
        end
        pairs.empty? ? 'nil' : "::Understudy::Site.named({ #{pairs.join(', ')} })"
      end
    end
  end
end
