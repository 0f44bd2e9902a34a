# frozen_string_literal: true

# A line of text with undo. Characters typed one after another undo together, up to a space.
class UndoBuffer
  def initialize(depth)
    raise ArgumentError, 'depth must be positive' unless depth.positive?

    @depth = depth
    @versions = ['']
    @at = 0
    @caret = nil
  end

  def insert(position, text)
    raise IndexError, 'outside the text' unless position.between?(0, current.size)
    return current if text.empty?

    key = text.size == 1
    joins = key && text != ' ' && position == @caret
    @caret = key ? position + 1 : nil
    changed = current.dup.insert(position, text)
    joins ? @versions[@at] = changed : commit(changed)
  end

  def delete(position, count)
    raise IndexError, 'outside the text' unless (0...current.size).cover?(position)
    raise ArgumentError, 'count must be positive' unless count.positive?

    @caret = nil
    commit(current.chars.reject.with_index { |_, i| i >= position && i < position + count }.join)
  end

  def undo
    travel(-1, 'undo')
  end

  def redo
    travel(1, 'redo')
  end

  def status
    { 'text' => current, 'undo' => @at, 'redo' => @versions.size - 1 - @at }
  end

  private

  def current
    @versions[@at]
  end

  def commit(text)
    @versions = @versions[0..@at] << text
    @versions.shift if @versions.size > @depth + 1
    @at = @versions.size - 1
    text
  end

  def travel(by, name)
    raise IndexError, "nothing to #{name}" unless (@at + by).between?(0, @versions.size - 1)

    @at += by
    @caret = nil
    current
  end
end
