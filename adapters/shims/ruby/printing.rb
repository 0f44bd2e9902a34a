# frozen_string_literal: true

module Understudy
  # Extends the standard streams, so that a call's printing is noted. `puts`, `print`, `p` and `<<` all end in
  # #write. A recorded call's output still goes where it went; a served call's goes only into its reply.
  module Printing
    class << self
      # @return [void]
      def start
        [STDOUT, STDERR].each { |stream| stream.extend(self) } # rubocop:disable Style/GlobalStdStream
        Site.wrap(Warning.singleton_class, :warn, :printing) { |site, *arguments| warning(site, arguments) }
      end

      # Tests replace and reopen the streams, to see what is printed.
      # @return [void]
      def follow
        $stdout.extend(self) unless self === $stdout || $stdout.frozen?
        $stderr.extend(self) unless self === $stderr || $stderr.frozen?
      end

      # @param stream [Object]
      # @param parts [Array]
      # @return [Integer] the number of bytes written
      def note(stream, parts)
        call = Call.observing
        name = name_of(stream) if call
        return yield(parts) unless name

        texts = parts.map { |part| String === part ? part : part.to_s }
        texts.each { |text| call.printed(name, text) unless text.empty? }
        Setup.output ? call.aside { yield(texts) } : texts.sum(&:bytesize)
      end

      private

      # rubocop:disable Style/GlobalStdStream
      # @param stream [Object]
      # @return [Symbol, nil]
      def name_of(stream)
        return :stdout if stream.equal?($stdout) || stream.equal?(STDOUT)

        :stderr if stream.equal?($stderr) || stream.equal?(STDERR)
      end
      # rubocop:enable Style/GlobalStdStream

      # Kernel#warn writes to the original stderr without calling #write. The interpreter's own warnings, which
      # start with a place, are not the program's output.
      # @param site [Site]
      # @param arguments [Array] the parameters of Site#call
      # @return [nil]
      def warning(site, arguments)
        call = Call.observing
        return site.proceed(*arguments) unless call

        message = arguments[1][0].to_s
        own = !message.b.match?(/\A[^\n]+:\d+: warning: /)
        call.printed(:stderr, message) if own
        call.aside { site.proceed(*arguments) } if Setup.output || !own
      end
    end

    # @param parts [Array]
    # @return [Integer]
    def write(*parts)
      Printing.note(self, parts) do |texts|
        texts.size > 1 && Printing.one_at_a_time?(self) ? texts.sum { |text| super(text).to_i } : super(*texts)
      end
    end

    # Ruby passes several strings at once only to a #write that takes them, as the one above seems to.
    # @param stream [Object]
    # @return [Boolean]
    def self.one_at_a_time?(stream)
      Names.method_in(Names.class_of(stream), :write)&.arity == 1
    end
  end
end
