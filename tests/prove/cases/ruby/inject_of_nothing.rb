# expect: differ

# @param amounts [Array<Integer>]
def before(amounts)
  amounts.sum
end

# @param amounts [Array<Integer>]
def after(amounts)
  amounts.inject(:+)
end
