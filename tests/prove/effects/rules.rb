# frozen_string_literal: true

# Each method's name starts with its verdict.
def announce(text)
  puts text
end

# uneffect:effect none
def holds_local(words)
  found = []
  words.each { |word| found << word.strip }
  found.map(&:upcase)
end

# uneffect:effect none
def violated_block(words)
  words.each { |word| announce(word) }
end

# uneffect:effect Env<"HOME">
def violated_env
  ENV['HOME'] + ENV.fetch('USER')
end

# uneffect:effect none
def holds_rescued
  raise KeyError, 'no'
rescue IndexError
  1
end

# uneffect:effect none
def unproved_client(client)
  client.deliver('a')
end
