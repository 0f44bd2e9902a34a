# frozen_string_literal: true

require 'rbconfig'

module Understudy
  # The settings in UNDERSTUDY_SETUP, and which source files they make the program's own.
  module Setup
    # Reads the setup file without the json gem, whose version the user's Gemfile has yet to choose.
    class Reader
      WORDS = { 'null' => nil, 'true' => true, 'false' => false }.freeze

      # @param text [String]
      def initialize(text)
        @tokens = text.scan(/"(?:[^"\\]|\\.)*"|[\[\]{}]|[\w.+-]+/)
      end

      # @return [Object] the next value
      def value
        case (token = @tokens.shift)
        when '[' then values_until(']')
        when '{' then values_until('}').each_slice(2).to_h
        when /\A"/ then token[1..-2].gsub(/(?:\\u\h{4})+|\\./) { |escape| unescape(escape) }
        else WORDS.fetch(token) { Float(token) }
        end
      end

      private

      # @param closer [String]
      # @return [Array]
      def values_until(closer)
        values = []
        values << value until @tokens.first == closer
        @tokens.shift
        values
      end

      # @param escape [String]
      # @return [String]
      def unescape(escape)
        return escape[1].tr('bfnrt', "\b\f\n\r\t") unless escape[1] == 'u'

        [escape.delete('\\\\u')].pack('H*').encode('UTF-8', 'UTF-16BE')
      end
    end

    SETTINGS = Reader.new(File.read(ENV.fetch('UNDERSTUDY_SETUP'), encoding: 'UTF-8')).value
    LIBRARIES = [*RbConfig::CONFIG.values_at('rubylibdir', 'archdir', 'sitedir', 'vendordir').compact, __dir__]
                .reject(&:empty?).map { |folder| "#{folder}/" }.freeze

    class << self
      # @return [Array<String>] the real paths of the required files; an installed one joins once it is found
      attr_reader :files

      # @param key [String]
      # @return [Object]
      def [](key)
        SETTINGS.fetch(key)
      end

      # @return [Hash{String => String}, nil] the copies to load in place of the program's files
      def probed
        SETTINGS['probed']
      end

      # @return [String, nil] the folder to record into
      def output
        SETTINGS['output']
      end

      # @param path [String]
      # @return [String] the path without symbolic links, if it exists
      def real(path)
        @real[path] ||= File.exist?(path) ? File.realpath(path).force_encoding('UTF-8') : path
      end

      # @param path [String, nil]
      # @return [Boolean]
      def required?(path)
        !path.nil? && @files.include?(real(path))
      end

      # @param path [String, nil]
      # @return [Boolean] whether it is required, in a folder named after a required file, or the project's
      def own?(path)
        return false unless path

        path = real(path)
        return true if @files.any? { |file| path == file || path.start_with?("#{file.chomp('.rb')}/") }

        path.start_with?(@root) && !installed?(path)
      end

      # @param path [String]
      # @return [Boolean] whether it belongs to Ruby, a gem or this shim
      def installed?(path)
        !path.start_with?('/') || path.start_with?(*LIBRARIES) ||
          path.delete_prefix(@root).match?(%r{(\A|/)(gems/[^/]+-\h[^/]*|vendor/bundle|rubygems-integration)/})
      end

      # @param path [String]
      # @return [String] the path from the root, where it lies below it
      def relative(path)
        real(path).delete_prefix(@root)
      end

      # @param feature [String] an entry of $LOADED_FEATURES
      # @return [String, nil] the entry of `require` that it is the file of
      def entry_for(feature)
        stem = feature.sub(/\.(rb|so|bundle)\z/, '')
        SETTINGS['require'].find do |entry|
          next real(entry) == real(feature) if entry.start_with?('/')

          name = "/#{entry.chomp('.rb')}"
          stem.end_with?(name) && $LOAD_PATH.any? { |folder| real(folder.to_s) == real(stem.chomp(name)) }
        end
      end
    end

    @real = {}
    @root = File.join(real(SETTINGS['root']), '')
    @files = SETTINGS['require'].select { |entry| entry.start_with?('/') }.map { |file| real(file) }
  end
end
