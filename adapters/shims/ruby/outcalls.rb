# frozen_string_literal: true

module Understudy
  # A Call's own calls to callbacks and externals: answered from the request, or made for real and noted.
  module Outcalls
    # Logs a call, and answers it from the request.
    # @param to [String, Integer]
    # @param args [Array]
    # @param kwargs [Hash, nil]
    # @param block [Proc, nil] an external's
    # @return [Object]
    def ask(to, args, kwargs = nil, block = nil)
      log(to, args, kwargs)
      answer = next_answer(to)
      values = block && answer['yields'] ? answer['yields'].map { |given| block.call(*decoded(given)) } : []
      answer['changed']&.each { |at, left| overwrite(args[at.to_i], decoded(left)) if at.match?(/\A\d+\z/) }
      fail_as(answer['error']) if answer['error']
      answer['relays'] && !values.empty? ? values.last : decoded(answer['return'])
    end

    # Logs a call, and what the block, which makes it, answers.
    # @param (see #ask)
    # @yieldparam block [Proc, nil] to pass on
    # @return [Object]
    def forward(to, args, kwargs = nil, block = nil, &real)
      before = log(to, args, kwargs)
      (events[:answers] ||= []) << (answer = +%({"to":#{encoder.text(to)},))
      yields = []
      result = aside { Callbacks.lend(block, ->(given, &run) { yielded(given, yields, &run) }, &real) }
      outcome = aside { answered(result, yields) + changes(args, before) }
      result
    rescue Exception => e
      outcome = %("error":#{aside { Errors.text(e).chop << error_fields(e) }}})
      raise
    ensure
      answer << %("yields":[#{yields.map(&:first).join(',')}],) if yields&.any?
      answer << (outcome || interruption(to, yields)) << '}' if answer
    end

    # @param to [String] an external's operation
    # @param method [UnboundMethod] behind it
    # @return [void]
    def name_parameters(to, method)
      names = method.parameters.take_while { |kind, name| name && %i[req opt].include?(kind) }
      (events[:parameters] ||= {})[to] = [*names.map { |_, name| name.to_s }, '/'] unless names.empty?
    end

    private

    # @param (see #ask)
    # @return [Array<String>] the text of each argument
    def log(to, args, kwargs)
      aside do
        named = %(,"kwargs":#{safely { encoder.text(kwargs.transform_keys(&:to_s)) }}) if kwargs
        texts = args.map { |arg| safely { encoder.text(arg) } }
        (events[:calls] ||= []) << %({"to":#{encoder.text(to)},"args":[#{texts.join(',')}]#{named}})
        texts
      end
    end

    # @param to [String, Integer]
    # @return [Hash] empty once they have run out
    def next_answer(to)
      events[:unused] ||= (@request['answers'] || []).group_by { |answer| answer['to'] }
      events[:unused][to]&.shift || {}
    end

    # @param json [Object]
    # @return [Object]
    def decoded(json)
      aside { Decoder.value(json) }
    end

    # @param error [Hash]
    # @return [void]
    def fail_as(error)
      Kernel.throw(self) if error['type'] == Call::BREAK
      raise(aside { Errors.recorded(error) })
    end

    # Leaves an argument as the real callee left it.
    # @param target [Object]
    # @param value [Object]
    # @return [void]
    def overwrite(target, value)
      return if target.frozen? || target.equal?(value)

      value = value.transform_keys(&:to_sym) if Hash === target && Hash === value && symbolic?(target, value)
      return target.replace(value) if target.respond_to?(:replace) && target.is_a?(value.class)

      value.instance_variables.each { |name| target.instance_variable_set(name, value.instance_variable_get(name)) }
    end

    # @param (see #overwrite)
    # @return [Boolean] whether the answer is from a language that has no symbols
    def symbolic?(target, value)
      !target.empty? && target.keys.all?(Symbol) && value.keys.all?(String)
    end

    # Runs an external's block, which is the program's again.
    # @param given [Array] what the external yields
    # @param yields [Array<Array>] gets the text of that, and the block's value
    # @return [Object]
    def yielded(given, yields)
      yields << (entry = [safely { encoder.incoming(given) }])
      paused = Thread.current[Call::PAUSED]
      Thread.current[Call::PAUSED] = nil
      entry[1] = yield
    ensure
      Thread.current[Call::PAUSED] = paused
    end

    # @param result [Object]
    # @param yields [Array<Array>]
    # @return [String] the members `return` and `relays`
    def answered(result, yields)
      relays = !result.nil? && yields.last&.[](1).equal?(result)
      %("return":#{safely { encoder.incoming(result) }}#{',"relays":true' if relays})
    end

    # @param to [String, Integer]
    # @param yields [Array<Array>, nil]
    # @return [String] the outcome of a call that was left by `break`, `return` or `throw`
    def interruption(to, yields)
      return Call::BROKEN_OFF if Integer === to

      yields&.last&.size == 1 ? '"return":null' : Call::INTERRUPTED
    end

    # @param args [Array]
    # @param before [Array<String>]
    # @return [String] the member `changed`
    def changes(args, before)
      members = before.each_with_index.map { |text, index| change(index, text, args[index]) }.compact
      members.reject! { |member| member.include?('{"$opaque":') }
      members.empty? ? '' : %(,"changed":{#{members.join(',')}})
    end

    # @param error [Exception]
    # @return [String] the member `fields`, with what a handler may read besides the message
    def error_fields(error)
      names = Forms::VARIABLES.bind(error).call.grep_v(/\A@__/)
      fields = names.map { |name| [name[1..-1], Forms::VARIABLE.bind(error).call(name)] }.to_h
      fields['errno'] = error.errno if SystemCallError === error
      fields.empty? ? '' : %(,"fields":#{safely { Encoder.new([]).text(fields) }})
    end
  end
end
