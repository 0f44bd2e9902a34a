# frozen_string_literal: true

# A line of text with undo. Characters typed one after another undo together, up to a space.
class UndoBuffer
  def initialize(depth)
    raise ArgumentError, 'depth must be positive' if depth < 1

    @depth = depth
    @text = ''
    @done = [] # [position, removed, inserted]
    @undone = []
    @typing = false
  end

  def insert(position, text)
    raise IndexError, 'outside the text' if position.negative? || position > @text.length
    return @text if text == ''

    last = @done.last
    if @typing && text.length == 1 && text != ' ' && position == last[0] + last[2].length
      last[2] += text
    else
      push([position, '', text])
    end
    @typing = text.length == 1
    splice(position, '', text)
  end

  def delete(position, count)
    raise IndexError, 'outside the text' if position.negative? || position >= @text.length
    raise ArgumentError, 'count must be positive' if count < 1

    count = @text.length - position if count > @text.length - position
    removed = @text[position, count]
    push([position, removed, ''])
    @typing = false
    splice(position, removed, '')
  end

  def undo
    raise IndexError, 'nothing to undo' if @done.empty?

    edit = @done.pop
    @undone.push(edit)
    @typing = false
    splice(edit[0], edit[2], edit[1])
  end

  def redo
    raise IndexError, 'nothing to redo' if @undone.empty?

    edit = @undone.pop
    @done.push(edit)
    splice(edit[0], edit[1], edit[2])
  end

  def status
    { 'text' => @text, 'undo' => @done.length, 'redo' => @undone.length }
  end

  private

  def push(edit)
    @undone = []
    @done.push(edit)
    @done.shift if @done.length > @depth
  end

  def splice(position, old, new)
    @text = @text[0, position] + new + @text[(position + old.length)..-1]
  end
end
