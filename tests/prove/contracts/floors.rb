# frozen_string_literal: true

# expect: holds
def wrapped(number)
  #@ type number int
  #@ ensures 0 <= \result && \result < 7
  number % 7
end

# expect: unproved has no type
def untyped(number)
  #@ ensures \result >= 0
  number.abs
end

# expect: unproved
def copied(number)
  #@ type number int
  #@ ensures \result.size == 1
  Marshal.load(Marshal.dump({ 'a' => number }))
end
