# frozen_string_literal: true

require_relative 'plain_calls'
require_relative 'program'
require_relative 'served_call'

module Understudy
  # Answers the protocol's requests.
  class Server
    TAG = '{"$'

    # @param channel [Channel]
    def initialize(channel)
      @channel = channel
      @coverage = Setup.probed ? Probes.new(Setup.probed) : Coverage.new if Setup['coverage']
      @program = Program.new
      @coverage&.loaded
      @subjects = Subject.all.map { |subject| [subject.name, subject] }.to_h
      @plain = @coverage || @program.failure ? {} : short_ways
      require 'json' # after the program, whose Gemfile may choose the version
    end

    # @return [void]
    def run
      @channel.each_chunk do |chunk|
        lines = chunk.split("\n").reject(&:empty?)
        tagged = chunk.include?('$')
        index = -1
        JSON.parse("[#{lines.join(',')}]", max_nesting: false).each do |request|
          line = lines[index += 1]
          plain = @plain[request['subject']]&.[](request['op']) unless tagged && line.include?(TAG)
          @channel << (plain&.reply(request, line) || reply(request))
        end
      end
    end

    private

    # @return [Hash{String => Hash{String => PlainCalls, nil}}] by subject and operation
    def short_ways
      @subjects.select { |_, subject| subject.target && subject.state.empty? }.transform_values do |subject|
        Hash.new { |ways, op| ways[op] = (PlainCalls.new(subject, op) unless op.start_with?('$')) }
      end
    end

    # @param request [Hash]
    # @return [String]
    def reply(request)
      return %({"id":#{request['id']},"error":#{@program.failure}}\n) if @program.failure

      case request['op']
      when '$hello' then returning(@program.description, request)
      when '$coverage' then returning(@coverage ? @coverage.missed : {}, request)
      when '$drop'
        Handles::OBJECTS.drop(request['on'])
        returning(nil, request)
      else ServedCall.new(@subjects[request['subject']], request, @coverage).reply
      end
    end

    # @param value [Object]
    # @param request [Hash]
    # @return [String]
    def returning(value, request)
      %({"id":#{request['id']},"return":#{Encoder.new.text(value)}}\n)
    end
  end
end
