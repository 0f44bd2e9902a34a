# frozen_string_literal: true

require_relative 'program'
require_relative 'served_call'

module Understudy
  # Answers the protocol's requests.
  class Server
    # @param channel [Channel]
    def initialize(channel)
      @channel = channel
      @coverage = Coverage.new if Setup['coverage']
      @program = Program.new
      @coverage&.loaded
      @subjects = Subject.all.map { |subject| [subject.name, subject] }.to_h
      @functions = Hash.new { |all, name| all[name] = {} }
      @call = Call.new(Encoder.new([]))
      require 'json' # after the program, whose Gemfile may choose the version
    end

    # @return [void]
    def run
      @channel.each_chunk do |chunk|
        lines = chunk.split("\n").reject(&:empty?)
        requests = JSON.parse("[#{lines.join(',')}]", max_nesting: false)
        requests.each do |request|
          answer(request, @channel.replies << %({"id":#{request['id']},))
          @channel.replies << "}\n"
          @channel.replied
        end
      end
    end

    private

    # @param request [Hash]
    # @param out [String]
    # @return [void]
    def answer(request, out)
      case request['op']
      when '$hello'
        @program.failure ? out << '"error":' << @program.failure : reply(@program.description, out)
      when '$coverage' then reply(@coverage ? @coverage.missed : {}, out)
      when '$drop'
        Handles::OBJECTS.drop(request['on'])
        reply(nil, out)
      else ServedCall.new(request, @subjects[request['subject']], @functions[request['subject']], @coverage).answer(out)
      end
    end

    # @param value [Object]
    # @param out [String]
    # @return [void]
    def reply(value, out)
      Encoder.new.write(value, out << '"return":', 0)
    end
  end
end
