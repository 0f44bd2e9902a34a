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

module Shop
  LOG = String.new
  Pair = Struct.new(:left, :right)

  def self.note(text)
    LOG << text
  end
end

module Shop
  def self.pair(left)
    Pair.new(left, 2)
  end
end

# uneffect:effect none
def violated_string_constant
  Shop.note('a')
end

# uneffect:effect none
def holds_reopened_module
  Shop.pair(1).left
end

# uneffect:effect none
def violated_same_string(text)
  text.to_s << 'a'
end

# uneffect:effect none
def holds_memo(words)
  words.each_with_object({}) { |word, sizes| sizes[word] = word.size }
end

# uneffect:effect FsRead
def violated_mode_keyword
  File.open('a', mode: 'w', &:flush)
end
