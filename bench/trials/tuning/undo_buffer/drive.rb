# frozen_string_literal: true

require_relative 'legacy'

def check(expected, actual)
  raise "expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
end

buffer = UndoBuffer.new(10)
check 'hello', buffer.insert(0, 'hello')
check 'hello world', buffer.insert(5, ' world')
check 'hello world!', buffer.insert(11, '!')
check 'world!', buffer.delete(0, 6)
check 'hello world!', buffer.undo
check 'world!', buffer.redo
check({ 'text' => 'world!', 'undo' => 4, 'redo' => 0 }, buffer.status)
begin
  buffer.redo
rescue IndexError => e
  check 'nothing to redo', e.message
end
puts 'ok'
