# frozen_string_literal: true

module Understudy
  # Tells the shim whenever a file has been loaded, so that it can wrap what the file defined. As a module of
  # Object it stays in front of Kernel#require, which RubyGems, Bundler and Zeitwerk each replace.
  module Loads
    class << self
      # @yieldparam path [String, nil] what was given to `load`; other files are in $LOADED_FEATURES
      # @return [void]
      def watch(&listener)
        @listener = listener
        Object.include(self)
        %i[require load].each do |name|
          Site.wrap(Kernel.singleton_class, name, :loads) do |site, receiver, args, *rest|
            around(args[0], name == :load) { site.proceed(receiver, args, *rest) }
          end
        end
      end

      # @param feature [String, Pathname]
      # @param unlisted [Boolean] whether the file stays out of $LOADED_FEATURES
      # @return [Boolean] what the block, which loads it, returns
      def around(feature, unlisted)
        loaded = yield
      rescue LoadError => e
        raise if Setup.output || Setup['externals'].empty? || !Externals.retired?(e.path)

        true
      else
        @listener.call(unlisted ? File.path(feature) : nil) if loaded && !File.path(feature).start_with?(__dir__)
        loaded
      end
    end

    private

    # @param feature [String]
    # @return [Boolean]
    def require(feature)
      Loads.around(feature, false) { super }
    end

    # @param feature [String]
    # @return [Boolean]
    def require_relative(feature)
      from = caller_locations(1, 1).first
      base = from.absolute_path || from.path
      raise LoadError, 'cannot infer basepath' if base.start_with?('(eval')

      path = File.expand_path(feature, File.dirname(base))
      Loads.around(path, false) { super(path) }
    end

    # @param file [String]
    # @return [Boolean]
    def load(file, *)
      Loads.around(file, true) { super }
    end
  end
end
