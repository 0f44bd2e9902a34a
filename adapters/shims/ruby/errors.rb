# frozen_string_literal: true

module Understudy
  # Exceptions as the protocol's {"type", "message"}, and back.
  module Errors
    class << self
      # @param error [Exception]
      # @return [String] JSON
      def text(error)
        type = Names.class_of(error).ancestors.grep(Class).map { |mod| Names.of(mod) }.compact.first
        %({"type":#{Strings.readable(type)},"message":#{Strings.readable(message(error))}})
      end

      # @param error [Exception]
      # @return [String] its message, without objects' addresses or the hints that Ruby 2.3 to 3.1 append
      def message(error)
        text = String(decorated?(error) ? error.original_message : error.message)
        text = text.encode('UTF-8', invalid: :replace, undef: :replace) if transcodable?(text)
        text.b.gsub(/(#<[\w:#<>]*?):0x\h{8,16}/n, '\1').force_encoding('UTF-8')
      rescue StandardError => e
        "(its message raised #{e.class})"
      end

      # @param error [Exception]
      # @return [Array(String, Integer), nil] the innermost place in the program's own code that it passed
      def place(error)
        frames = (error.backtrace || []).lazy.map { |frame| frame.scrub.match(/\A(.+?):(\d+)(?::in |\z)/) }
        frame = frames.find { |match| match && Setup.own?(match[1]) }
        [Setup.real(frame[1]), frame[2].to_i] if frame
      end

      # @param json [Hash] a recorded error
      # @return [Exception] of the real class, where the program has it
      def recorded(json)
        name = json['type']
        type = Names.resolve(name) if name.match?(/\A[[:upper:]]\w*(::[[:upper:]]\w*)*\z/)
        error = build(Class === type && type <= Exception ? type : StandIns.error_class(name), json['message'])
        Decoder.record(json['fields'] || {}).each { |field, value| restore(error, field, value) }
        error
      end

      # @param type [Class]
      # @param message [String]
      # @return [Exception] made without running its constructor, whose parameters are unknown
      def build(type, message)
        error = type.allocate
        Exception.instance_method(:initialize).bind(error).call(message)
        %i[message to_s].each do |name|
          error.define_singleton_method(name) { message } unless type.instance_method(name).owner == Exception
        end
        error
      end

      private

      # @param error [Exception] gets a reader too, if its class lacks one
      # @param field [String]
      # @param value [Object]
      # @return [void]
      def restore(error, field, value)
        return unless field.match?(/\A[[:alpha:]_]\w*\z/)

        error.instance_variable_set("@#{field}", value)
        error.define_singleton_method(field) { value } if field == 'errno' || !error.respond_to?(field)
      end

      # @param error [Exception]
      # @return [Boolean]
      def decorated?(error)
        holder = Names.singleton_of(error)
        error.respond_to?(:original_message) && holder.instance_method(:message).owner == Exception &&
          holder.instance_method(:to_s).owner.name.to_s.start_with?('DidYouMean', 'ErrorHighlight')
      end

      # @param text [String]
      # @return [Boolean]
      def transcodable?(text)
        ![Encoding::UTF_8, Encoding::BINARY, Encoding::US_ASCII].include?(text.encoding)
      end
    end
  end
end
